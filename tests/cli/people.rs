//! Who is online, what can be done from a name, and what a room tells of its people.

use parlor_cli::{Answer, Client, Event, Options};
use parlor_protocol::{Activity, OnlinePlayer, Who};
use serde_json::json;

use crate::harness::*;

async fn account(server: &TestServer, name: &str) -> Client {
    let client = server.client(name).await;
    client
        .request(request(json!({"type": "register", "password": "correct horse"})))
        .await
        .unwrap();
    client
}

/// Waits until the list of who is online is as wanted, since it changes at most once a second.
async fn until_listed(client: &Client, wanted: impl Fn(&Who) -> bool) {
    client.request(request(json!({"type": "who", "subscribe": true}))).await.unwrap();
    event(client, |event| matches!(event, Event::Who(who) if wanted(&who)).then_some(())).await;
}

async fn until_playing(client: &Client, count: usize) {
    let is_playing = |it: &&OnlinePlayer| it.activity == Activity::Playing;
    until_listed(client, |who| who.players.iter().filter(is_playing).count() == count).await;
}

#[tokio::test]
async fn who_lists_and_searches_and_leaves_out_those_who_hide() {
    let server = TestServer::start().await;
    let (ben, cy) = (server.client("ben").await, server.client("cy").await);
    let room = gomoku(&ben, &cy).await.room;
    until_playing(&ben, 2).await;
    let home = Home::at(server.addr);
    let shown = home.run("who --name aki", "").await.success();
    assert_in_order(&shown, &["ben", "playing", room.as_str(), "cy", "playing"]);
    let found = home.run("who EN", "").await.success();
    assert!(found.contains("ben") && !found.contains("cy"), "{found}");

    let _stays_online = home.spawn("watch Mars");
    let has_aki = |who: &Who| who.players.iter().any(|it| it.name == "aki");
    until_listed(&server.client("di").await, has_aki).await;
    assert_in_order(&home.run("who --hide", "").await.success(), &["You are off the list"]);
    until_listed(&server.client("eve").await, |who| !has_aki(who)).await;
    assert_in_order(&home.run("who aki", "").await.success(), &["Nobody"]);
    assert_in_order(&home.run("who --unhide", "").await.success(), &["You are on the list"]);
}

#[tokio::test]
async fn line_mode_watches_by_name_and_hears_nothing_from_the_blocked() {
    let server = TestServer::start().await;
    let (ben, cy) = (account(&server, "ben").await, server.client("cy").await);
    let room = gomoku(&ben, &cy).await.room;
    until_playing(&ben, 2).await;
    let home = Home::at(server.addr);
    let mut aki = home.spawn("play othello --name aki");
    aki.write_stdin("watch nobody\nprofile ben\nblock ben\nwatch Ben\n").await;
    aki.until("You are watching.").await;
    let seen = state(&ben, |state| !state.watchers.is_empty()).await;
    assert_eq!(seen.watchers[0].name, "aki");
    ben.request(say(room, "unwanted")).await.unwrap();
    cy.request(say(room, "welcome")).await.unwrap();
    aki.until("<cy> welcome").await;
    aki.write_stdin("watchers\nquit\n").await;
    let shown = aki.finish().await.success();
    let parts = [
        "nobody is not on the list",
        "No rated games",
        "Blocked: ben.",
        room.as_str(),
        "Watching: aki",
    ];
    assert_in_order(&shown, &parts);
    assert!(!shown.contains("unwanted"), "{shown}");

    assert_in_order(&home.run("block", "").await.success(), &["Blocked: ben."]);
    assert_in_order(&home.run("unblock ben", "").await.success(), &["blocked nobody"]);
    home.run("block nobody", "").await.failure();
}

#[tokio::test]
async fn seats_show_ratings_and_their_change_and_two_who_have_met_their_record() {
    let server = TestServer::start().await;
    let (ben, home) = (account(&server, "ben").await, Home::at(server.addr));
    home.run("--name aki account register", "correct horse\n").await.success();
    let rated = json!({"type": "create", "game": "gomoku", "rated": true, "clock": {"initial_ms": 300_000}});
    let room = ask(&ben, request(rated)).await.room;
    let mut aki = home.spawn(&format!("join {room}"));
    aki.write_stdin("a1\n").await;
    ben.play(&*state(&ben, |state| state.turn == Some(0)).await, "h8").await.unwrap();
    state(&ben, |state| state.ply == 2).await;
    ask(&ben, request(json!({"type": "resign", "room": room}))).await;
    let parts = ["ben", "1500?", "aki plays a1.", "1338? -162", "aki (you)  1662? +162"];
    assert_in_order(&aki.finish().await.success(), &parts);

    let mut aki = home.spawn(&format!("join {}", ask(&ben, create("gomoku")).await.room));
    aki.until("You against ben: 1 won, 0 drawn, 0 lost").await;
}

#[tokio::test]
async fn a_quick_match_pairs_those_who_want_the_same_clock() {
    let server = TestServer::start().await;
    let (home, ben) = (Home::at(server.addr), server.client("ben").await);
    let Ok(Answer::Games(games)) = ben.request(request(json!({"type": "games"}))).await else {
        panic!()
    };
    let clock = *games.quick_clocks.last().unwrap();
    ben.request(request(json!({"type": "list", "subscribe": true}))).await.unwrap();
    let mut aki = home.spawn(&format!("play othello --quick --clock {clock} --name aki"));
    event(&ben, |event| matches!(event, Event::Lobby(it) if !it.seeking.is_empty()).then_some(()))
        .await;
    let lobby = home.run("list", "").await.success();
    assert_in_order(&lobby, &[&format!("quick match at othello ({clock}): 1")]);

    ben.request(request(json!({"type": "seek", "game": "othello", "clock": clock}))).await.unwrap();
    assert_in_order(&aki.until("Room ").await, &[&clock.to_string()]);
    home.run("play othello --quick --clock 7+7 --name cy", "").await.failure();
}

#[tokio::test]
async fn the_list_of_who_is_online_is_followed_again_after_a_reconnect() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let aki = proxy.client(Options::named("aki")).await;
    until_listed(&aki, |_| true).await;
    proxy.drop_answers();
    let hide = aki.request(request(json!({"type": "privacy", "hidden": true})));
    let (hidden, ()) = tokio::join!(hide, async {
        proxy.dropped().await;
        proxy.cut();
    });
    assert!(matches!(hidden, Ok(Answer::Privacy(privacy)) if privacy.hidden));

    let _ben = server.client("ben").await;
    let has_ben = |who: &Who| who.players.iter().any(|it| it.name == "ben");
    event(&aki, |event| matches!(event, Event::Who(who) if has_ben(&who)).then_some(())).await;
}

#[cfg(unix)]
#[tokio::test]
async fn the_full_screen_finds_a_person_and_goes_to_their_profile_and_their_game() {
    let server = TestServer::start().await;
    let (ben, cy) = (account(&server, "ben").await, server.client("cy").await);
    gomoku(&ben, &cy).await;
    let home = Home::at(server.addr);
    let mut aki = Pty::spawn(&home, "--name aki");
    for (keys, shown) in [
        ("", "@ who is online"),
        ("@", "o hide me"),
        ("/ben\r", "w watch  p profile"),
        ("p", "No rated games"),
        ("qb", "b unblock"),
        ("l", "Their invitations and chat"),
        ("b", "You have blocked nobody"),
        ("hw", "Watching: aki"),
        ("@", "[Here]"),
        ("lo", "You are off the list"),
    ] {
        aki.press(keys);
        aki.until(shown).await;
    }
}
