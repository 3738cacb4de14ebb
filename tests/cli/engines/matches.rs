//! Schedules, scores and forfeits.

use std::collections::HashSet;

use serde_json::json;

use super::*;

#[tokio::test]
async fn each_made_up_opening_is_new_and_is_played_from_both_sides() {
    let fixture = Fixture::open().await;
    let (shown, results) = fixture.play("othello easy easy --games 8 --jobs 3", &[]).await;
    let games = results["games"].as_array().unwrap();
    for pair in games.chunks(2) {
        assert_eq!(pair[0]["opening"], pair[1]["opening"]);
        assert_eq!([&pair[0]["players"], &pair[1]["players"]], [&json!([0, 1]), &json!([1, 0])]);
    }
    assert_eq!(games.iter().map(|game| &game["opening"]).collect::<HashSet<_>>().len(), 4);
    // `easy` never varies, so every pair splits.
    assert_in_order(
        &shown,
        &["8 games of othello", "Score: 50.0% (95%: 25.5% to 74.5%); pairs: 4."],
    );
    assert!(shown.contains("Elo difference: +0 (95%: -186 to +186)."), "{shown}");
}

#[tokio::test]
async fn sevens_moves_everybody_round_the_table() {
    let fixture = Fixture::open().await;
    let (shown, results) = fixture.play("sevens easy easy --games 4 --variant japanese", &[]).await;
    let seat = |game: &Value| game["players"].as_array().unwrap().iter().position(|it| it == 0);
    let seats: Vec<_> = results["games"].as_array().unwrap().iter().filter_map(seat).collect();
    assert_eq!(seats, [0, 1, 2, 3]);
    assert_eq!(counts(&results, 0)[0] + counts(&results, 1)[0], 4);
    assert_in_order(&shown, &["easy: first in ", "easy #2: first in "]);
}

#[tokio::test]
async fn a_faulty_engine_forfeits_the_game_and_plays_the_next() {
    let fixture = Fixture::open().await;
    let opponent = fixture.gomocup("b", AIMLESS, "");
    for (name, deed, kind, told) in [
        (
            "c",
            "echo out of memory >&2; exit 3",
            "crash",
            "ended (exit status: 3), saying \"out of memory\"",
        ),
        ("h", "tail -f /dev/null & echo $! >>$0.pids; wait", "hang", "gave no answer for 3 s"),
        ("i", "echo 7,7", "illegal_move", "played 7,7 (h8), which is not a legal move"),
        ("o", "echo 15,-1", "illegal_move", "played 15,-1, which is not a legal move"),
        ("r", "echo ERROR no net", "refusal", "answered BOARD with \"ERROR no net\""),
    ] {
        let once =
            format!("DONE) if [ -e $0.did ]; then echo $1; shift; else : >$0.did; {deed}; fi ;;");
        let engine = fixture.gomocup(name, FIVE, &once);
        let (shown, results) =
            fixture.pair("gomoku --hang-after 3s", "h8 i9", &[&engine, &opponent]).await;
        assert_eq!(counts(&results, 0), [1, 0, 1, 1], "{kind}");
        assert_eq!(
            results["games"][0]["forfeit"],
            json!({"player": 0, "kind": kind, "message": told})
        );
        assert_in_order(
            &shown,
            &[&format!("Scripted forfeits: it {told}."), "losses of Scripted: 1."],
        );
        assert!(fixture.all_ended(name).await >= 2);
    }
}

#[tokio::test]
async fn sprt_ends_a_match_with_a_verdict_and_each_side_has_its_time_a_move() {
    let fixture = Fixture::open().await;
    let (five, aimless) = (fixture.gomocup("a", FIVE, ""), fixture.gomocup("b", AIMLESS, ""));
    for (players, verdict, sentence) in [
        ([&*five, &aimless], "accepted", "Accepted: Scripted leads by more than 0 Elo."),
        (["easy", "easy"], "rejected", "Rejected: easy does not lead by 300 Elo."),
    ] {
        // In othello `easy` never varies, so every pair splits.
        let (game, opening) =
            if players[0] == "easy" { ("othello", "f5") } else { ("gomoku", "h8 i9") };
        let (flags, book) = (format!("{game} --sprt 0,300"), format!("{opening}\n").repeat(100));
        let (shown, results) = fixture.pair(&flags, &book, &players).await;
        assert_eq!(results["sprt"]["verdict"], verdict);
        assert!(results["games"].as_array().unwrap().len() < 100);
        assert!((0..2).all(|player| results["players"][player]["move_ms"].as_f64() > Some(0.0)));
        assert_in_order(&shown, &[" took ", " ms a move.", sentence]);
    }
}

