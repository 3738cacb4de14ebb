//! Changing a name, and the names that are translated.

use parlor_cli::{Client, Event, Options};
use parlor_protocol::{
    Request,
    request::{Register, Rename},
};

use crate::harness::*;

#[tokio::test]
async fn a_guest_who_renames_keeps_their_seat_and_is_found_by_the_new_name() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    home.run("list --name bo", "").await.success();
    let lines = "name BO\nname Aki Ito\nsay hi\nquit\n";
    let shown = home.run("play othello --name aki", lines).await.success();
    assert_in_order(&shown, &["saved as bo", "You are now Aki Ito.", "<Aki Ito> hi"]);
    assert!(shown.contains("aki is now called Aki Ito."), "{shown}");
    assert_in_order(
        &home.run("list", "").await.success(),
        &["You are Aki Ito.", "You have a seat"],
    );

    home.run("account rename cy", "").await.success();
    for (name, has_seat) in [("bo", false), ("aki", false), ("cy", true)] {
        let shown = home.run(&format!("list --name {name}"), "").await.success();
        assert_eq!(shown.contains("You have a seat"), has_seat, "{shown}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn the_full_screen_renames_in_a_waiting_room_and_on_the_account_page() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut guest = Pty::spawn(&home, "join Mars");
    for (keys, shown) in [
        ("", "Waiting for players"),
        ("naki\r", "aki (you)"),
        ("q", "Start a game"),
        ("anbo\r", "bo, a guest"),
    ] {
        guest.press(keys);
        guest.until(shown).await;
    }
    guest.press("qq");
    guest.restored().await;
    assert!(home.run("list", "").await.success().contains("You are bo."));
}

#[tokio::test]
async fn the_library_follows_a_rename_and_a_registration_on_every_connection() {
    let server = TestServer::start().await;
    let desktop = server.client("aki").await;
    let mut options = Options::default();
    options.token = Some(desktop.welcome().token);
    let phone = Client::connect(&server.addr.to_string().parse().unwrap(), options).await.unwrap();
    for (request, account) in [
        (Request::Rename(Rename::builder().name("bo").build()), false),
        (Request::Register(Register::builder().password("correct horse").build()), true),
    ] {
        desktop.request(request).await.unwrap();
        for client in [&desktop, &phone] {
            let told =
                event(client, |it| if let Event::Identity(now) = it { Some(now) } else { None })
                    .await;
            assert_eq!((told.name.as_str(), told.account), ("bo", account));
            assert_eq!(client.welcome(), told);
        }
    }
}

#[tokio::test]
async fn made_up_names_are_translated_in_prose_and_never_in_json() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let prose = home.run("join 火星 --lang ja", "start\nquit\n").await.success();
    assert_in_order(&prose, &["火星", "ゲスト", "ボット1"]);
    let json = home.run("join 火星 --lang ja --json", "quit\n").await.out;
    for name in ["Mars", "Guest-", "Bot 1"] {
        assert!(json.contains(name) && !prose.contains(name), "{name}\n{prose}\n{json}");
    }
}
