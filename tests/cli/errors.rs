//! Each failure gets one line with its cause and its cure.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpSocket,
};

use crate::harness::*;

#[tokio::test]
async fn an_unreachable_server() {
    // Bound, so that the port is nobody else's, but not listening.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let home = Home::at(socket.local_addr().unwrap());
    let line = home.run("list", "").await.failure();
    assert_in_order(&line, &["Cannot reach", &home.server, "parlor-server", "--server"]);
}

#[tokio::test]
async fn a_server_that_is_not_parlor() {
    let mock = MockServer::listen().await;
    let home = Home::at(mock.addr);
    for (reply, cause) in [
        ("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n", "HTTP 404"),
        ("HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n", "Try again"),
        ("220 mail ready\r\n", "does not answer as a Parlor server"),
    ] {
        let parlor = home.spawn("list");
        let mut stream = mock.accept().await;
        assert!(stream.read(&mut [0; 1024]).await.unwrap() > 0);
        stream.write_all(reply.as_bytes()).await.unwrap();
        assert_in_order(&parlor.finish().await.failure(), &[&home.server, cause]);
    }

    let parlor = home.spawn("list");
    let mut peer = mock.accept_hello().await;
    peer.send("Welcome to the echo server").await;
    assert_in_order(&parlor.finish().await.failure(), &["Parlor server", "--server"]);
}

#[tokio::test]
async fn bad_flags_and_refused_requests() {
    let server = TestServer::start().await;
    let (aki, bo) = (server.client("aki").await, server.client("bo").await);
    let full = format!("join {}", gomoku(&aki, &bo).await.room);
    let home = Home::at(server.addr);
    for (args, parts) in [
        ("play", ["<GAME>", "--help"]),
        ("plya othello", ["plya", "'play'"]),
        ("play othello --wiat", ["--wiat", "--wait"]),
        ("play othello --clock soon", ["--clock", "5+3"]),
        ("play othello --level clever", ["clever", "easy"]),
        ("play othello --seat 0", ["--seat", "from 1"]),
        ("play othello --seat 3", ["--seat", "1 to 2"]),
        ("play sevens --seat white", ["--seat", "1 to 4"]),
        ("play othello --bots-only --wait", ["--bots-only", "--wait"]),
        ("list --server host:port", ["--server", "URL"]),
        ("join http://127.0.0.1/", ["invite link", "/r/"]),
        ("play chess", ["chess", "othello"]),
        ("join Pluto", ["Pluto", "parlor list"]),
        (&full, ["parlor: ", "parlor watch"]),
        ("list --name AKI", ["parlor: ", "--name"]),
    ] {
        assert_in_order(&home.run(args, "").await.failure(), &parts);
    }
}

#[cfg(target_os = "linux")] // Elsewhere the locale does not come from the environment.
#[tokio::test]
async fn it_speaks_japanese_by_locale_or_flag_and_translates_refusals() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let shown = home.run("play othello --lang ja", "a1\nhelp\n").await.success();
    assert_in_order(&shown, &["オセロ", "あなたの番です", "a1では1つも返せません", "黒が先手です"]);

    for (args, word) in [("--help", "観戦"), ("--help --lang=en", "Print the lobby")] {
        let mut command = home.command(args);
        let help = command
            .env_remove("PARLOR_LANG")
            .env("LANGUAGE", "ja_JP.UTF-8")
            .output()
            .await
            .unwrap();
        assert!(String::from_utf8(help.stdout).unwrap().contains(word), "{args}");
    }
}

#[tokio::test]
async fn completions_need_no_server() {
    let home = Home::at(([127, 0, 0, 1], 1).into());
    assert_in_order(&home.run("completions bash", "").await.success(), &["_parlor", "--variant"]);
}
