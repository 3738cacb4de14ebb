//! Seats that are kept by invitation.

use std::time::Duration;

use parlor_protocol::Status;

use super::{Action, Harness, TIMEOUTS, player, spec};

/// Player 0 has invited player 1, and has gone.
fn invitation(clock: Option<&str>) -> Harness {
    let spec = spec("gomoku", clock).owned_by(&player(0), Some(0)).unwrap();
    Harness::open(&spec.inviting([player(1)].into_iter()), [0; 32])
}

#[test]
fn both_seats_stay_until_it_lapses_and_no_longer() {
    let mut room = invitation(None);
    room.wait(TIMEOUTS.lapse_after - Duration::from_secs(1));
    assert_eq!(room.room.players().count(), 2);
    room.wait(Duration::from_secs(1));
    let state = room.state(None);
    assert_eq!((state.seats, state.status), (vec![None, None], Status::Finished));
}

#[test]
fn no_clock_starts_until_both_are_there() {
    let mut room = invitation(Some("5+3"));
    room.join(&player(1)).unwrap();
    assert!(room.state(None).seats[0].as_ref().unwrap().reserved);
    // Now it is the other who has gone.
    let mut room = room.restarted();
    room.wait(Duration::from_hours(3));
    room.join(&player(0)).unwrap();
    assert_eq!(room.room.status(), Status::Waiting);
    room.join(&player(1)).unwrap();
    assert_eq!(room.room.status(), Status::Playing);
}

#[test]
fn with_no_clock_it_starts_but_nobody_is_away_before_they_have_come_or_it_would_have_lapsed() {
    let can_claim =
        |room: &Harness| room.room.decide_action(room.now, &player(1), &Action::Claim).is_ok();
    let mut room = invitation(None);
    room.wait(Duration::from_hours(3));
    room.join(&player(1)).unwrap();
    assert_eq!((room.room.status(), room.state(None).deadline_ms), (Status::Playing, None));

    let mut came_and_went = room.restarted();
    came_and_went.ask(&player(0), &Action::Join(Default::default())).unwrap();
    came_and_went.wait(TIMEOUTS.away_after);
    assert!(can_claim(&came_and_went));

    room.wait(Duration::from_hours(21) - Duration::from_secs(1));
    assert!(!can_claim(&room));
    room.wait(Duration::from_secs(1));
    assert!(can_claim(&room));
}

#[test]
fn leaving_withdraws_an_invitation_but_does_not_decline_one() {
    let mut room = invitation(None);
    room.ask(&player(1), &Action::Leave).unwrap();
    assert!(room.room.is_invited(&player(1)));
    room.ask(&player(0), &Action::Leave).unwrap();
    assert_eq!((room.room.players().count(), room.room.settings.owner), (0, None));
}
