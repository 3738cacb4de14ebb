//! A room in a series, in a game of days, with invitations, and at an earlier position.

use serde_json::Value;

use super::{
    sizes::{assert_shows, assert_shows_position, everywhere},
    *,
};
use crate::{
    session::tests::{game_of_days, in_minutes},
    text::t,
    tui::table::tests::states::{self, with},
};

fn at(room: Value, theme: Theme) -> Tui {
    let mut tui = new_lobby(theme);
    tui.enter(Arc::new(read(room)), None);
    tui
}

fn series(scores: Value) -> Value {
    json!({"series": {"first": "AAAAAAAA", "number": 2, "games": 3, "scores": scores}})
}

fn rated_series_won() -> Value {
    let mut end = with(states::gomoku_won(), series(json!([1.5, 0.5])));
    end["series"]["ranks"] = json!([1, 2]);
    end["series"]["played"] = json!([{"room": "AAAAAAAA", "points": [0.5, 0.5]}, {"room": states::ROOM, "points": [1, 0]}]);
    for (seat, rating, change) in [(0, 1612, 14), (1, 1488, -12)] {
        let rated = json!({"rating": rating, "rating_change": change, "provisional": seat == 1});
        end["seats"][seat] = with(end["seats"][seat].take(), rated);
    }
    with(end, json!({"rated": true, "spectators": 2, "watchers": [{"player": "c", "name": "cy"}]}))
}

fn inviting() -> Value {
    let kept = json!({"player": "b", "name": "ben", "reserved": true, "invited": true, "connected": false});
    json!(*state(json!({
        "game": "sevens", "seats": [{"player": "p", "name": "aki", "rating": 1500}, kept, null, null],
        "expires_ms": in_minutes(10), "declined": [{"player": "c", "name": "cy"}],
    })))
}

fn of_days() -> Value {
    let mut room = json!({"clock": null, "days": 3, "deadline_ms": in_minutes(72 * 60), "turn": 1, "legal": []});
    room["seats"] =
        json!([states::person("aki"), {"player": "Bo", "name": "Bo", "connected": false}]);
    with(states::othello(), room)
}

/// Two moves back, with a new one since.
fn looking_back(theme: Theme) -> Tui {
    let now = states::gomoku();
    let mut tui = at(now.clone(), theme);
    press(&mut tui, ",,");
    let views = vec![states::swap2()["view"].take(); 9];
    let views =
        json!({"room": states::ROOM, "game": "gomoku", "moves": now["moves"], "views": views});
    tui.session.reply(Answer::Views(read(views)));
    let mut next = with(now, json!({"rev": 10, "ply": 9}));
    next["moves"].as_array_mut().unwrap().push("a1".into());
    tui.event(Event::State(Arc::new(read(next))));
    tui
}

#[test]
fn the_rooms() {
    let sevens = with(states::sevens(), series(json!([3, 0, 1.5, 1.5])));
    for (name, room) in [
        ("series_won", rated_series_won()),
        ("deals", sevens),
        ("inviting", inviting()),
        ("days", of_days()),
    ] {
        assert_snapshot!(name, frame(&at(room, Theme::plain()), SCREEN));
    }
    let in_japanese =
        speaking(Language::JAPANESE, || frame(&at(rated_series_won(), Theme::plain()), SCREEN));
    assert_snapshot!("series_won_ja", in_japanese);
    assert_snapshot!("looking_back", frame(&looking_back(Theme::plain()), SCREEN));
}

