//! A tournament as files.

use super::*;
use crate::harness::strings;

/// As HTTP/1.0, so that the body comes without chunks.
fn file(server: &Server, event: &Event, format: &str) -> (String, String) {
    use std::io::Write;
    let mut stream = server.dial();
    write!(
        stream,
        "GET {}?format={format} HTTP/1.0\r\nHost: {}\r\n\r\n",
        event.path(),
        server.address
    )
    .unwrap();
    let answer = std::io::read_to_string(stream).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    (head.to_owned(), body.to_owned())
}

#[test]
fn sheets_keep_names_as_text_and_the_federation_gets_only_games_that_people_played() {
    let server = Server::start(&[]);
    let mut event = Event::create(&server, json!({}));
    let list = "Name\tWOF ID\tCountry\nAki Tanaka\t79\tJPN\nDE MOOR, Bo\t270069\tBEL\n=1+1\t\t\n七海\t\t\nEl\t\t";
    event.direct("add_list", json!({"text": list}));
    event.direct("add_bot", json!({}));
    event.start(json!([["Aki Tanaka", "DE MOOR, Bo"], ["=1+1", "七海"], ["El"]]));
    event.direct("result", json!({"round": 1, "board": 1, "discs": [8, 55]}));
    event.direct("result", json!({"round": 1, "board": 2, "absent": [0]}));
    event.start(json!([["七海", "Aki Tanaka"], ["El", "Bot 1"]]));
    event.direct("result", json!({"round": 2, "board": 1, "discs": [32, 32]}));
    event.direct("result", json!({"round": 2, "board": 2, "discs": [40, 24]}));

    let (head, standings) = file(&server, &event, "csv");
    assert!(
        head.contains("text/csv") && head.contains(&format!("{}-standings.csv", event.code)),
        "{head}"
    );
    let lines = Vec::from_iter(standings.trim_start_matches('\u{FEFF}').lines());
    assert_eq!(
        lines[..2],
        [r#""rank","name","points","tiebreak","discs","withdrawn""#, r#"1,"El",2,136,104,"""#]
    );
    assert_eq!(lines[6], r#"6,"'=1+1",0,64,0,"""#);
    let crosstable = file(&server, &event, "CROSSTABLE").1;
    assert!(
        crosstable.contains(r#"3,3,"DE MOOR, Bo","1 (v 4, seat 2, 56:8)","0 (missed)",1,136"#),
        "{crosstable}"
    );

    let (head, refusal) = file(&server, &event, "elo");
    assert!(head.contains("400") && refusal.contains("missing for: 七海."), "{refusal}");
    event.director.refused(
        "direct",
        event.order("federation", json!({"name": "七海", "federation_id": 79})),
        "not_allowed",
    );
    event.direct("federation", json!({"name": "七海", "federation_id": 17180, "country": "jpn"}));
    let results = file(&server, &event, ".ELO").1;
    assert!(results.starts_with("%%Tournament: Club night\n%%Country: JPN\n%%Date: "), "{results}");
    let players_and_games = "\
%_%   17180, 七海, -, JPN, 1.5, 96
%_%  270069, DE MOOR, Bo, BEL, 1, 56
%_%      79, TANAKA, Aki, JPN, 0.5, 40

%Round: 1

    79 (08)<(56) 270069  B

%Round: 2

 17180 (32)=(32)     79  B
";
    assert!(results.ends_with(players_and_games), "{results}");
    assert!(file(&server, &event, "svg").1.contains("Choose from: csv, crosstable, elo, json"));
}

#[test]
fn all_games_come_in_one_file_that_gives_them_back() {
    let server = Server::start(&[]);
    for game in ["othello", "gomoku", "sevens"] {
        let name = "f5 {d6} [\"c3\"] (;night";
        let mut event =
            Event::create(&server, json!({"game": game, "name": name, "auto": {"pause_ms": 0}}));
        (0..4).for_each(|_| event.direct("add_bot", json!({"level": "normal"})));
        event.direct("rename", json!({"name": "Bot 2", "to": "Deep ] Thought"}));
        event.direct("start", json!({}));
        let end = event.until(&server, |it| it["status"] == "finished");
        let boards = Vec::from_iter(
            end["rounds"].as_array().unwrap().iter().flat_map(|it| it.as_array().unwrap()),
        );
        let moves = |room: &Value| {
            server
                .get(&format!("/api/games/{}", room.as_str().unwrap()))
                .1
                .parse::<Value>()
                .unwrap()["moves"]
                .take()
        };
        for format in strings(&end["formats"]).into_iter().skip_while(|&format| format != "json") {
            let text = file(&server, &event, format).1;
            let marks =
                ["\"round\":2,\"board\":1", "round 2, board 1", "RO[2 (board 1)]", "[Round \"2\"]"];
            assert!(
                text.contains("night") && marks.iter().any(|mark| text.contains(mark)),
                "{text}"
            );
            let games = server.import(&format!("?game={game}"), &text).1["games"].take();
            let imported =
                Vec::from_iter(games.as_array().unwrap().iter().map(|it| moves(&it["room"])));
            assert_eq!(
                imported,
                Vec::from_iter(boards.iter().map(|it| moves(&it["room"]))),
                "{text}"
            );
        }
    }
}
