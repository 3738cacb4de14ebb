//! The app with no server and no terminal: input goes in, and errands and frames come out.

use std::{collections::BTreeSet, sync::Arc, time::Instant};

use crossterm::event::{
    Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent,
    MouseEventKind,
};
use insta::assert_snapshot;
use parlor_cli::Event;
use parlor_protocol::{State, Welcome};
use ratatui::{Terminal, backend::TestBackend, layout::Rect};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{
    app::App,
    errand::{Door, Errand, Report},
    theme::Theme,
};
use crate::text::locale::{Language, speaking};

const SCREEN: Rect = Rect::new(0, 0, 80, 24);

fn read<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn listing(room: &str, game: &str, status: &str, names: &[Option<&str>]) -> Value {
    let seats: Vec<_> = names.iter().map(|name| name.map(|name| json!({"name": name}))).collect();
    json!({"room": room, "game": game, "rules": {}, "status": status, "seats": seats, "spectators": 0})
}

fn public(liveliest: &str) -> Event {
    let mut table = listing("AAAAAAAA", "sevens", "waiting", &[Some("ben"), None, None, None]);
    table["table"] = "Mars".into();
    let names = [Some("さくら"), Some("長い長い名前のたろう")];
    let mut game = listing("BBBBBBBB", "gomoku", "playing", &names);
    game["rules"] = json!({"variant": "renju"});
    game["spectators"] = 12.into();
    Event::Lobby(read(json!({"online": 16, "rooms": [table, game], "liveliest": liveliest})))
}

fn welcome(account: bool, features: &[&str]) -> Welcome {
    read(json!({"protocol": 1, "features": features, "player": "p", "name": "aki", "token": "t",
        "rooms": [], "account": account}))
}

fn lobby(theme: Theme) -> App {
    lobby_after(welcome(false, &["chat"]), theme)
}

fn lobby_after(welcome: Welcome, theme: Theme) -> App {
    let mut app = App::new(welcome, "192.168.1.20".parse().unwrap(), theme);
    let game = |name, seats, rules| {
        json!({"game": name, "seats": seats, "board_game": seats == 2, "rules": rules,
            "levels": ["easy", "normal", "hard"], "default_level": "normal"})
    };
    let of_sevens = json!([
        {"name": "variant", "choices": ["simple", "japanese", "western"], "default": "simple"},
        {"name": "joker", "choices": [false, true], "default": false, "requires": {"variant": "japanese"}},
    ]);
    let games = json!([game("sevens", 4, of_sevens), game("othello", 2, json!([]))]);
    app.learn(Report::Games(read(games)), Instant::now());
    app.hear(public("BBBBBBBB"), Instant::now());
    app
}

fn with_own_game(mut app: App) -> App {
    let own = listing("K7Q2M9XD", "othello", "playing", &[Some("aki"), Some("Bot")]);
    app.learn(Report::Mine(vec![read(own)]), Instant::now());
    app
}

/// A waiting room, but for `changes`.
fn state(changes: Value) -> Arc<State> {
    let mut state = json!({
        "room": "BBBBBBBB", "rev": 1, "game": "shogi", "rules": {}, "private": false,
        "status": "waiting", "seats": [{"name": "aki"}, null], "owner": 0, "you": 0, "ply": 0,
        "moves": [], "legal": [], "view": {}, "spectators": 0,
    });
    state.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Arc::new(read(state))
}

fn in_room(host: Arc<State>, guest: Option<Arc<State>>) -> App {
    let mut app = lobby(Theme::plain());
    app.learn(Report::Entered { host, guest }, Instant::now());
    errands(&mut app);
    app
}

fn press(app: &mut App, keys: &str) {
    for key in keys.chars() {
        let code = if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
        app.handle(&Input::Key(code.into()), SCREEN);
    }
}

fn click(app: &mut App, text: &str) {
    let shown = frame(app, SCREEN);
    let place =
        |(row, line): (usize, &str)| Some((row as u16, line.split_once(text)?.0.width() as u16));
    let (row, column) = shown.lines().enumerate().find_map(place).unwrap();
    let (kind, modifiers) = (MouseEventKind::Down(MouseButton::Left), KeyModifiers::NONE);
    app.handle(&Input::Mouse(MouseEvent { kind, column, row, modifiers }), SCREEN);
}

fn errands(app: &mut App) -> Vec<Errand> {
    std::iter::from_fn(|| app.take_errand()).collect()
}

fn frame(app: &App, size: Rect) -> String {
    let mut terminal = Terminal::new(TestBackend::new(size.width, size.height)).unwrap();
    let drawn = terminal.draw(|frame| app.draw(frame, Instant::now())).unwrap();
    let line = |y| {
        let mut line = String::new();
        while let Some(cell) = drawn.buffer.cell((line.width() as u16, y)) {
            line += cell.symbol();
        }
        line.trim_end().to_owned() + "\n"
    };
    (0..size.height).map(line).collect()
}

#[test]
fn the_lobby() {
    let mut app = with_own_game(lobby(Theme::plain()));
    assert_snapshot!("lobby", frame(&app, SCREEN));
    assert_snapshot!("lobby_ja", speaking(Language::Japanese, || frame(&app, SCREEN)));
    assert_snapshot!("too_small", frame(&app, Rect::new(0, 0, 40, 8)));
    press(&mut app, "j?");
    assert_snapshot!("help", frame(&app, SCREEN));
}

#[test]
fn the_lobby_in_ascii_without_a_connection() {
    let mut app = lobby(Theme::from_variables(true, |_| String::new()));
    app.hear(Event::Disconnected, Instant::now());
    press(&mut app, "jj\n");
    assert!(errands(&mut app).is_empty());
    assert_snapshot!("lobby_ascii_offline", frame(&app, SCREEN));
}

