//! Every screen at the smallest sizes, in every language: all that it must show is there.

use parlor_protocol::{View, games::Point};
use serde_json::Value;

use super::*;
use crate::{
    session::Intent,
    text::{describe, locale, t},
    tui::table::tests::states::{self, finished, watched, with},
};

/// Runs `check` for each size, language and character set.
pub(super) fn everywhere(check: impl Fn(Rect, Theme)) {
    for language in Language::all() {
        for width in [50, 80] {
            for theme in [Theme::plain(), Theme::plain().in_ascii()] {
                speaking(language, || check(Rect::new(0, 0, width, 24), theme));
            }
        }
    }
}

/// Without spaces and borders, so that a wrapped sentence reads as one.
fn squeezed(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || "│|".contains(c), "")
}

#[track_caller]
pub(super) fn assert_shows(shown: &str, texts: impl IntoIterator<Item = String>) {
    for text in texts {
        assert!(squeezed(shown).contains(&squeezed(&text)), "no {text:?} in\n{shown}");
    }
}

/// Every seat, and every row and column of a board or every card of a hand.
#[track_caller]
pub(super) fn assert_shows_position(shown: &str, state: &State) {
    assert_shows(shown, (0..state.seats.len()).map(|seat| describe::name(state, seat)));
    let side = match &state.view {
        View::Othello(view) => view.board.len(),
        View::Gomoku(view) => view.board.len(),
        View::Paper(view) => view.grid.len(),
        View::Sevens(view) => {
            let unplayable = view
                .hand
                .iter()
                .flatten()
                .filter(|card| !state.legal.iter().any(|it| it.starts_with(&card.to_string())));
            let hand: String = unplayable.map(|card| card.face()).collect();
            let has = |line: &str| {
                hand.chars().try_fold(line, |rest, c| Some(rest.split_once(c)?.1)).is_some()
            };
            assert!(shown.lines().any(has), "no {hand} in\n{shown}");
            return assert_shows(shown, ["6 7 8 9 10 J".into(), "2 5 6 7 8 9".into()]);
        }
        _ => return,
    };
    let letters: String = ('a'..='z').take(side).collect();
    assert_eq!(squeezed(shown).matches(&letters).count(), 2, "{shown}");
    for row in (1..=side).map(|row| row.to_string()) {
        let has_both_labels = |line: &str| {
            let words: Vec<_> = line.split_whitespace().collect();
            words.first() == Some(&&*row) && words[1..].contains(&&*row)
        };
        assert!(shown.lines().any(has_both_labels), "no row {row} in\n{shown}");
    }
}

fn with_a_days_clock(state: Value) -> Value {
    let left = vec![86_400_000; state["seats"].as_array().unwrap().len()];
    with(state, json!({"clock": {"initial_ms": 86_400_000, "increment_ms": 0, "left_ms": left}}))
}

#[test]
fn every_game_fits() {
    everywhere(|size, theme| {
        let mut full_hand = states::sevens();
        full_hand["view"]["hand"] =
            json!("AS 5S 10S KS 3H 10H KH AD 8D 10D QD 2C KC JK".split(' ').collect::<Vec<_>>());
        let choices = [t!("table.swap2.black"), t!("table.swap2.two"), t!("table.swap2.if_black")];
        let paper =
            [t!("table.paper.points", points = 8), t!("table.paper.goal", goal = "e3", stays = 0)];
        let standing = t!("table.cards.standing", cards = 15, passes = 0);
        let won = finished(states::sevens(), json!([1, 2, 4, 3]), "all_ranked");
        for (state, texts) in [
            (states::othello(), vec![t!("table.your_turn"), t!("seat.discs", count = 5)]),
            (states::gomoku(), vec![t!("table.fouls", points = "j8"), t!("board.white")]),
            (states::swap2(), choices.into()),
            (states::gomoku_won(), vec![t!("result.you_win", how = t!("reason.five"))]),
            (states::paper(), paper.into()),
            (full_hand, vec![standing.clone(), format!("[{}]", t!("table.key.pass"))]),
            (watched(states::sevens()), vec![standing]),
            (won, vec![t!("table.rank", rank = 4)]),
            (states::unknown(), vec!["[take:2]".into()]),
        ] {
            let state: Arc<State> = Arc::new(read(with_a_days_clock(state)));
            let mut tui = lobby(theme);
            tui.enter(state.clone(), None);
            let shown = frame(&tui, size);
            assert_shows_position(&shown, &state);
            assert_eq!(shown.matches(" 24:00:00").count(), state.seats.len(), "{shown}");
            assert_shows(
                &shown,
                texts.into_iter().chain([t!("table.key.help"), t!("table.key.back")]),
            );

            let chat =
                json!({"room": state.room, "player": "p", "from": "Bo", "text": "hi", "at_ms": 1});
            tui.event(Event::Chat(read(chat)));
            if state.game != "gomoku" || state.legal.len() != 3 {
                // Only swap2's buttons, with their long sentence, leave no row for it.
                assert_shows(&frame(&tui, size), ["Bo: hi".into()]);
            }
            press(&mut tui, "tgg");
            assert_shows(&frame(&tui, size), ["Bo: hi".into(), t!("table.chat_prompt") + "gg"]);
        }
    });
}

