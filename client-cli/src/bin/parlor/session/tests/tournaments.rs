//! Being led to a tournament's games, and back.

use parlor_protocol::{Status, Tournament};

use super::*;
use crate::session::TournamentIntent;

pub(crate) const CODE: &str = "TTTTTTTT";
const ROOM: &str = "RRRRRRRR";

/// A Swiss of othello in its second round. The player, aki, is fourth, and white on board 2.
pub(crate) fn tournament(entrants: usize, changes: Value) -> Arc<Tournament> {
    let first = ["さくら", "長い長い長い長い長い長い名前のたろう", "ben\u{1b}[2J", "aki"];
    let name = |at: usize| first.get(at).map_or(format!("Player {at}"), |&name| name.into());
    let standing = |at: usize| {
        let score = if at < 2 { 1.0 } else { 0.5 };
        json!({"rank": at + 1, "name": name(at), "points": score, "tiebreak": 999 - at, "discs": 32,
            "scores": [score, null], "player": if at == 3 { "p".into() } else { name(at) }})
    };
    let pairs = || (0..entrants / 2).map(|at| [name(2 * at), name(2 * at + 1)]);
    let played = pairs().map(|names| json!({"names": names, "ranks": [1, 2], "discs": [40, 24]}));
    let live =
        pairs().map(|names| json!({"room": (names[1] == "aki").then_some(ROOM), "names": names}));
    let mut fields = json!({
        "tournament": CODE, "name": "Club night", "game": "othello", "rules": {}, "clock": null,
        "format": "swiss", "status": "playing", "round": 2, "round_count": 5, "entrants": entrants,
        "rev": 1, "directors": [], "join_within_ms": 120_000, "tiebreak": "brightwell",
        "rounds": [Vec::from_iter(played), Vec::from_iter(live)], "log": [], "formats": [],
        "standings": Vec::from_iter((0..entrants).map(standing)),
    });
    fields.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Arc::new(read(fields))
}

fn game() -> Value {
    json!({"tournament": CODE, "name": "Club night", "round": 2, "board": 2, "join_within_ms": 120_000})
}

/// The round's start, as it reaches a player who need not follow the tournament.
fn call(engine: bool) -> Event {
    let mut room = listing(ROOM, "othello", "waiting", &[Some("ben"), None]);
    room["seats"][1] = json!({"player": "p", "name": "aki", "reserved": true, "engine": engine});
    room["tournament"] = game();
    Event::Listing(read(room))
}

fn the_game() -> [Entry; 1] {
    [Entry::Join { room: ROOM.into(), seat: None }]
}

#[test]
fn a_player_in_another_game_is_told_once_and_led_when_that_ends() {
    let mut harness = in_new_room(json!({"status": "playing"}));
    harness.event(call(false));
    harness.event(call(false));
    assert!(matches!(harness.notices()[..], [Notice::Elsewhere { is_urgent: true, .. }]));
    assert_eq!(harness.entries(), []);
    harness.event(Event::State(state(json!({"status": "finished", "rev": 2}))));
    assert_eq!(harness.entries(), the_game());
}

#[test]
fn an_engines_seat_is_left_to_it_and_a_script_is_not_led_astray() {
    for (engine, plays_any_tournament) in [(true, true), (false, false)] {
        let mut harness = signed_in(Policy { plays_any_tournament, ..POLICY });
        harness.event(call(engine));
        assert_eq!(harness.entries(), []);
    }
}

#[test]
fn the_result_shows_and_then_the_standings_which_do_not_lead_there_again() {
    let mut harness = Harness::new(welcome(false, &FEATURES), POLICY);
    harness.intent(Intent::Tournament(TournamentIntent::Open(CODE.parse().unwrap())));
    harness.event(Event::Tournament(tournament(4, json!({}))));
    assert_eq!(harness.entries(), the_game());
    harness.entered(state(json!({"room": ROOM, "status": "finished", "tournament": game()})), None);
    assert!(matches!(harness.notices()[..], [.., Notice::StandingsFollow]));

    let alarm = harness.controller.next_alarm().unwrap();
    harness.controller.advance(alarm);
    assert!(matches!(harness.notices()[..], [Notice::Left, Notice::TournamentShown(_)]));
    assert_eq!(harness.entries(), []);
}

#[test]
fn a_join_that_the_server_is_too_busy_for_is_tried_again() {
    let mut harness = signed_in(POLICY);
    harness.event(call(false));
    assert_eq!(harness.entries(), the_game());
    let busy = json!({"code": "unavailable", "message": "Busy.", "key": "busy", "retry_ms": 50});
    harness.outcome(Outcome::Entered(Err(parlor_cli::Error::Refused(read(busy)).into())));
    assert_eq!(harness.entries(), []);
    let alarm = harness.controller.next_alarm().unwrap();
    harness.controller.advance(alarm);
    assert_eq!(harness.entries(), the_game());
}

#[test]
fn one_who_left_the_waiting_room_is_led_back_when_the_game_begins() {
    let mut harness = signed_in(POLICY);
    harness.event(call(false));
    harness.entered(state(json!({"room": ROOM, "tournament": game()})), None);
    harness.intent(Intent::Leave);
    harness.requests();
    let Event::Listing(mut room) = call(false) else { unreachable!() };
    harness.event(Event::Listing(room.clone()));
    assert_eq!(harness.entries(), []);
    room.status = Status::Playing;
    harness.event(Event::Listing(room));
    assert_eq!(harness.entries(), the_game());
}

#[test]
fn its_wall_has_this_rounds_boards_and_none_of_the_lobbys() {
    let mut harness = Harness::new(welcome(false, &FEATURES), POLICY);
    harness.controller.show_tournament(tournament(4, json!({"standings": []})));
    harness.intent(Intent::OpenWall(4));
    harness.event(public("BBBBBBBB"));
    assert_eq!(harness.requests(), [Request::Preview(requests::in_room(ROOM))]);
}
