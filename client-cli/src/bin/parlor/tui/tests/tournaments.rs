//! A tournament's screen.

use parlor_protocol::Tournament;
use serde_json::Value;

use super::{
    sizes::{assert_shows, everywhere},
    *,
};
use crate::{
    session::tests::tournaments::{CODE, tournament},
    text::t,
};

/// The player has been led to their game, and has come back from it.
fn following(theme: Theme, tournament: Arc<Tournament>) -> Tui {
    let mut tui = new_lobby(theme);
    press(&mut tui, &format!("chttp://192.168.1.20/t/{CODE}\n"));
    tui.event(Event::Tournament(tournament));
    tui.enter(state(json!({})), None);
    press(&mut tui, "q");
    tui.session.requests();
    tui
}

fn log(numbers: std::ops::RangeInclusive<usize>) -> Value {
    let line =
        |it| json!({"number": it, "at_ms": 0, "message": format!("Line {it}."), "key": "new"});
    numbers.map(line).collect()
}

#[test]
fn standings_and_pairings() {
    let mut tui = following(Theme::plain(), tournament(256, json!({})));
    assert_snapshot!("standings", frame(&tui, SCREEN));
    press(&mut tui, ",");
    let narrow = Rect { width: 50, ..SCREEN };
    assert_snapshot!("pairings_ja", speaking(Language::JAPANESE, || frame(&tui, narrow)));
}

#[test]
fn the_last_of_256_is_reached_at_every_size() {
    everywhere(|size, theme| {
        let mut tui = following(theme, tournament(256, json!({})));
        let own = t!(
            "tournament.you.play",
            round = 2,
            board = 2,
            colour = t!("board.white"),
            names = "ben\u{1b}[2J"
        );
        assert_shows(&frame(&tui, size), [own]);
        for last in ["> 256 Player 255 0.5 744", "> 128 Player 254 Player 255"] {
            tui.input(Input::Key(KeyCode::End.into()));
            assert_shows(&frame(&tui, size), [last.into()]);
            press(&mut tui, "\t");
        }
    });
}

#[test]
fn a_tournament_that_contradicts_itself_is_still_drawn() {
    let odd =
        json!([[{"names": []}, {"names": ["aki"], "ranks": [7], "discs": [], "absent": [9]}], []]);
    for changes in [
        json!({"round": usize::MAX}),
        json!({"rounds": odd, "next_round_ms": u64::MAX}),
        json!({"standings": [], "rounds": []}),
    ] {
        let mut tui = following(Theme::plain(), tournament(4, changes));
        for key in "j\n,j.\n\tk\tk\tm".chars() {
            press(&mut tui, &key.to_string());
            frame(&tui, SCREEN);
        }
    }
}

#[test]
fn withdrawing_takes_a_yes() {
    let mut tui = following(Theme::plain(), tournament(4, json!({})));
    press(&mut tui, "xx");
    assert_eq!(tui.session.requests(), []);
    press(&mut tui, "xy");
    assert!(matches!(tui.session.requests()[..], [Request::LeaveTournament(_)]));
}

#[test]
fn the_log_reaches_back_as_it_is_scrolled() {
    let mut tui = following(Theme::plain(), tournament(4, json!({"log": log(31..=50)})));
    click(&mut tui, "Log");
    let page = Answer::TournamentLog(read(json!({"tournament": CODE, "entries": log(1..=30)})));
    assert!(matches!(tui.session.reply(page), Request::TournamentLog(it) if it.before == Some(31)));
    assert_shows(&frame(&tui, SCREEN), ["Line 49. Line 50.".into()]);
    tui.input(Input::Key(KeyCode::Home.into()));
    assert_shows(&frame(&tui, SCREEN), ["Line 1. Line 2.".into()]);
}

#[test]
fn a_half_typed_line_goes_on_into_the_game() {
    let mut tui = following(Theme::plain(), tournament(4, json!({})));
    press(&mut tui, "tgood ");
    tui.enter(state(json!({"status": "playing"})), None);
    press(&mut tui, "luck\n");
    assert!(matches!(&tui.session.requests()[..], [Request::Chat(it)] if it.text == "good luck"));
}
