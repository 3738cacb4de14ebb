use std::time::Duration;

use parlor_protocol::{OfferKind, Reason};
use rand::SeedableRng;

use super::{Action, Harness, player, spec};
use crate::{games::SeatId, journal::StateMachine};

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn game(name: &str, clock: &str) -> Harness {
    Harness::open(&spec(name, Some(clock)), [0; 32]).fill()
}

fn left_ms(harness: &Harness) -> Vec<u64> {
    harness.state(None).clock.unwrap().left_ms
}

/// No game is that long, so each move is taken back.
fn think_1000_times(turn: Duration) -> Vec<u64> {
    let mut harness = game("gomoku", "1+0");
    for _ in 0..1000 {
        harness.wait(turn);
        harness.play("h8").unwrap();
        for seat in [0, 1] {
            harness.ask(&player(seat), &Action::Offer(OfferKind::Takeback)).unwrap();
        }
    }
    assert_eq!(left_ms(&harness), left_ms(&harness.restarted()));
    left_ms(&harness)
}

#[test]
fn a_thousand_turns_of_7_ms_cost_exactly_7_s() {
    assert_eq!(think_1000_times(ms(7)), [53_000, 60_000]);
}

#[test]
fn fractions_of_a_millisecond_add_up() {
    assert_eq!(think_1000_times(Duration::from_micros(400)), [59_600, 60_000]);
}

#[test]
fn a_move_earns_the_increment_and_a_takeback_returns_it() {
    let mut harness = game("othello", "1+2");
    harness.wait(ms(5000));
    assert_eq!(left_ms(&harness), [55_000, 60_000]);
    harness.play("f5").unwrap();
    harness.wait(ms(1000));
    assert_eq!(left_ms(&harness), [57_000, 59_000]);
    for seat in [0, 1] {
        harness.ask(&player(seat), &Action::Offer(OfferKind::Takeback)).unwrap();
    }
    assert_eq!(left_ms(&harness), [55_000, 59_000]);
}

#[test]
fn lag_is_forgiven_up_to_its_cap_and_never_earns_time() {
    for (round_trip, thought, left) in
        [(80, 1000, 59_080), (9000, 1000, 59_500), (300, 100, 60_000)]
    {
        let mut harness = game("othello", "1+0");
        harness.room.note_lag(&player(0), ms(round_trip));
        harness.wait(ms(thought));
        harness.play("f5").unwrap();
        assert_eq!(left_ms(&harness)[0], left);
    }
}

#[test]
fn the_flag_falls_at_zero_plus_the_lag_and_loses_a_board_game() {
    let mut harness = game("othello", "10s");
    harness.room.note_lag(&player(0), ms(100));
    harness.wait(ms(10_099));
    assert_eq!(harness.state(None).result, None);
    harness.wait(ms(1));
    let result = harness.state(None).result.unwrap();
    assert_eq!((result.ranks, result.reason), (vec![2, 1], Reason::Timeout));
    assert_eq!(left_ms(&harness), [0, 10_000]);
}

#[test]
fn in_a_card_game_a_bot_makes_only_the_move_that_timed_out() {
    let mut harness = game("sevens", "10s+3");
    harness.wait(ms(10_000));
    assert!(harness.state(Some(SeatId::FIRST)).legal.is_empty());
    assert_eq!(harness.play("pass").unwrap_err().text.key, "move.flagged");
    harness.play_random(&mut SeedableRng::seed_from_u64(0));
    (1..4).for_each(|_| harness.play("pass").unwrap());
    assert_eq!((harness.room.turn(), harness.room.bot_to_move()), (Some(SeatId::FIRST), None));
    assert_eq!(left_ms(&harness)[0], 3000);
}

#[test]
fn neither_a_pause_nor_downtime_is_charged() {
    let mut harness = game("othello", "1+0");
    harness.wait(ms(2000));
    harness.room.set_running(false, harness.now);
    harness.wait(Duration::from_hours(1));
    harness.room.set_running(true, harness.now);
    harness.wait(ms(1000));
    harness.play("f5").unwrap();
    assert_eq!(left_ms(&harness), [57_000, 60_000]);

    harness.now += Duration::from_hours(1);
    assert_eq!(left_ms(&harness.restarted()), [57_000, 60_000]);
}
