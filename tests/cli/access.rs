//! A server with a password, a public address, limits and moderation.

use std::time::{Duration, Instant};

use parlor_cli::{Client, Error, Event, Options};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::harness::*;

async fn server_with_password() -> TestServer {
    TestServer::with_flags(["--server-password", "開けsesame"]).await
}

fn refusal(code: &str, key: &str, message: &str) -> Value {
    json!({"type": "error", "code": code, "key": key, "message": message})
}

#[tokio::test]
async fn a_password_that_worked_is_remembered_for_its_server_alone() {
    let (server, other) = (server_with_password().await, server_with_password().await);
    let home = Home::at(server.addr);
    assert_in_order(&home.run("list", "").await.failure(), &["password", "--server-password"]);
    home.run("list --server-password 開けsesame", "").await.success();
    home.run("list --server-password barley", "").await.failure();
    assert_in_order(&home.run("list", "").await.success(), &["Mars"]);

    let elsewhere = format!("list --server {}", other.addr);
    home.run(&elsewhere, "").await.failure();
    for args in [elsewhere.as_str(), "--help"] {
        let mut command = home.command(args);
        let output = with_timeout(command.env("PARLOR_SERVER_PASSWORD", "開けsesame").output())
            .await
            .unwrap();
        assert!(output.status.success());
        assert!(!String::from_utf8(output.stdout).unwrap().contains("sesame"));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_terminal_asks_for_the_password_without_echo() {
    let server = server_with_password().await;
    let home = Home::at(server.addr);
    let mut given_up = Pty::spawn(&home, "list");
    given_up.until_printed("Password for", 1).await;
    given_up.press("sesa\x03");
    assert_in_order(&given_up.restored_with_status(1).await, &["parlor: "]);

    let mut pty = Pty::spawn(&home, "");
    pty.until_printed("Password for", 1).await;
    pty.press("barley\r");
    pty.until_printed("Password for", 2).await;
    // Backspace, and then Home and Right to put a forgotten character in.
    pty.press("開sesamo\x7fe\x1b[H\x1b[Cけ\r");
    pty.until("Mars").await;
    let written = String::from_utf8_lossy(&pty.written).into_owned();
    assert!(!written.contains("barley") && !written.contains("sesam"));
    pty.press("q");
    pty.restored().await;
    home.run("list", "").await.success();
}

#[tokio::test]
async fn invitations_begin_with_the_public_address() {
    let server = TestServer::with_flags(["--public-url", "https://club.example/games/"]).await;
    let home = Home::at(server.addr);
    let mut parlor = home.spawn("play othello --wait");
    let room = parlor.room().await;
    assert_eq!(parlor.link().await, format!("https://club.example/games/r/{room}"));
}

#[tokio::test]
async fn a_kicked_player_is_told_why_and_stays_away() {
    let mock = MockServer::listen().await;
    let home = Home::at(mock.addr);
    let parlor = home.spawn("watch K7Q2M9XD");
    let mut peer = mock.welcome().await;
    peer.answer("watch", &unknown_game_state()).await;
    peer.send(refusal("not_allowed", "host.kicked", "The host has sent you away.")).await;
    drop(peer);
    let exit = parlor.exit().await;
    assert!(!exit.out.contains("Reconnecting"), "{}", exit.out);
    assert_in_order(&exit.failure(), &["The host has sent you away."]);
}

#[tokio::test]
async fn a_full_server_is_quoted_with_its_wait() {
    let mock = MockServer::listen().await;
    let home = Home::at(mock.addr);
    let parlor = home.spawn("list");
    refuse_with_retry_after(&mock, 7).await;
    assert_in_order(&parlor.finish().await.failure(), &["The server is full.", "7 s"]);
}

#[tokio::test]
async fn reconnecting_waits_as_told_and_ends_at_a_ban() {
    let mock = MockServer::listen().await;
    let address = mock.addr.to_string().parse().unwrap();
    let (client, peer) =
        tokio::join!(Client::connect(&address, Options::default()), mock.welcome());
    let client = client.unwrap();
    drop(peer);

    // Each wait is longer than the back-off would be by then.
    let began = Instant::now();
    refuse_with_retry_after(&mock, 1).await;
    let mut peer = mock.accept_hello().await;
    assert!(began.elapsed() >= Duration::from_secs(1));
    let mut slow_down = refusal("rate_limited", "test", "Not so fast.");
    slow_down["retry_ms"] = 1500.into();
    let began = Instant::now();
    peer.send(slow_down).await;
    let mut peer = mock.accept_hello().await;
    assert!(began.elapsed() >= Duration::from_millis(1500));

    peer.send(refusal("not_allowed", "host.banned", "You are banned.")).await;
    let why = event(&client, |event| match event {
        Event::Failed(Error::Refused(why)) => Some(why),
        _ => None,
    });
    assert_eq!(why.await.text.key, "host.banned");
    assert!(with_timeout(client.next()).await.is_none());
}

async fn refuse_with_retry_after(mock: &MockServer, seconds: u32) {
    let body = refusal("unavailable", "test", "The server is full.").to_string();
    let head = format!("Retry-After: {seconds}\r\nContent-Length: {}", body.len());
    let mut stream = mock.accept().await;
    assert!(stream.read(&mut [0; 1024]).await.unwrap() > 0);
    let page = format!("HTTP/1.1 503 Service Unavailable\r\n{head}\r\n\r\n{body}");
    stream.write_all(page.as_bytes()).await.unwrap();
}

#[tokio::test]
async fn a_wait_is_heard_even_if_the_page_that_asks_for_it_comes_later() {
    let mock = MockServer::listen().await;
    let address = mock.addr.to_string().parse().unwrap();
    let serve = async {
        let mut stream = mock.accept().await;
        assert!(stream.read(&mut [0; 1024]).await.unwrap() > 0);
        let head = "HTTP/1.1 429 Too Many Requests\r\nRetry-After: 7\r\nContent-Length: 99\r\n\r\n";
        stream.write_all(head.as_bytes()).await.unwrap();
        stream
    };
    let (connected, _open) = tokio::join!(Client::connect(&address, Options::default()), serve);
    let Err(Error::Refused(why)) = connected else { panic!("it was not refused") };
    assert_eq!(why.retry_ms, Some(7000));
}
