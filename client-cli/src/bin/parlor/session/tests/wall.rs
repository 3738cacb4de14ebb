//! Which games the wall shows.

use super::*;

const ROOMS: [&str; 4] = ["AAAAAAAA", "BBBBBBBB", "CCCCCCCC", "DDDDDDDD"];

fn lobby(rooms: &[&str]) -> Event {
    let playing = |room: &&str| listing(room, "othello", "playing", &[Some("a"), Some("b")]);
    Event::Lobby(read(json!({"online": 8, "rooms": Vec::from_iter(rooms.iter().map(playing))})))
}

fn board(room: &str, status: &str) -> Event {
    Event::State(state(json!({"room": room, "status": status, "you": null})))
}

/// `+A` for each preview and `-A` for each unfollow, by the code's first letter.
fn changes(harness: &mut Harness) -> String {
    let change = |effect| match effect {
        Effect::Request(_, Request::Preview(it), _) => format!("+{}", &it.room[..1]),
        Effect::Unfollow(room) => format!("-{}", &room.as_str()[..1]),
        _ => String::new(),
    };
    harness.controller.effects.drain(..).map(change).collect()
}

fn boards(harness: &Harness) -> String {
    let boards = harness.controller.model().wall.iter().flat_map(|wall| wall.boards());
    boards.map(|state| &state.room.as_str()[..1]).collect()
}

fn wall_of_two() -> Harness {
    let mut harness = Harness::new(welcome(false, &FEATURES), POLICY);
    harness.intent(Intent::OpenWall(2));
    harness.event(lobby(&ROOMS[..2]));
    assert_eq!(changes(&mut harness), "+A+B");
    ROOMS[..2].iter().for_each(|room| harness.event(board(room, "playing")));
    harness
}

#[test]
fn a_result_shows_for_a_while_and_then_until_another_game_takes_its_place() {
    let mut harness = wall_of_two();
    harness.event(board(ROOMS[0], "finished"));
    harness.event(lobby(&ROOMS[1..3]));
    assert_eq!(changes(&mut harness), "");
    harness.now = harness.controller.next_alarm().unwrap();
    harness.event(board(ROOMS[1], "finished"));
    assert_eq!(changes(&mut harness), "-A+C");
    harness.event(board(ROOMS[2], "playing"));

    harness.now = harness.controller.next_alarm().unwrap();
    harness.event(lobby(&ROOMS[2..3]));
    assert_eq!((boards(&harness), harness.controller.next_alarm()), ("CB".into(), None));
    harness.event(lobby(&ROOMS[2..]));
    assert_eq!(changes(&mut harness), "-B+D");
}

#[test]
fn only_the_boards_that_fit_are_followed_and_none_once_a_room_is_entered() {
    let mut harness = wall_of_two();
    harness.intent(Intent::OpenWall(1));
    harness.event(lobby(&ROOMS));
    assert_eq!(changes(&mut harness), "-B");
    harness.intent(Intent::Enter(Entry::Watch(ROOMS[0].into())));
    let effects = Vec::from(std::mem::take(&mut harness.controller.effects));
    assert!(matches!(effects[..], [Effect::Unfollow(_), Effect::Enter(_)]), "{effects:?}");
}

#[test]
fn a_room_that_is_refused_is_tried_again_only_after_a_pause() {
    let mut harness = wall_of_two();
    let refusal = Err(anyhow::anyhow!("busy"));
    harness.outcome(Outcome::Answered(Purpose::Preview(code()), refusal));
    assert_eq!((boards(&harness), changes(&mut harness)), ("A".into(), String::new()));
    harness.controller.advance(harness.controller.next_alarm().unwrap());
    assert_eq!(changes(&mut harness), "+B");
}
