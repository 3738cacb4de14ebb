//! What the table shows and tells in the variants of sevens.

use serde_json::json;

use crate::harness::*;

#[tokio::test]
async fn a_fourth_pass_is_told_and_the_game_goes_on_until_all_are_ranked() {
    let server = TestServer::start().await;
    let play = "play sevens --variant japanese --wrap tunnel --joker --name aki";
    let shown = Home::at(server.addr).run(play, "help\npass\npass\npass\npass\n").await.success();
    assert_in_order(&shown, &["a fourth pass", "The joker", "Tunnel:", "JK:9H"]);
    assert_in_order(&shown, &["passes: 3", "aki is out of passes", "passes: 4, out", "Places: "]);
    assert_in_order(&shown, &["Places: ", "To check the deal: parlor verify "]);
}

#[tokio::test]
async fn the_jokers_travels_are_told_though_states_were_skipped() {
    let mock = MockServer::listen().await;
    let home = Home::at(mock.addr);
    let parlor = home.spawn("watch K7Q2M9XD");
    let mut room = unknown_game_state();
    (room["game"], room["you"]) = (json!("sevens"), json!(null));
    room["seats"] = ["aki", "bo", "cy", "di"].map(|name| json!({"name": name})).into();
    room["view"] = json!({
        "table": ["7S", "QS"], "stranded": ["QS"], "open": ["8S"], "counts": [4, 0, 0, 0],
        "passes": [0, 0, 0, 0], "passed": [], "out": [false, false, true, false], "joker_taker": 2,
    });
    let mut peer = mock.welcome().await;
    peer.answer("watch", &room).await;
    (room["moves"], room["movers"]) = (json!(["JK:8H", "8D", "JK:6C"]), json!([0, 1, 3]));
    room["status"] = "finished".into();
    room["result"] = json!({"ranks": [3, 1, 4, 2], "reason": "all_ranked"});
    peer.send(room).await;

    let parts = [
        "7   *   .   .   .  (Q)",
        "aki plays the joker in place of 8H.\ndi lays 8H and takes the joker.\nbo plays 8D.\nbo has finished.",
        "cy lays 6C and takes the joker.\ndi has finished.\ncy is left with only the joker",
        "passes: 0, finished",
        "passes: 0, out",
    ];
    assert_in_order(&parlor.finish().await.success(), &parts);
}

#[tokio::test]
async fn the_last_pass_is_warned_of_and_one_who_resigns_is_free() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut aki = home.spawn("play sevens --variant japanese --wait --name aki");
    let (room, bo) = (aki.room().await, server.client("bo").await);
    ask(&bo, join(room)).await;
    aki.write_stdin("start\npass\npass\npass\n").await;
    let bo_plays = async {
        loop {
            let turn = state(&bo, |state| !state.legal.is_empty()).await;
            // A state may come twice, and then the second move is stale.
            let _ = bo.play(&turn, &turn.legal[0]).await;
        }
    };
    tokio::select! {
        _ = aki.until("Passing now puts you out.") => {}
        () = bo_plays => {}
    }
    aki.write_stdin("resign\nquit\n").await;
    let shown = aki.finish().await.success();
    assert_in_order(&shown, &["passes: 3", "puts you out", "aki resigns", "Type quit to go."]);
    assert!(!shown.contains("Your seat is kept"), "{shown}");
}

#[tokio::test]
async fn watching_the_liveliest_game_shows_no_hand_to_one_who_sits_in_it() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut player = home.spawn("play sevens --name aki");
    player.until("Your hand").await;
    let shown = {
        let mut projector = home.spawn("watch");
        projector.until("You are watching.").await;
        projector.write_stdin("quit\n").await;
        projector.finish().await.success()
    };
    assert!(shown.contains("aki") && !shown.contains("Your hand"), "{shown}");
}