#[test]
fn the_rooms_fit() {
    everywhere(|size, theme| {
        let points = |points| t!("series.short_points", points = points);
        let in_sevens = vec![
            points(3.0),
            points(1.5),
            theme.symbol("¹ 10♣", "w 10C").into(),
            theme.symbol("³", "y").to_owned() + &t!("table.key.pass"),
        ];
        for (room, texts) in [
            (
                rated_series_won(),
                vec![
                    points(1.5),
                    points(0.5),
                    t!("series.end.you_win", score = "1.5-0.5"),
                    "1612 +14".into(),
                ],
            ),
            (with(states::sevens(), series(json!([3, 0, 1.5, 1.5]))), in_sevens),
            (of_days(), vec![t!("days.due_in", time = t!("time.days", count = 3))]),
        ] {
            let shown = frame(&at(room.clone(), theme), size);
            assert_shows_position(&shown, &read(room));
            assert_shows(&shown, texts);
            assert!(!shown.contains(&t!("seat.offline")), "{shown}");
        }
        let lapse = t!("invitation.lapses_in", time = t!("time.minutes", count = 10));
        let texts = [
            lapse,
            t!("seat.invited"),
            t!("event.declined", name = "cy"),
            t!("table.key.withdraw"),
        ];
        assert_shows(&frame(&at(inviting(), theme), size), texts);
        let texts = [t!("past.since", count = 1), t!("past.key.present"), t!("table.your_turn")];
        assert_shows(&frame(&looking_back(theme), size), texts);
    });
}

#[test]
fn no_key_or_click_moves_from_an_earlier_position_and_one_key_returns() {
    let mut tui = looking_back(Theme::plain());
    press(&mut tui, "\n g8\n");
    click(&mut tui, "┼");
    assert_eq!(tui.session.requests(), []);
    press(&mut tui, "\x1bg8\n");
    assert!(matches!(&tui.session.requests()[..], [Request::Move(play)] if play.ply == 9));
}

#[test]
fn tab_goes_to_the_next_game_of_days_but_never_away_from_ones_turn_or_a_clock() {
    let against_the_clock = with(states::othello(), json!({"turn": 1, "legal": []}));
    for (room, entries) in
        [(of_days(), 1), (with(of_days(), json!({"turn": 0})), 0), (against_the_clock, 0)]
    {
        let mut tui = at(room, Theme::plain());
        tui.event(Event::Listing(read(game_of_days("DDDDDDDD", "cy", 0, 9))));
        press(&mut tui, "\t");
        assert_eq!(tui.session.entries().len(), entries);
    }
}

#[test]
fn an_enter_that_was_meant_for_a_move_does_not_skip_the_result() {
    let mut tui = at(with(states::gomoku(), series(json!([0, 1]))), Theme::plain());
    let end =
        with(with(states::gomoku_won(), series(json!([1, 1]))), json!({"next_room": "CCCCCCCC"}));
    let now = Instant::now();
    tui.session.event(Event::State(Arc::new(read(end))));
    tui.app.show_notices(&mut tui.session.controller, now).unwrap();
    for (after, entries) in [(100, 0), (2000, 1)] {
        let at = now + std::time::Duration::from_millis(after);
        tui.app.handle(&Input::Key(KeyCode::Enter.into()), SCREEN, &mut tui.session.controller, at);
        assert_eq!(tui.session.entries().len(), entries);
    }
}

#[test]
fn history_keeps_a_series_together_across_other_games_and_pages() {
    let game = |room: &str, series: Value| {
        json!({"room": room, "game": "othello", "rules": {}, "seat": 1, "ply": 9, "series": series,
            "finished_ms": in_minutes(0), "seats": [{"name": "ben"}, {"name": "aki"}],
            "result": {"ranks": [2, 1], "reason": "timeout"}})
    };
    let of = |number, ranks: Value| json!({"first": "AAAAAAAA", "number": number, "games": 3, "scores": [0, number], "ranks": ranks});
    let mut tui = new_lobby(Theme::plain());
    for page in [
        json!({"games": [game("BBBBBBBB", of(2, json!([2, 1]))), game("CCCCCCCC", Value::Null)], "next": 1}),
        json!({"games": [game("AAAAAAAA", of(1, Value::Null))]}),
    ] {
        tui.session.answer(Answer::History(read(page)));
        tui.show_notices();
    }
    assert_snapshot!("history", frame(&tui, SCREEN));
}