#[test]
fn every_replay_fits() {
    everywhere(|size, theme| {
        for (game, mut state) in states::each_game() {
            let hand: Vec<_> = "AS 5S 10S KS 3H 10H KH AD 8D 10D QD 10C KC JK".split(' ').collect();
            if game == "sevens" {
                state["view"]["hands"] = json!(vec![&hand; 4]);
            }
            let end = finished(watched(state), json!([]), "unfinished");
            let views = vec![&end["view"]; end["moves"].as_array().unwrap().len() + 1];
            let replay = json!({"end": end, "views": views, "formats": ["json"]});
            let mut tui = lobby(theme);
            tui.session.answer(Answer::Replay(Arc::new(read(replay))));
            tui.session.controller.handle_intent(Intent::GoToPly(1));
            tui.show_notices();
            let shown = frame(&tui, size);
            let playback = tui.session.controller.model().playback.as_ref().unwrap();
            assert_shows_position(&shown, &playback.state);
            assert_shows(
                &shown,
                [t!("replay.key.step"), t!("replay.key.back"), t!("table.key.help")],
            );
            assert_eq!(
                shown.matches("  JK").count(),
                if game == "sevens" { 4 } else { 0 },
                "{shown}"
            );
            if playback.is_board_game() {
                let scores = vec![0.5; views.len()];
                let mistake = json!({"ply": 0, "better": Point { column: 0, row: 0 }, "severity": "blunder", "loss": 0.5});
                tui.event(Event::Review(read(
                    json!({"room": states::ROOM, "scores": scores, "mistakes": [mistake]}),
                )));
                let shown = frame(&tui, size);
                assert_shows(&shown, [t!("review.blunder"), theme.symbol("▅", "=").repeat(20)]);
            }
        }
    });
}

#[test]
fn the_lobby_the_form_and_the_waiting_room_fit() {
    everywhere(|size, theme| {
        let mut tui = lobby(theme);
        let rooms = [locale::table("Mars"), "BBBBBBBB".into(), "1/4".into(), "さくら".into()];
        let keys = [t!("lobby.key.help"), t!("lobby.key.quit"), locale::name("othello")];
        assert_shows(&frame(&tui, size), rooms.into_iter().chain(keys));

        press(&mut tui, "\n");
        for (keys, chosen) in [
            ("jl", locale::name("japanese")),
            ("jjh", t!("quick.name")),
            ("hjl", locale::name("hard")),
            ("jh", t!("form.random")),
            ("jh", t!("form.own_clock")),
            ("jl", t!("form.private")),
        ] {
            press(&mut tui, keys);
            assert_shows(&frame(&tui, size), [format!("[{chosen}]"), t!("lobby.key.help")]);
        }
        assert_shows(
            &frame(&tui, size),
            [t!("form.open"), t!("rating.needs_account"), t!("form.about_private")],
        );

        tui.enter(
            state(json!({"game": "sevens", "seats": [{"name": "Guest-43"}, null, null, null]})),
            None,
        );
        let command = "parlor join http://192.168.1.20:7777/r/BBBBBBBB".into();
        let guest = t!("seat.guest", number = 43);
        assert_shows(
            &frame(&tui, size),
            [t!("waiting.press_bots"), command, guest, t!("lobby.key.help")],
        );
    });
}

#[test]
fn the_help_scrolls_to_the_end_of_the_rules() {
    everywhere(|size, theme| {
        let mut tui = lobby(theme);
        press(&mut tui, "?");
        assert_shows(&frame(&tui, size), [t!("help.keys"), t!("help.close")]);
        tui.app.handle(
            &Input::Key(KeyCode::End.into()),
            size,
            &mut tui.session.controller,
            Instant::now(),
        );
        // Beside the keys, the rules are the right half.
        let from = if size.width < 80 { 0 } else { 40 };
        let half = |line: &str| {
            let at = line.char_indices().find(|&(at, _)| line[..at].width() >= from);
            at.map_or("", |(at, _)| &line[at..]).to_owned()
        };
        let rules: String = frame(&tui, size).lines().map(half).collect();
        assert_shows(&rules, [t!("rules.sevens.variant.simple")]);
    });
}

#[test]
fn the_pages_about_players_and_past_games_fit() {
    everywhere(|size, theme| {
        let mut tui = lobby(theme);
        press(&mut tui, "a");
        let keys =
            [t!("account.key.rename"), t!("account.key.register"), t!("account.key.sign_in")];
        assert_shows(&frame(&tui, size), keys.into_iter().chain([t!("account.about_accounts")]));

        let mut tui = lobby_after(welcome(true, &[]), theme);
        let answer = |tui: &mut Tui, answer| {
            tui.session.answer(answer);
            tui.show_notices();
            let shown = frame(tui, size);
            press(tui, "q");
            shown
        };
        let own = json!({"player": "p", "name": "aki", "bot": false, "ratings": {}});
        let keys =
            [t!("account.key.password"), t!("account.key.everywhere"), t!("account.key.delete")];
        assert_shows(&answer(&mut tui, Answer::Profile(read(own))), keys);

        let leader = json!({"player": "p", "name": "寿".repeat(24), "bot": false, "rating": 1662, "games": 123, "provisional": true});
        let leaders = Answer::Leaders(read(json!({"game": "othello", "players": [leader]})));
        assert_shows(&answer(&mut tui, leaders), ["1662? 123".into(), t!("leaders.key.profile")]);

        let game = json!({"room": "K7Q2M9XD", "game": "othello", "rules": {}, "seat": 0, "finished_ms": u64::MAX >> 20,
            "seats": [{"name": "aki"}, {"name": "ben"}], "ply": 9, "private": false, "result": {"ranks": [1, 2], "reason": "timeout"}});
        let history = Answer::History(read(json!({"games": [game]})));
        assert_shows(&answer(&mut tui, history), [t!("history.outcome.won"), "ben".into()]);
    });
}
