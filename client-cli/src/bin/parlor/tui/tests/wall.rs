//! The wall of live boards.

use serde_json::Value;

use super::{
    sizes::{assert_shows, everywhere},
    *,
};
use crate::{
    text::t,
    tui::table::tests::{
        states::{self, watched, with},
        terminals::odd_states,
    },
};

fn painted() -> Theme {
    Theme::from_variables(false, |_| String::new())
}

/// A wall in that window, with these games on offer.
fn wall(games: impl IntoIterator<Item = Value>, theme: Theme, size: Rect) -> Tui {
    let coded = |(game, letter): (Value, char)| {
        with(watched(game), json!({"room": letter.to_string().repeat(8)}))
    };
    let games: Vec<Value> =
        games.into_iter().zip("ABCDEFGHJKMNPQRSTVWXYZ".chars()).map(coded).collect();
    let listed =
        |game: &Value| listing(game["room"].as_str().unwrap(), "othello", "playing", &[None; 2]);
    let mut tui = new_lobby(theme);
    press(&mut tui, "g");
    tui.app.subscribe(size, &mut tui.session.controller);
    let rooms = Vec::from_iter(games.iter().map(listed));
    tui.session.event(Event::Lobby(read(json!({"online": 9, "rooms": rooms}))));
    games.into_iter().for_each(|game| tui.session.event(Event::State(Arc::new(read(game)))));
    tui.app.show_notices(&mut tui.session.controller, Instant::now()).unwrap();
    tui
}

fn games() -> impl Iterator<Item = Value> {
    let mut othello = states::othello();
    othello["clock"]["running"] = false.into();
    [othello, states::gomoku_won(), states::sevens(), states::gomoku()].into_iter().cycle()
}

#[test]
fn the_wall() {
    let large = Rect::new(0, 0, 130, 40);
    for (name, count, theme, size) in [
        ("six", 9, painted(), SCREEN),
        ("without_colour", 2, Theme::plain(), SCREEN),
        ("large", 4, Theme::plain(), large),
    ] {
        assert_snapshot!(name, frame(&wall(games().take(count), theme, size), size));
    }
}

#[test]
fn it_previews_as_many_as_fit_and_at_most_sixteen() {
    for (width, height, boards) in [(50, 24, 2), (80, 24, 6), (107, 46, 16), (300, 90, 16)] {
        let size = Rect::new(0, 0, width, height);
        let mut tui = wall(games(), painted(), size);
        assert_eq!(
            frame(&tui, size).split_whitespace().filter(|&word| word == "Bo").count(),
            boards,
            "{size}"
        );
        let is_preview = |request: &&Request| matches!(request, Request::Preview(_));
        assert_eq!(tui.session.requests().iter().filter(is_preview).count(), boards);
    }
}

#[test]
fn names_clocks_and_results_fit() {
    everywhere(|size, theme| {
        let texts = [
            vec!["aki".into(), "4:42".into(), "4:55".into()],
            vec![t!("headline.win", name = "aki")],
        ];
        for (game, texts) in games().zip(texts) {
            assert_shows(&frame(&wall([game], theme, size), size), texts);
        }
        assert_shows(&frame(&wall([], theme, size), size), [t!("watch.none")]);
    });
}

#[test]
fn somebody_at_several_boards_is_listed_once() {
    let mut tui = wall(games().take(2), Theme::plain(), SCREEN);
    press(&mut tui, "@");
    assert_eq!(frame(&tui, SCREEN).matches(" Bo ").count(), 1);
}

#[test]
fn no_odd_state_panics() {
    let states = odd_states();
    for (games, theme) in
        states.chunks(6).flat_map(|games| [(games, painted()), (games, Theme::plain())])
    {
        for size in [SCREEN, Rect::new(0, 0, 100, 38)] {
            let shown = frame(&wall(games.to_vec(), theme, size), size);
            assert!(shown.contains("q lobby"), "{shown}");
        }
    }
}