#[tokio::test]
async fn each_engine_runs_in_its_own_folder() {
    let fixture = Fixture::open().await;
    let mut flags = "gomoku".to_owned();
    for (folder, moves) in [("first", FIVE), ("second", AIMLESS)] {
        fs::create_dir(fixture.home.file(folder)).unwrap();
        fixture.write(&format!("{folder}/moves"), moves);
        flags += &format!(" --dir {}", fixture.home.file(folder).display());
    }
    let engine = format!("gomocup:{}", fixture.script("a", "MOVES=$(cat moves)", GOMOCUP));
    let (_, results) = fixture.pair(&flags, "h8 i9", &[&engine, &engine]).await;
    assert_eq!(counts(&results, 0), [2, 0, 0, 0]);
}

#[tokio::test]
async fn a_rule_that_the_game_does_not_have_is_named() {
    let fixture = Fixture::open().await;
    let book =
        fixture.write("book", "rule,moves\nfreestyle.,h8 i9\nrenju,h8 h9\nfreestyle,\"0,0, 1,1\"");
    let flags = format!("gomoku easy easy --book {}", book.display());
    let exit = fixture.start_match(&flags, &[]).exit().await;
    assert!(
        exit.err.contains("Line 2 of the openings has the rule \"freestyle.\""),
        "{}",
        exit.err
    );
    assert!(!exit.err.contains("Line 3"));
    assert!(exit.code == Some(0) && exit.out.starts_with("2 games of gomoku"), "{}", exit.out);
    assert_eq!(fixture.results()["games"][0]["opening"], json!(["h8", "i7"]));
}

#[tokio::test]
async fn a_full_board_is_an_ordinary_draw() {
    let fixture = Fixture::open().await;
    // Pairs of columns that change colour with each row hold no five.
    let points = (0..15).flat_map(|y| (0..15).map(move |x| (x, y)));
    let (mut black, mut white): (Vec<_>, Vec<_>) = points.partition(|(x, y)| (x / 2 + y) % 2 == 0);
    let (last_x, last_y) = black.pop().unwrap();
    assert_eq!(black.len(), white.len());
    white.reverse();
    let name = |(x, y): (u8, u8)| format!("{}{} ", char::from(b'a' + x), 15 - y);
    let opening: String = black.into_iter().zip(white).map(|(b, w)| name(b) + &name(w)).collect();
    let engine = fixture.gomocup("a", &format!("{last_x},{last_y}"), "");
    let (shown, results) = fixture.pair("gomoku", &opening, &[&engine, &engine]).await;
    assert_eq!(counts(&results, 0), [0, 2, 0, 0]);
    assert!(shown.contains("a draw."), "{shown}");
}

#[tokio::test]
async fn a_signal_ends_the_engines_and_keeps_the_results_so_far() {
    let fixture = Fixture::open().await;
    let engine = fixture.gomocup("a", FIVE, "RESTART) tail -f /dev/null ;;");
    let file = fixture.write("openings", "h8 i9");
    let flags = format!("gomoku --book {}", file.display());
    let mut parlor = fixture.start_match(&flags, &[&engine, &fixture.gomocup("b", AIMLESS, "")]);
    parlor.until("Scripted wins.").await;
    parlor.interrupt();
    assert!(parlor.exit().await.failure().contains("Stopped after 1 of 2 games."));
    assert_eq!(counts(&fixture.results(), 0), [1, 0, 0, 0]);
    assert_eq!([fixture.all_ended("a").await, fixture.all_ended("b").await], [1, 1]);
}

#[tokio::test]
async fn a_match_that_cannot_be_played_says_why() {
    let fixture = Fixture::open().await;
    let utf16: Vec<u8> =
        "\u{FEFF}# mine\r\nf5 f5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let file = fixture.write("openings", utf16);
    for (args, why) in [
        ("chess easy easy", "Choose from: sevens, othello"),
        ("othello easy", "number of players in a match of othello is 2"),
        ("othello easy easy --games 3", "an even number"),
        ("othello easy grhino", "or gomocup:, gtp: or nboard:"),
        ("gomoku easy gtp:sh", "GTP engines play othello, not gomoku."),
        (
            "othello easy gtp:/no/such/engine --games 2",
            "engine does not start as a GTP engine: it cannot be run",
        ),
        ("othello easy nboard:cat --games 2 --hang-after 50ms", "it gave no answer for 0.05 s"),
        ("othello easy easy --games 2 --results /no/such/file", "Cannot write /no/such/file"),
        ("othello easy easy --sprt 20,0", "the lower first"),
        ("sevens easy easy --sprt", "needs a game for two"),
        ("othello easy gtp:sh --dir . --dir .", "the number of engines is 1"),
        ("othello easy gtp:sh --dir /no/such/folder", "There is no folder /no/such/folder"),
        ("sevens easy easy --variant chess", "Choose from: simple"),
        (&format!("othello easy easy --book {}", file.display()), "Line 2 of the openings: Move 2"),
    ] {
        let error = fixture.home.run(&format!("match {args}"), "").await.failure();
        assert!(error.contains(why), "{args}: {error}");
    }
}