#[test]
fn the_form() {
    let mut app = lobby(Theme::plain());
    press(&mut app, "\nj");
    assert_snapshot!("form", frame(&app, SCREEN));
    assert_snapshot!("form_ja", speaking(Language::Japanese, || frame(&app, SCREEN)));
}

#[test]
fn the_waiting_room() {
    let mut app = in_room(state(json!({"game": "othello"})), None);
    let chat =
        json!({"room": "BBBBBBBB", "player": "p", "from": "ben", "text": "hi\x1b[2J", "at_ms": 1});
    app.hear(Event::Chat(read(chat)), Instant::now());
    assert_snapshot!("waiting", frame(&app, SCREEN));
    assert_eq!(app.next_tick(Instant::now()), None);
}

#[test]
fn the_bots_level_can_be_chosen_in_the_waiting_room() {
    let mut app = in_room(state(json!({})), None);
    errands(&mut app);
    press(&mut app, "lll");
    assert!(frame(&app, SCREEN).contains("l easy"));
    press(&mut app, "b");
    let [Errand::Ask(_, parlor_protocol::Request::Start(start))] = &errands(&mut app)[..] else {
        panic!()
    };
    assert_eq!(start.level, Some(parlor_protocol::Level::Easy));
}

#[test]
fn an_option_counts_only_while_the_one_that_it_requires_is_chosen() {
    for (variant, joker) in [("Japanese", true), ("western", false)] {
        let mut app = lobby(Theme::plain());
        for text in ["Sevens", "Japanese", "yes", variant, "Start the game"] {
            click(&mut app, text);
        }
        let [Errand::Enter(Door::Open(new))] = &errands(&mut app)[..] else { panic!("no room") };
        assert_eq!(new.rules.chosen()["joker"], joker);
    }
}

#[test]
fn a_random_seat_is_any_of_the_tables() {
    let mut seats = BTreeSet::new();
    for _ in 0..100 {
        let mut app = lobby(Theme::plain());
        for text in ["Sevens", "random", "Start the game"] {
            click(&mut app, text);
        }
        let [Errand::Enter(Door::Open(new))] = &errands(&mut app)[..] else { panic!("no room") };
        seats.insert(new.seat.map_or(0, |seat| seat.among(4).unwrap()));
    }
    assert_eq!(seats.len(), 4);
}

#[test]
fn only_an_account_is_offered_a_rated_game() {
    for account in [true, false] {
        let mut app = lobby_after(welcome(account, &[]), Theme::plain());
        for text in ["Sevens", "people", "5+3"] {
            click(&mut app, text);
        }
        assert_eq!(frame(&app, SCREEN).contains("only with an account"), !account);
        press(&mut app, "jjl\n");
        let [Errand::Enter(Door::Open(new))] = &errands(&mut app)[..] else { panic!("no room") };
        assert_eq!(new.rated, account);
    }
}

#[test]
fn chat_is_offered_only_where_the_server_has_it() {
    for status in ["waiting", "playing"] {
        for (features, has_chat) in [(&["chat"][..], true), (&[], false)] {
            let mut app = lobby_after(welcome(false, features), Theme::plain());
            let host = state(
                json!({"status": status, "you": null, "seats": [{"name": "a"}, {"name": "b"}]}),
            );
            app.learn(Report::Entered { host, guest: None }, Instant::now());
            errands(&mut app);
            let shown = frame(&app, SCREEN);
            assert_eq!(
                [shown.contains("Chat"), shown.contains("t chat")],
                [has_chat; 2],
                "{shown}"
            );
            press(&mut app, "tz\n");
            assert_eq!(matches!(errands(&mut app)[..], [Errand::Ask(..)]), has_chat);
        }
    }
}

#[test]
fn a_key_release_is_not_a_press() {
    let mut app = lobby(Theme::plain());
    let release = KeyEvent { kind: KeyEventKind::Release, ..KeyCode::Char('q').into() };
    app.handle(&Input::Key(release), SCREEN);
    assert!(errands(&mut app).is_empty());
    press(&mut app, "q");
    assert!(matches!(errands(&mut app)[..], [Errand::Quit]));
}

#[test]
fn the_bell_rings_once_a_turn_unless_it_is_off_or_the_screen_is_shared() {
    let turn = |turn, you| state(json!({"status": "playing", "turn": turn, "you": you}));
    for (bell, guest, rings) in [(true, None, 1), (false, None, 0), (true, Some(turn(1, 1)), 0)] {
        let mut app = in_room(turn(1, 0), guest);
        app.bell = bell;
        app.hear(Event::State(turn(0, 0)), Instant::now());
        app.hear(Event::State(turn(0, 0)), Instant::now());
        assert_eq!(errands(&mut app).iter().filter(|it| matches!(it, Errand::Ring)).count(), rings);
    }
}

#[test]
fn a_roaming_spectator_lingers_on_a_result_and_then_finds_another_game() {
    let (mut app, now) = (lobby(Theme::plain()), Instant::now());
    press(&mut app, "w");
    assert!(matches!(errands(&mut app)[..], [Errand::Enter(Door::Watch(_))]));
    let host = state(json!({"status": "finished", "you": null}));
    app.learn(Report::Entered { host, guest: None }, now);
    errands(&mut app);
    app.tick(now);
    assert!(errands(&mut app).is_empty());

    app.tick(app.next_tick(now).unwrap());
    app.hear(public("BBBBBBBB"), now);
    assert!(matches!(errands(&mut app)[..], [Errand::Browse { leaving: Some(_) }]));
    app.hear(public("CCCCCCCC"), now);
    let [Errand::Enter(Door::Watch(next))] = errands(&mut app)[..] else { panic!("it stayed") };
    assert_eq!(next.as_str(), "CCCCCCCC");
}
