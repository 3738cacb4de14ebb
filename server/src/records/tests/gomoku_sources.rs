//! Gomoku as PlayOK, RenjuNet, Piskvork, RenLib and Yixin write it, and in links.

use super::*;

fn playok(moves: &str, result: &str) -> String {
    format!(
        "[Site \"PlayOK\"]\n[Black \"first\"]\n[White \"second\"]\n[Result \"{result}\"]\n[GameType \"61,15\"]\n\n{moves} {result}"
    )
}

#[test]
fn playoks_tags_and_result_go_by_seat_whatever_was_chosen() {
    for (written, moves) in [
        ("1. h8 i9 2. i7 black 3. g9", "h8 i9 i7 black g9"),
        ("1. h8 i9 2. i7 white 3. -- g9", "h8 i9 i7 white g9"),
        ("1. h8 i9 2. i7 g9 3. j7 -- 4. black h9", "h8 i9 i7 two g9 j7 black h9"),
        ("1. h8 i9 2. i7 g9 3. j7 -- 4. white -- 5. h9", "h8 i9 i7 two g9 j7 white h9"),
        ("1. h8 i9 2. i7 g9 3. j7 h9", "h8 i9 i7 g9 j7 h9"),
    ] {
        for (result, ranks) in [("1-0", [1, 2]), ("0-1", [2, 1]), ("1/2-1/2", [1, 1])] {
            let record = one(&playok(written, result));
            assert_eq!(
                (placed(&record).join(" "), record.names.join(" ")),
                (moves.to_owned(), "first second".to_owned())
            );
            assert_eq!(
                (record.outcome.ranks, &record.rules["variant"]),
                (ranks.to_vec(), &"standard".into())
            );
            assert_eq!(record.warnings, []);
        }
    }
    assert_eq!(read(&playok("1. h8", "*").replace("61,15", "61,19")), ["record.other_size"]);
    let elsewhere = "[Site \"?\"]\n[Result \"1-0\"]\n1. h8 i9 1-0";
    assert_eq!(
        (one(elsewhere).game.meta.name, warnings(elsewhere)),
        ("gomoku", vec!["warning.result".to_owned()])
    );
}

fn rif(rule: &str, category: u8, fields: &str, moves: &str) -> String {
    format!(
        r#"<database><rules><rule id="7" name="{rule}" category="{category}"><info>a &amp; b</info></rule></rules>
        <players><player id="1" name="Ann" surname="O&apos;Day"/><player id="2" name="Bo" surname="Lund"/></players>
        <!-- <game id="0"> --><games><game rule="7" black="1" white="2" bresult="1" {fields}>
        <move>{moves}</move><info>f5 d6</info></game></games></database>"#
    )
}

#[test]
fn rif_rebuilds_the_opening_where_it_can_and_gives_the_win_to_whoever_ended_with_black() {
    let ten = "a1,a2,a3,a4,a5,a6,a7,a8,a9";
    let offers = ten.replace(',', " offer:");
    for (rule, fields, steps, black) in [
        (
            "Soosyrv-8",
            r#"swap="R-" alt="g7,a1""#,
            "h8 h9 j10 black i8 n:3 black offer:g7 offer:a1 offer:i9 keep:i9",
            1,
        ),
        ("Soosyrv-8", r#"swap="RR" alt="""#, "h8 h9 j10 black i8 n:1 white offer:i9 keep:i9", 0),
        (
            "Taraguchi-10",
            r#"swap="R--R-" alt="51""#,
            "h8 black h9 black j10 white i8 white i9 white",
            0,
        ),
        (
            "Taraguchi-10",
            &format!(r#"swap="--R" alt="{ten}""#),
            &format!("h8 white h9 black j10 black i8 ten offer:{offers} offer:i9 keep:i9"),
            1,
        ),
    ] {
        let record = one(&rif(rule, 1, fields, "h8 h9 j10 i8 i9 k11 -- g6"));
        assert_eq!(placed(&record).join(" "), format!("{steps} k11 g6"));
        let winner = SeatId::new(black, 2).unwrap();
        assert_eq!((&*record.names[winner], record.outcome.ranks[black]), ("Ann O'Day", 1));
        assert_eq!(record.warnings, []);
    }
    for (rule, category, variant) in [("Soosyrv-8", 1, "renju"), ("Gomoku - Swap2", 2, "standard")]
    {
        let text = rif(rule, category, r#"swap="?""#, "h8 h9 j10 i8 i9 k11");
        assert_eq!(read(&text), ["h8 h9 j10 i8 i9 k11"]);
        assert_eq!(
            (&one(&text).rules["variant"], warnings(&text)),
            (&variant.into(), vec!["warning.opening".to_owned()])
        );
    }
    let whole = rif("", 1, "", "h8 h9 j10");
    assert_eq!(read(&whole[..whole.find(" j10").unwrap()]), ["record.damaged"]);
}

#[test]
fn psq_has_names_only_from_a_match_and_an_end_code_that_tells_of_a_time_out() {
    let psq =
        |trailer: &str| one(&format!("Piskvorky 15x15, 0:11, 1\n8,8,40\n9,7,0\n9,9,5\n{trailer}"));
    let by_hand = psq("-1\n");
    assert_eq!(
        (by_hand.names.join(","), by_hand.times_ms),
        ("Player 1,Player 2".to_owned(), vec![Some(40), Some(0), Some(5)])
    );
    let timed_out = psq("homo-1\npbrain.zip\n15\n");
    assert_eq!(timed_out.names.join(","), "pbrain,Player 2");
    assert_eq!((timed_out.outcome.ranks, timed_out.outcome.reason), (vec![1, 2], Reason::Timeout));
}

#[test]
fn renlib_gives_its_main_line_past_comments_and_labels() {
    let lib = |nodes: &[u8]| {
        records(&[b"\xFFRenLib\xFF\x03\x04", &[0xFF; 10][..], nodes].concat(), None).remove(0)
    };
    let tree = lib(b"\0\0\x78\x08hi!\0\x69\x89\0\x01ok\0\0A\0\x89\x40\x68\x40").unwrap();
    assert_eq!(
        (placed(&tree), &*tree.warnings[0].key),
        (vec!["h8", "i9", "i7"], "warning.variations")
    );
    assert!(lib(b"\x78\0\x69\0").is_err_and(|why| why.key == "record.damaged"));
}

#[test]
fn yixins_count_and_size_must_be_right() {
    assert_eq!(read("15\n15\n2\n0 0\n14 1\n"), ["a15 b1"]);
    assert_eq!(read("15\n15\n3\n7 7\n6 8\n"), ["record.damaged"]);
    assert_eq!(read("20\n20\n1\n7 7\n"), ["record.other_size"]);
}

#[test]
fn a_link_gives_the_moves_that_it_holds_and_no_others() {
    for link in [
        "gomocalc.com/#/h8i9i7",
        "See <https://www.playok.com/p/?g=gm+h8i9i7#2>, please.",
        "https://www.playok.com/p/?g=gm%2Bh8i9i7",
        "(https://v1.renjuportal.com/board/?mv=778688)",
        "https://renjuportal.com/board?x=a1&mvs=778688",
    ] {
        assert_eq!(read(link), ["h8 i9 i7"], "{link}");
    }
    assert_eq!(read("https://www.playok.com/p/?g=gm171234567"), ["record.link"]);
    assert_eq!(read("https://renjuportal.com/board?mvs=77868"), ["record.damaged"]);
    assert_eq!(read("https://example.com/a1/h8i9i7j6"), ["record.no_games"]);
}
