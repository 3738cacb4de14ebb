//! Japanese sevens, where a seat has its place before the game is over.

use rand::SeedableRng;

use super::*;

/// A game in which one seat has just gone out first, and that seat.
fn with_a_winner() -> (Harness, SeatId, StdRng) {
    let rules = Rules::from([("variant".to_owned(), "japanese".into())]);
    let spec = RoomSpec::new("sevens", &rules, None).unwrap();
    let attempt = |seed| {
        let mut harness = Harness::open(&spec, [seed; 32]).fill();
        while !harness.room.has_placed_player() {
            let first = harness.room.position.legal().remove(0);
            harness.play(&first).unwrap();
        }
        let last = harness.room.plies.last()?;
        let seat = (&*last.mv != "pass").then_some(last.seat)?;
        Some((harness, seat, StdRng::seed_from_u64(0)))
    };
    (0..=u8::MAX).find_map(attempt).unwrap()
}

fn play_out(harness: &mut Harness, rng: &mut StdRng) -> Vec<usize> {
    while harness.room.result.is_none() {
        harness.play_random(rng);
    }
    harness.state(None).result.unwrap().ranks
}

fn has_resigned(harness: &Harness, seat: SeatId) -> bool {
    harness.state(None).seats[seat.index()].as_ref().unwrap().resigned
}

#[test]
fn whoever_goes_out_first_and_then_resigns_is_first() {
    let (mut harness, winner, mut rng) = with_a_winner();
    let before = harness.state(None);
    harness.ask(&player(winner.index()), &Action::Resign).unwrap();
    assert_eq!(harness.state(None), before);
    assert_eq!(play_out(&mut harness, &mut rng)[winner.index()], 1);
}

#[test]
fn a_live_journal_that_holds_such_a_resignation_loses_no_place() {
    let (mut harness, winner, mut rng) = with_a_winner();
    harness.commit(vec![Event::Resigned { seat: winner }]);
    let mut harness = harness.restarted();
    assert!(harness.room.is_placed(winner));
    assert_eq!(play_out(&mut harness, &mut rng)[winner.index()], 1);
    assert!(!has_resigned(&harness, winner));
}

#[test]
fn a_stored_result_that_counted_such_a_resignation_still_says_why() {
    let (mut harness, winner, mut rng) = with_a_winner();
    harness.commit(vec![Event::Resigned { seat: winner }]);
    // Release 0.1 ranked by every resignation, and archived the journal as it was.
    harness.room.resigned.push(winner);
    while harness.room.result.is_none() {
        let mv = harness.room.position.legal().choose(&mut rng).unwrap().clone();
        harness.append(harness.room.play_for_bot(harness.now, &mv).unwrap());
    }
    let archived = harness.restarted();
    assert_eq!(archived.state(None).result.unwrap().ranks[winner.index()], 4);
    assert!(has_resigned(&archived, winner));
}

#[test]
fn a_seat_that_resigned_is_last_however_well_its_bot_plays() {
    let (played, winner, mut rng) = with_a_winner();
    let spec = RoomSpec::new("sevens", &played.room.settings.rules, None).unwrap();
    let mut harness = Harness::open(&spec, [0; 32]);
    harness.commit(crate::room::occupant::seat_events(&played.room.seats).unwrap());
    harness.commit(vec![Event::Started { setup: played.room.setup.clone().unwrap() }]);
    harness.ask(&player(winner.index()), &Action::Resign).unwrap();
    harness.commit(played.room.plies.iter().map(|ply| ply.event()).collect());
    assert!(!harness.room.is_placed(winner));
    assert_eq!(play_out(&mut harness, &mut rng)[winner.index()], 4);
    assert!(has_resigned(&harness, winner));
}

#[test]
fn a_place_is_kept_when_everybody_leaves() {
    let (harness, winner, mut rng) = with_a_winner();
    let mut harness = harness.restarted();
    harness.wait(2 * TIMEOUTS.abandon_after);
    for (seat, shown) in harness.state(None).seats.into_iter().flatten().enumerate() {
        let is_winner = seat == winner.index();
        assert_eq!([shown.placed, !shown.away, !shown.stand_in], [is_winner; 3]);
    }
    assert_eq!(play_out(&mut harness, &mut rng)[winner.index()], 1);
}
