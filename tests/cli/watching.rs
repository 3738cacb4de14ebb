//! Stepping back through a live game, and the wall of boards.

use parlor_cli::{Client, Event, Options};
use parlor_protocol::RoomCode;
use serde_json::json;

use crate::harness::*;

async fn play(player: &Client, room: RoomCode, text: &str) {
    player.play(&*ask(player, join(room)).await, text).await.unwrap();
}

async fn resign(player: &Client, room: RoomCode) {
    ask(player, request(json!({"type": "resign", "room": room}))).await;
}

#[tokio::test]
async fn line_mode_looks_back_is_told_of_a_new_move_and_moves_only_from_the_present() {
    let server = TestServer::start().await;
    let (home, ben) = (Home::at(server.addr), server.client("ben").await);
    let mut aki = home.spawn("play gomoku --wait --moves h8h9 --name aki");
    let room = aki.room().await;
    ask(&ben, join(room)).await;
    aki.write_stdin("a1\nback 2\n").await;
    aki.until("Move 1 of 3.").await;
    play(&ben, room, "o15").await;
    aki.until("ben plays o15.").await;
    aki.write_stdin("b1\nforward\nnow\nc1\n").await;
    assert_eq!(&*state(&ben, |state| state.ply == 5).await.moves[4], "c1");
    resign(&ben, room).await;
    let parts = [
        "Move 1 of 3.",
        "[x]",
        "ben plays o15.\nYou are at an earlier",
        "Return to the present",
        "Move 2 of 4.",
        "Your turn.",
    ];
    assert_in_order(&aki.finish().await.success(), &parts);
}

#[tokio::test]
async fn sevens_tells_who_laid_what_and_an_earlier_position_shows_no_hand() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut aki = home.spawn("play sevens --name aki");
    aki.write_stdin("pass\n").await;
    aki.until("Last round: aki pass, Bot 1 ").await;
    aki.write_stdin("moves\nback\nquit\n").await;
    let shown = aki.finish().await.success();
    assert_in_order(&shown, &["Who laid which cards:", "aki\n", "Bot 1", "Move 3 of 4.", "Spades"]);
    assert!(!shown.split_once("Move 3 of 4.").unwrap().1.contains("hand"), "{shown}");
}

#[tokio::test]
async fn the_wall_in_lines_tells_each_games_events_across_a_reconnect_unseen() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let (ben, cy) = (server.client("ben").await, server.client("cy").await);
    let first = gomoku(&ben, &cy).await.room;
    let home = Home::at(proxy.addr);
    let mut wall = home.spawn("watch --all");
    wall.close_stdin();
    wall.until(&format!("{first}  gomoku (freestyle): ben, cy")).await;
    let second = ask(&cy, create("othello")).await.room;
    ask(&ben, join(second)).await;
    wall.until(&format!("{second}  othello: cy, ben")).await;

    proxy.cut();
    wall.until("Connected again.").await;
    play(&cy, second, "f5").await;
    wall.until(&format!("{second}  cy plays f5.")).await;
    assert_eq!(ask(&ben, join(second)).await.spectators, 0);
    resign(&ben, first).await;
    wall.until(&format!("{first}  Game over: cy wins")).await;
}

#[tokio::test]
async fn a_room_that_is_unfollowed_is_not_entered_again_and_keeps_its_seat() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let aki = proxy.client(Options::named("aki")).await;
    let left =
        ask(&aki, request(json!({"type": "create", "game": "gomoku", "days": 1}))).await.room;
    let kept = ask(&aki, create("othello")).await.room;
    aki.request(request(json!({"type": "unfollow", "room": left}))).await.unwrap();
    proxy.cut();
    let welcome =
        event(&aki, |event| if let Event::Reconnected(it) = event { Some(it) } else { None }).await;
    assert!(welcome.rooms.contains(&left));
    aki.request(request(json!({"type": "ping"}))).await.unwrap();
    let room_of = |event| if let Event::State(state) = event { Some(state.room) } else { None };
    let rooms: Vec<_> = std::iter::from_fn(|| aki.try_next()).filter_map(room_of).collect();
    assert!(rooms.contains(&kept) && !rooms.contains(&left), "{rooms:?}");
}

#[cfg(unix)]
#[tokio::test]
async fn the_full_screen_goes_from_the_wall_into_a_game_and_back_through_it() {
    let server = TestServer::start().await;
    let (ben, cy) = (server.client("ben").await, server.client("cy").await);
    let (ended, room) = (gomoku(&cy, &ben).await.room, ask(&ben, create("othello")).await.room);
    ask(&cy, join(room)).await;
    play(&ben, room, "f5").await;
    let home = Home::at(server.addr);
    let mut aki = Pty::spawn(&home, "watch --all");
    aki.until(&format!("{ended} Gomoku")).await;
    aki.until(&format!("{room} Othello")).await;
    resign(&cy, ended).await;
    aki.until("ben wins").await;

    let screen = aki.screen();
    let heading = screen.lines().nth(1).unwrap().split_once(room.as_str()).unwrap().0;
    aki.press(&format!("\x1b[<0;{};8M", heading.chars().count() + 1));
    aki.until("It is cy's turn.").await;
    aki.press(",");
    aki.until("Move 0 of 1.").await;
    play(&cy, room, "f6").await;
    aki.until("Move 0 of 2. 1 new move").await;
    aki.press(".");
    aki.until("Move 1 of 2. ben plays f5.").await;
    aki.press("\x1b[F");
    aki.until("It is ben's turn.").await;
}
