//! `parlor verify`, against an honest server and a cheating one.

use std::fs;

use parlor_protocol::{Seed, games::sevens::Card};
use serde_json::{Value, json};

use crate::harness::*;

/// Lets bots play out aki's hand, and returns the room's code.
async fn finished_game(home: &Home, flags: &str) -> String {
    let mut aki = home.spawn(&format!("play sevens --name aki {flags}"));
    let room = aki.room().await;
    aki.write_stdin("resign\n").await;
    aki.finish().await.success();
    room.to_string()
}

fn records(home: &Home) -> Vec<Value> {
    serde_json::from_slice(&fs::read(home.deals()).unwrap()).unwrap()
}

#[tokio::test]
async fn an_honest_deal_checks_out_under_every_deck() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    for flags in ["", "--variant western --wrap link --seat 3", "--variant japanese --joker"] {
        let room = finished_game(&home, flags).await;
        let shown = home.run(&format!("verify {room}"), "").await.success();
        let parts = ["checks out", "aki: ", "that you saw", "Your nonce", "you held", "Proven: "];
        assert_in_order(&shown, &parts);
    }
}

#[tokio::test]
async fn without_a_record_it_says_what_is_unproven_and_takes_flags_instead() {
    let server = TestServer::start().await;
    let (home, elsewhere) = (Home::at(server.addr), Home::at(server.addr));
    let room = finished_game(&home, "").await;
    let [commitment, nonce] =
        ["commitment", "nonce"].map(|key| records(&home)[0][key].as_str().unwrap().to_owned());
    let verify = async |flags: &str| elsewhere.run(&format!("verify {room} {flags}"), "").await;

    for (flags, verdict) in [
        (String::new(), "Not proven: this client has no record"),
        (format!("--commitment {commitment}"), "Not proven: you gave no nonce"),
        (format!("--nonce {nonce}"), "Not proven: without the commitment"),
        (format!("--commitment {} --nonce {nonce}", commitment.to_uppercase()), "Proven: "),
    ] {
        assert_in_order(&verify(&flags).await.success(), &["no record of your hand", verdict]);
    }
    for (flags, cause) in [
        (format!("--commitment {}", "0".repeat(64)), "not to the commitment 000"),
        ("--nonce other".into(), "nonce other was not used"),
        ("--commitment abc".into(), "64 hex digits"),
        ("--nonce a,b".into(), "letters and digits"),
    ] {
        assert_in_order(&verify(&flags).await.failure(), &[cause]);
    }
}

#[tokio::test]
async fn only_a_finished_card_game_can_be_checked() {
    let server = TestServer::start().await;
    let (home, bo) = (Home::at(server.addr), server.client("bo").await);
    for (game, cause) in [("sevens", "is not over"), ("othello", "has no deal")] {
        let room = ask(&bo, create(game)).await.room;
        assert_in_order(&home.run(&format!("verify {room}"), "").await.failure(), &[cause]);
    }
}

#[tokio::test]
async fn people_who_share_a_machine_each_keep_a_record_through_joining_again() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut aki = home.spawn("play sevens --wait --name aki");
    let room = aki.room().await;
    let mut bo = home.spawn(&format!("join {room} --name bo"));
    bo.write_stdin("join\nresign\n").await;
    aki.until("bo sits down").await;
    aki.write_stdin("join\nstart\nresign\n").await;
    aki.finish().await.success();
    bo.finish().await.success();
    for (name, seat) in [("aki", "in seat 1"), ("bo", "in seat 2")] {
        let shown = home.run(&format!("verify {room} --name {name}"), "").await.success();
        assert_in_order(&shown, &[seat, "Proven: ", "sat down after you"]);
    }
}

