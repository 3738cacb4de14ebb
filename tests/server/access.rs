//! The server's password, other sites' pages, and proxies.

use serde_json::json;

use crate::harness::Server;

#[test]
fn the_password_is_asked_of_everybody_every_time_and_never_logged() {
    let server = Server::start(&["--server-password", "ごま sesame", "--log-level", "trace"]);
    let mut stranger = server.connect();
    let refusal = stranger.refused("hello", json!({"protocol": 1}), "bad_password");
    assert_eq!(refusal["key"], "hello.password_needed");
    stranger.refused("hello", json!({"protocol": 1, "server_password": "barley"}), "bad_password");
    stranger.refused("watch", json!({"room": "Mars"}), "hello_first");

    let mut aki = server.connect().hello(json!({"server_password": "ごま　ｓｅｓａｍｅ "}));
    server.connect().refused("hello", json!({"protocol": 1, "token": aki.token()}), "bad_password");
    aki.act("create", json!({"game": "paper"}));
    aki.act("resign", json!({}));
    for (credentials, status) in [
        ("", "401"),
        ("Authorization: Bearer barley\r\n", "401"),
        ("Authorization: bearer ごま sesame\r\n", "200"),
    ] {
        let (head, _) = server.fetch(&format!("/api/games/{}", aki.room), credentials);
        assert!(head.starts_with(&format!("HTTP/1.1 {status}")), "{head}");
    }
    assert_eq!([server.get("/").0, server.get("/healthz").0], [200, 200]);
    assert!(!server.log().contains("sesame") && !server.log().contains("barley"));
}

#[test]
fn another_sites_page_is_refused_unless_allowed_and_the_host_is_told_how() {
    let server = Server::start(&[
        "--allow-origin=HTTPS://Friend.example:443/",
        "--public-url=https://club.example/games/",
    ]);
    let own = format!("http://{}", server.address);
    for origin in [&own, "https://friend.example", "https://club.example"] {
        let peer = server.connect_with(&[("Origin", origin)]).unwrap().hello(json!({}));
        assert_eq!(peer.latest("welcome")["public_url"], "https://club.example/games");
    }
    let others = ["https://rival.example", "http://friend.example", "http://127.0.0.1:1", "null"];
    for origin in others.repeat(5) {
        let headers = [("Origin", origin), ("X-Forwarded-Host", "rival.example")];
        assert_eq!(server.connect_with(&headers).err(), Some(403), "{origin}");
    }
    assert!(server.fetch("/api/games/0", "Origin: null\r\n").0.contains("403"));
    let log = server.log();
    assert!(
        log.contains("https://rival.example") && log.matches("--allow-origin").count() == 5,
        "{log}"
    );
    Server::start(&["--allow-origin", "*"]).connect_with(&[("Origin", "null")]).unwrap();
}

#[test]
fn forwarded_headers_are_believed_only_from_a_trusted_proxy() {
    let exempt = ["--exempt", "192.0.2.1", "--identity-rate", "1/h"];
    let is_exempt = |server: &Server, hops| {
        let mut answers = (0..2).map(|_| {
            let mut peer = server.connect_with(&[("X-Forwarded-For", hops)]).unwrap();
            peer.try_ask("hello", json!({"protocol": 1})).unwrap()
        });
        answers.all(|answer| answer["type"] == "ok")
    };
    let direct = Server::start(&exempt);
    assert!(!is_exempt(&direct, "192.0.2.1"));
    assert!(direct.log().contains("--trusted-proxy"));

    let proxied =
        Server::start(&[&exempt[..], &["--trusted-proxy", "127.0.0.1,10.0.0.0/8"]].concat());
    for hops in ["192.0.2.1", "198.51.100.7, 192.0.2.1", "192.0.2.1, 10.1.2.3"] {
        assert!(is_exempt(&proxied, hops), "{hops}");
    }
    for made_up in ["192.0.2.1, 198.51.100.7", "192.0.2.1, unknown"] {
        assert!(!is_exempt(&proxied, made_up), "{made_up}");
    }
    let headers = [("Origin", "https://club.example"), ("X-Forwarded-Host", "club.example:443")];
    proxied.connect_with(&headers).unwrap();
}
