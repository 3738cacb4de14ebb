//! Renju's tournament openings, and othello from a set position.

use serde_json::json;

use crate::harness::*;

/// Each colour has one move.
const POSITION: [&str; 8] = [
    "OX------", "--------", "--------", "--------", "--------", "--------", "--------", "------OX",
];

#[tokio::test]
async fn soosyrv_8_is_typed_through_to_a_draw_by_passes() {
    let server = TestServer::start().await;
    let (home, other) = (Home::at(server.addr), Home::at(server.addr));
    let mut aki = home.spawn("play gomoku --opening Soosyrv-8 --wait --name aki");
    let join = format!("join {} --name bo", aki.room().await);
    aki.write_stdin("h8\na1\nh9\ni9\nblack\ng9\nj10\npass\n").await;
    let bo = other.run(&join, "white\ng7\n9\n2\n2\nk11\npass\n").await.success();
    let aki = aki.finish().await.success();
    assert_in_order(
        &aki,
        &[
            "gomoku (renju, Soosyrv-8)",
            "on the centre point",
            " * [x] * ",
            "Place stone 2, a white one, in the marked 3x3 square.",
            "Refused",
            "Opening: Kagetsu",
            "bo is choosing a colour.",
            "bo calls for 2 fifth stones.",
            "Offer a fifth stone (2 of 2)",
            "bo keeps j10 as the fifth stone.",
            "The opening is over.",
            "by two passes in a row",
        ],
    );
    let told = ["colour for now", "Refused", "1=g9, 2=j10", "[x]", "A pass in return draws"];
    assert_in_order(&bo, &told);
}

#[cfg(unix)]
#[tokio::test]
async fn taraguchi_10_starts_from_given_moves_in_the_full_screen() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let moves = "h8,white,h9,black,i9,white,g7,ten,offer:i8";
    let args = format!("play gomoku --opening taraguchi10 --level easy --moves {moves}");
    let mut aki = Pty::spawn(&home, &args);
    for (point, number) in "j10 g9 i7 j8 g10 i10 f8 h7 h10".split(' ').zip(2..) {
        aki.until(&format!("Offer a fifth stone ({number} of 10)")).await;
        aki.press(&format!(":{point}\r"));
    }
    aki.until("The opening is over.").await;
    aki.until("Moves: Kagetsu").await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_pasted_position_that_is_refused_can_be_mended() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut aki = Pty::spawn(&home, "");
    aki.until("Othello").await;
    aki.press(&format!("j\r\x1b[200~{}\x1b[201~\r\r", POSITION[..7].join("\r")));
    aki.until("56").await;
    aki.press(&format!("  {} X\r\r", POSITION[7]));
    aki.until("othello (set position)").await;
    aki.until("Your turn.").await;
}

#[tokio::test]
async fn a_set_position_is_played_again_from_its_replay_by_the_side_to_move() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut command = home.command("play othello --seat white --setup");
    command.arg(format!("--------\n{}\nO", [&POSITION[..1], &POSITION[2..]].concat().join("\n")));
    let mut aki = Process::start(command);
    let room = aki.room().await;
    aki.write_stdin("resign\n").await;
    assert!(aki.finish().await.success().contains("Type one of: c2"));

    let again = home.run(&format!("replay {room}"), "play\n").await.success();
    assert_in_order(&again, &["Replay of", "Room ", "set position", "Type one of: c2"]);
    let end = ask(&server.guest().await, request(json!({"type": "watch", "room": room}))).await;
    assert!(end.private && end.setup.as_ref().is_some_and(|setup| setup.ends_with(" O")));
}
