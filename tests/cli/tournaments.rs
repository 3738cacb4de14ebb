//! Tournaments, for players and spectators. Engines' are in `engines/tournament.rs`.

use parlor_cli::{Answer, Client, Event, Options};
use parlor_protocol::{Message, RoomCode, Status};
use serde_json::json;

use crate::harness::*;

async fn resign_once_begun(client: &Client, room: RoomCode) {
    if ask(client, join(room)).await.status == Status::Waiting {
        state(client, |now| now.room == room && now.status == Status::Playing).await;
    }
    ask(client, request(json!({"type": "resign", "room": room}))).await;
}

#[tokio::test]
async fn it_is_listed_shown_and_exported() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    assert_in_order(&home.run("tournament", "").await.success(), &["No tournament is listed"]);
    let director = Director::create(server.client("dee").await, json!({"game": "othello"})).await;
    let code = director.code;
    director.order("add_list", json!({"text": "aki\nさくら\ncy"})).await;
    director.start(json!([["aki", "さくら"], ["cy"]])).await;
    director.order("result", json!({"round": 1, "board": 1, "discs": [24, 40]})).await;

    for command in ["tournament", "list"] {
        let listed = home.run(command, "").await.success();
        assert_in_order(&listed, &[code.as_str(), "Club night", "othello", "round 1/2"]);
    }
    let loosely = code.as_str().to_lowercase();
    let shown = home.run(&format!("tournament show {loosely}"), "").await.success();
    let standings = ["Round 1 of 2 is over.", "Points", "さくら", "aki"];
    assert_in_order(
        &shown,
        &[&standings[..], &["Black", "aki    さくら  24-40", "cy", "bye"]].concat(),
    );

    let elsewhere = Home::at("127.0.0.1:1".parse().unwrap());
    let link = format!("http://{}/t/{code}", server.addr);
    let messages = elsewhere.run(&format!("tournament show {link} --json"), "").await.messages();
    let Some(Message::Tournament(sent)) =
        messages.iter().find(|it| matches!(it, Message::Tournament(_)))
    else {
        panic!("no tournament in {messages:?}")
    };
    let export = format!("tournament export {link} --format {}", sent.formats[0]);
    assert_in_order(&elsewhere.run(&export, "").await.success(), &["さくら"]);

    for (args, why) in [
        ("show K7Q2M9XD".to_owned(), "There is no tournament K7Q2M9XD."),
        ("join Mars".to_owned(), "a code of 8 characters"),
        (format!("show {code} --round 2"), "Round 2 has not been paired."),
    ] {
        assert_in_order(&home.run(&format!("tournament {args}"), "").await.failure(), &[why]);
    }
}

#[tokio::test]
async fn a_script_plays_every_round_through_a_restart_and_a_spectator_follows() {
    let server = RestartingServer::start().await;
    let director =
        Director::create(server.proxy.client(Options::named("dee")).await, json!({})).await;
    let (code, ben) = (director.code, server.proxy.client(Options::named("ben")).await);
    let homes = [(); 2].map(|()| Home::at(server.proxy.addr));
    let mut aki = homes[0].spawn(&format!("join http://{}/t/{code} --name aki", server.proxy.addr));
    let mut spectator = homes[1].spawn(&format!("watch {code}"));
    aki.write_stdin("say good evening\nresign\n").await;
    spectator.until("[tournament] <aki> good evening").await;
    director.admit(&ben).await;

    let first = director.start(json!([["aki", "ben"]])).await.unwrap();
    aki.until("Waiting for ben. Whoever has not come 2 minutes").await;
    ask(&ben, join(first)).await;
    spectator.until("Round 1, board 1: aki, ben: 0-1").await;
    aki.until("Round 1 of 2 is over.").await;

    let _server = server.restart().await;
    spectator.until("Connected again.").await;
    let second = director.start(json!([["ben", "aki"]])).await.unwrap();
    resign_once_begun(&ben, second).await;
    let parts =
        ["Round 2, board 1 of Club night", "you win", "is over.", "You finish #1 of 2. Points: 1."];
    assert_in_order(&aki.finish().await.success(), &parts);
    let seen = spectator.finish().await.success();
    assert_in_order(&seen, &["Round 2, board 1: ben, aki: 0-1", "Places: #1 "]);
    assert_eq!(seen.matches("good evening").count(), 1, "{seen}");
}

