//! Whole games through the binary, with offers, chat, absence and spectators.

use std::time::Duration;

use parlor_protocol::{Message, State, Status};

use crate::harness::*;

/// Answers each prompt with the first move that it offers, and returns the verdict.
async fn play_out(parlor: &mut Process) -> String {
    loop {
        let line = parlor.until_any(&["Your turn.", "Game over"]).await;
        let Some((_, offered)) = line.split_once("one of: ").or(line.split_once("such as ")) else {
            return line;
        };
        parlor.write_stdin(&format!("{}\n", offered.split([' ', '.']).next().unwrap())).await;
    }
}

/// Returns what the player and the spectator were shown.
async fn watched_game_against_bots(game: &str) -> (String, String) {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut aki = home.spawn(&format!("play {game} --name aki"));
    let mut cy = home.spawn(&format!("watch {} --name cy", aki.room().await));
    cy.until("You are watching.").await;

    let verdict = play_out(&mut aki).await.replace("you win", "aki wins");
    let (played, watched) = (aki.finish().await.success(), cy.exit().await.success());
    assert!(watched.contains(&verdict), "{verdict}\n{watched}");
    assert!(!played.contains("Refused") && !watched.contains("Your"), "{played}\n{watched}");
    (played, watched)
}

async fn two_people(home: &Home, game: &str) -> (Process, Process, String) {
    let mut aki = home.spawn(&format!("play {game} --wait --name aki"));
    let link = aki.link().await;
    let mut bo = home.spawn(&format!("join {link} --name bo"));
    aki.until("bo sits down.").await;
    bo.until("Room ").await;
    (aki, bo, link)
}

fn states(messages: Vec<Message>) -> Vec<State> {
    let state = |message| match message {
        Message::State(state) => Some(*state),
        _ => None,
    };
    messages.into_iter().filter_map(state).collect()
}

#[tokio::test]
async fn othello_is_played_to_its_end() {
    let (played, watched) = watched_game_against_bots("othello").await;
    let opening = [
        "     a  b  c  d  e  f  g  h\n",
        "  3  .  .  .  *  .  .  .  .  3\n  4  .  .  *  o  x  .  .  .  4\n",
        "> x black  aki (you)",
        "discs: 2",
    ];
    assert_in_order(&played, &opening);
    assert_in_order(&watched, &["aki plays ", "Game over", " discs to "]);
}

#[tokio::test]
async fn gomoku_is_played_to_its_end() {
    let (played, _) = watched_game_against_bots("gomoku --seat white").await;
    assert_in_order(&played, &[" 15  .", "  1  .", "> o white  aki (you)", "with five in a row."]);
}

#[tokio::test]
async fn sevens_is_played_to_its_end() {
    let (played, watched) = watched_game_against_bots("sevens --seat 3").await;
    assert_in_order(&played, &["Spades", "Clubs", "3  aki (you)", "cards: 12", "Your hand: "]);
    assert_in_order(&watched, &["Spades", "with an empty hand.", "Places: #1 "]);
}

#[tokio::test]
async fn a_skipped_player_is_named() {
    let server = TestServer::start().await;
    let (mut aki, mut bo, _) = two_people(&Home::at(server.addr), "othello").await;
    aki.write_stdin("d3\nb3\nf5\na1\n").await;
    bo.write_stdin("c3\nb2\na3\nc1\n").await;
    aki.until("aki has no move and is skipped.").await;
    bo.until("aki has no move and is skipped.").await;
}

#[tokio::test]
async fn offers_chat_and_a_rematch_reach_the_other_side() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let (mut aki, mut bo, _) = two_people(&home, "gomoku --clock 5+3").await;
    aki.write_stdin("say Good Luck\nh8\ntakeback\n").await;
    bo.until("<aki> Good Luck").await;
    bo.until("aki proposes a takeback.").await;
    bo.write_stdin("accept\ndraw\n").await;
    aki.until("Taken back: h8.").await;
    aki.until("bo proposes a draw.").await;
    aki.write_stdin("decline\n").await;
    bo.until("The proposal of a draw is off.").await;

    aki.write_stdin("resign\nrematch\n").await;
    bo.until("aki proposes a rematch.").await;
    bo.write_stdin("accept\n").await;
    bo.until("Your turn").await;
    let parts =
        ["you win by resignation.", "On to the rematch.", "5+3", "> x black  bo (you)", "5:00"];
    assert_in_order(&bo.finish().await.success(), &parts);
}

