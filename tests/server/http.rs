//! The HTTP routes.

use serde_json::{Value, json};

use crate::harness::{Server, assert_has};

#[test]
fn pages_and_health_share_the_websockets_port() {
    let server = Server::start(&[]);
    for (path, status) in
        [("/", 200), ("/r/Mars", 200), ("/healthz", 200), ("/ws", 400), ("/nothing", 404)]
    {
        assert_eq!(server.get(path).0, status, "{path}");
    }
}

#[test]
fn a_game_is_published_only_once_it_is_over() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "sevens"}));
    let path = format!("/api/games/{}", aki.room.to_lowercase());
    for unknown in [&path, "/api/games/ZZZZZZZZ", "/api/games/Mars", "/api/games/%00"] {
        assert_eq!(server.get(unknown).0, 404, "{unknown}");
    }
    let end = aki.play_on(0).unwrap();
    let (status, body) = server.get(&path);
    assert_eq!(status, 200);
    let game: Value = body.parse().unwrap();
    for field in ["game", "rules", "moves", "movers", "result", "deal"] {
        assert_has(&game, json!({field: end[field]}));
    }
    assert_eq!(game["seats"][0]["name"], aki.latest("welcome")["name"]);
    assert_eq!(game["movers"].as_array().unwrap()[..5], [0, 1, 2, 3, 0]);
}