#[tokio::test]
async fn the_file_keeps_the_newest_records_and_a_damaged_one_is_left_alone() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    finished_game(&home, "").await;
    fs::write(home.deals(), json!(vec![&records(&home)[0]; 200]).to_string()).unwrap();
    let room = finished_game(&home, "").await;
    assert_eq!((records(&home).len(), &records(&home)[199]["room"]), (200, &json!(room)));

    fs::write(home.deals(), "[{").unwrap();
    let played = home.run("play sevens", "resign\n").await;
    assert_eq!((played.code, played.err.lines().count()), (Some(0), 1), "{}", played.err);
    let refusal = home.run(&format!("verify {room}"), "").await.failure();
    assert_in_order(&refusal, &["deals.json", "damaged"]);
    assert_eq!(fs::read_to_string(home.deals()).unwrap(), "[{");
}

/// Deals to `parlor` and ends the game after one card. `lie` may change the state that shows the
/// hand, and the finished one.
async fn verify_after(lie: fn(&mut Value, &mut Value)) -> Exit {
    let (mock, seed) = (MockServer::listen().await, Seed::new([7; 32]));
    let home = Home::at(mock.addr);
    let bot = json!({"name": "Bot", "bot": "easy"});
    let mut room = unknown_game_state();
    room["game"] = "sevens".into();
    room["rules"] = json!({"variant": "simple"});
    room["seats"] = json!([null, bot, bot, bot]);
    room["status"] = "waiting".into();
    room["deal"] = json!({"commitment": seed.commitment(), "nonces": ["", "", "", ""]});

    let parlor = home.spawn("join K7Q2M9XD");
    let mut peer = mock.welcome().await;
    peer.answer("watch", &room).await;
    let join = peer.expect("join").await;
    let hands = seed.deal(&[join["nonce"].as_str().unwrap(), "", "", ""], Card::deck(false, false));
    room["deal"]["nonces"][0] = join["nonce"].clone();
    room["seats"][0] = json!({"player": "p1", "name": "aki"});
    room["status"] = "playing".into();
    room["view"] = json!({
        "table": [], "stranded": [], "open": [], "hand": hands[0], "counts": [12, 12, 12, 12],
        "passes": [], "passed": [], "out": [],
    });
    let mut end = room.clone();
    end["status"] = "finished".into();
    end["deal"]["seed"] = seed.reveal().into();
    (end["moves"], end["movers"]) = (json!([hands[1][0]]), json!([1]));
    (end["view"]["table"], end["view"]["counts"][1]) = (json!([hands[1][0]]), json!(11));
    lie(&mut room, &mut end);
    peer.send(&room).await;
    peer.send(json!({"type": "ok", "id": join["id"], "room": room["room"]})).await;
    parlor.finish().await.success();

    let verify = home.spawn("verify K7Q2M9XD");
    let mut peer = mock.welcome().await;
    peer.answer("watch", &end).await;
    verify.finish().await
}

#[tokio::test]
async fn each_lie_of_a_server_is_named() {
    let caught = async |lie, what| {
        assert_in_order(&verify_after(lie).await.failure(), &["does not check out", what]);
    };
    tokio::join!(
        async { assert_in_order(&verify_after(|_, _| {}).await.success(), &["Proven: "]) },
        caught(|_, end| end["deal"]["seed"] = Value::Null, "no readable seed"),
        caught(
            |playing, end| {
                let other = Seed::new([8; 32]);
                playing["deal"]["commitment"] = other.commitment().into();
                end["deal"]["commitment"] = other.commitment().into();
                end["deal"]["seed"] = other.reveal().into();
            },
            "not to the commitment",
        ),
        caught(|_, end| end["deal"]["nonces"][0] = "".into(), "was not used"),
        caught(|_, end| end["deal"]["nonces"][2] = "lucky".into(), "no person"),
        caught(|_, end| end["rules"]["variant"] = "western".into(), "rules"),
        caught(|playing, end| playing["view"]["hand"][0] = end["moves"][0].clone(), "You held"),
        caught(|_, end| end["movers"][0] = 2.into(), "move 1"),
        caught(|_, end| end["view"]["counts"][3] = 0.into(), "ended with 0 cards"),
    );
}