#[tokio::test]
async fn a_no_show_forfeits_and_their_profile_has_their_place() {
    let server = TestServer::start().await;
    let (home, ben) = (Home::at(server.addr), server.client("ben").await);
    ben.request(request(json!({"type": "register", "password": "correct horse"}))).await.unwrap();
    let brief =
        json!({"rounds": 1, "join_within_ms": 3000, "auto": {"start_ms": 0, "pause_ms": 0}});
    let director = Director::create(server.guest().await, brief).await;
    director.admit(&ben).await;
    let shown = home.run(&format!("join {} --name aki", director.code), "").await.success();
    assert_in_order(&shown, &["Waiting for ben.", "you win by forfeit", "You finish #1 of 2."]);
    let profile = home.run("profile ben", "").await.success();
    assert_in_order(&profile, &["Tournaments", "#2 of 2", "Club night", director.code.as_str()]);
}

#[tokio::test]
async fn an_entrant_who_quits_stays_one_until_they_leave() {
    let server = TestServer::start().await;
    let (home, director) = (
        Home::at(server.addr),
        Director::create(server.guest().await, json!({"private": true})).await,
    );
    let code = director.code;
    let shown = home.run(&format!("tournament join {code} --name aki"), "quit\n").await.success();
    assert_in_order(&shown, &["aki (you)", "You have entered", "You are still entered", "/t/"]);
    assert_in_order(&home.run("tournament", "").await.success(), &["Club night", "entered"]);
    let left = home.run(&format!("tournament leave {code}"), "").await.success();
    assert_in_order(&left, &["You have withdrawn from Club night."]);
    director.until_entrants(0).await;
}

#[tokio::test]
async fn the_library_follows_it_again_and_resends_only_what_is_safe() {
    let server = TestServer::start().await;
    let (proxy, director) =
        (Proxy::to(server.addr).await, Director::create(server.guest().await, json!({})).await);
    let aki = proxy.client(Options::named("aki")).await;
    let about = |kind| request(json!({"type": kind, "tournament": director.code}));
    assert!(matches!(aki.request(about("watch_tournament")).await, Ok(Answer::Tournament(_))));
    for (kind, entrants) in [("join_tournament", 1), ("leave_tournament", 0)] {
        proxy.drop_answers();
        let cut = async {
            director.until_entrants(entrants).await;
            proxy.cut();
        };
        with_timeout(async { tokio::join!(aki.request(about(kind)), cut) }).await.0.unwrap();
    }
    director.order("add", json!({"name": "cy"})).await;
    let has_cy = |it: &parlor_protocol::Tournament| it.standings.iter().any(|it| it.name == "cy");
    event(&aki, |event| matches!(event, Event::Tournament(it) if has_cy(&it)).then_some(())).await;
    let Ok(Answer::TournamentLog(log)) = aki.request(about("tournament_log")).await else {
        panic!("no log")
    };
    assert!(!log.entries.is_empty());
}

#[cfg(unix)]
#[tokio::test]
async fn the_full_screen_leads_from_the_lobby_to_each_game_and_back() {
    let server = TestServer::start().await;
    let (home, ben) = (Home::at(server.addr), server.client("ben").await);
    let director =
        Director::create(server.client("dee").await, json!({"join_within_ms": 8000})).await;
    director.admit(&ben).await;
    let mut aki = Pty::spawn(&home, "--name aki");
    aki.until("Club night").await;
    aki.until("Start a game").await;
    aki.press("k\r");
    aki.until("Press e to enter.").await;
    aki.press("ethello\r");
    aki.until("aki: hello").await;
    aki.until("You have entered").await;

    // The round's start finds them in the lobby.
    aki.press("q");
    aki.until("Start a game").await;
    let first = director.start(json!([["aki", "ben"]])).await.unwrap();
    aki.until("Waiting for ben.").await;
    resign_once_begun(&ben, first).await;
    aki.until("Back to the standings").await;
    assert!(!aki.screen().contains("rematch"), "{}", aki.screen());
    aki.until("Round 1 of 2 is over.").await;

    director.start(json!([["ben", "aki"]])).await;
    aki.until("Round 2, board 1 of Club night").await;
    director.order("result", json!({"round": 2, "board": 1, "absent": [0]})).await;
    aki.until("The director closed the game.").await;
    aki.press("q");
    aki.until("Places: #1 aki, #2 ben.").await;
    aki.press("\t");
    aki.until("ben (forfeit)").await;
}
