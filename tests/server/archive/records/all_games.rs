//! All of a player's games in one file.

use super::*;

/// The games that the file holds, as their first moves, or the refusal's status.
fn download(server: &Server, path: &str, token: Option<String>) -> Result<Vec<String>, String> {
    let header = token.map(|token| format!("Parlor-Token: {token}\r\n")).unwrap_or_default();
    let (mut stream, mut answer) = (server.dial(), String::new());
    // As HTTP/1.0, so that the body comes without chunks.
    write!(stream, "GET {path} HTTP/1.0\r\nHost: {}\r\n{header}\r\n", server.address).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    if !head.contains(" 200 ") {
        return Err(head[9..12].to_owned());
    }
    let (_, report) = server.import("", body);
    assert_eq!((&report["skipped"], &report["warnings"]), (&json!([]), &json!([])));
    Ok(report["games"]
        .as_array()
        .unwrap()
        .iter()
        .map(|game| game["moves"][0].as_str().unwrap().to_owned())
        .collect())
}

#[test]
fn a_player_gets_all_of_their_games_and_others_the_public_ones() {
    let server = Server::start(&["--exempt", "127.0.0.1"]);
    let (mut aki, mut guest) = (server.account("aki"), server.any_guest());
    // More than a page of history.
    let games = [("othello", "f5", true), ("gomoku", "h8", false)]
        .into_iter()
        .chain([("othello", "c4", false); 20]);
    for (game, first, private) in games {
        let room = aki.act("create", json!({"game": game, "private": private}))["room"].take();
        guest.join(room.as_str().unwrap());
        aki.until(|state| state["status"] == "playing");
        aki.play(first);
        aki.act("resign", json!({}));
    }
    let with =
        |last: &[&str]| Ok([&["c4"; 20], last].concat().iter().map(|&mv| mv.to_owned()).collect());
    for (path, token, expected) in [
        ("/api/games", Some(guest.token()), with(&["h8", "f5"])),
        ("/api/games?format=pgn", Some(aki.token()), with(&["f5"])),
        ("/api/games?format=sgf&game=gomoku", Some(aki.token()), Ok(vec!["h8".to_owned()])),
        ("/api/players/aki/games?format=txt", Some(aki.token()), with(&["h8", "f5"])),
        ("/api/players/aki/games?format=sgf", Some(guest.token()), with(&["h8"])),
        ("/api/players/aki/games?format=ggf", None, with(&[])),
        ("/api/players/aki/games?format=svg", None, Err("400".to_owned())),
        ("/api/players/aki/games?format=ggf&game=gomoku", None, Err("400".to_owned())),
        ("/api/players/nobody/games", None, Err("404".to_owned())),
        ("/api/games", None, Err("401".to_owned())),
        ("/api/games", Some("wrong".to_owned()), Err("401".to_owned())),
    ] {
        assert_eq!(download(&server, path, token), expected, "{path}");
    }
}