#[tokio::test]
async fn a_win_can_be_claimed_from_a_player_who_is_away() {
    let server = TestServer::with(|config| config.away_after = Duration::from_secs(1)).await;
    let (mut aki, mut bo, link) = two_people(&Home::at(server.addr), "othello").await;
    bo.write_stdin("quit\n").await;
    assert!(bo.exit().await.success().contains(&format!("Return with: parlor join {link}")));
    aki.until("bo is away.").await;
    aki.until("Type claim").await;
    aki.write_stdin("claim\n").await;
    assert!(aki.finish().await.success().contains("you win by forfeit."));
}

#[tokio::test]
async fn a_bot_stands_in_at_sevens_until_the_player_is_back() {
    let server = TestServer::with(|config| config.away_after = Duration::from_secs(1)).await;
    let home = Home::at(server.addr);
    let (mut aki, mut bo, link) = two_people(&home, "sevens").await;
    aki.write_stdin("start easy\n").await;
    bo.until("Your hand").await;
    drop(bo);
    aki.until("bo is away, and a bot stands in.").await;
    let _bo = home.spawn(&format!("join {link} --name bo"));
    aki.until("bo is back.").await;
}

#[tokio::test]
async fn a_nonce_follows_the_commitment_in_a_game_and_its_rematch() {
    let server = TestServer::start().await;
    let run = Home::at(server.addr).run("play sevens --json", "resign\nrematch\n").await;
    let states = states(run.messages());
    let rooms: Vec<&[State]> = states.chunk_by(|a, b| a.room == b.room).collect();
    assert_eq!(rooms.len(), 2);
    for room in rooms {
        let (first, last) = (room.first().unwrap(), room.last().unwrap());
        let nonce = |state: &State| state.deal.as_ref().unwrap().nonces[last.you.unwrap()].len();
        assert_eq!((first.status, nonce(first), nonce(last)), (Status::Waiting, 0, 32));
    }
}

#[tokio::test]
async fn a_room_of_bots_is_watched_to_its_end() {
    let server = TestServer::start().await;
    let shown = Home::at(server.addr).run("play othello --bots-only", "").await.success();
    assert_in_order(&shown, &["You are watching.", "(normal)", "Game over"]);
}

#[tokio::test]
async fn a_watcher_with_no_room_waits_for_a_game_and_then_for_the_next() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut cy = home.spawn("watch --name cy");
    cy.close_stdin();
    for game in ["othello", "gomoku"] {
        cy.until("No game is under way.").await;
        let mut aki = home.spawn(&format!("play {game} --name aki"));
        assert_eq!(cy.room().await, aki.room().await);
        aki.write_stdin("resign\n").await;
        cy.until("by resignation.").await;
    }
}

#[tokio::test]
async fn the_lobby_shows_tables_and_public_rooms() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut public = home.spawn("play gomoku --wait --clock 0.5+1 --name あき");
    let mut private = home.spawn("play othello --wait --private --name bo");
    let (public, private) = (public.room().await, private.room().await);

    let lobby = with_timeout(async {
        loop {
            // The server may gather changes to the lobby for a second.
            let lobby = home.run("--name bo", "").await.success();
            if lobby.contains("あき") {
                break lobby;
            }
        }
    })
    .await;
    let yours = format!("You have a seat in {private}.");
    let row = [public.as_str(), "gomoku (freestyle, 0.5+1)", "waiting", "1/2", "あき"];
    assert_in_order(&lobby, &[&["Mercury", "Saturn"][..], &row, &[&yours, "parlor play"]].concat());
    assert_eq!(lobby.matches(private.as_str()).count(), 1);
}
