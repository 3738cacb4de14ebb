//! A replay that is open: the position that it shows, and its review.

use std::sync::Arc;

use parlor_protocol::{Clock, Mistake, PlayerId, Replay, Review, State, Status};

use super::NewGame;
use crate::{
    room_state::{choosers, next_mover, seat_of},
    text::SeatChoice,
};

pub(crate) struct Playback {
    pub(crate) replay: Arc<Replay>,
    pub(crate) ply: usize,
    /// The game as a spectator saw it after `ply` moves, but with the hands open.
    pub(crate) state: Arc<State>,
    /// What its import left out or guessed.
    pub(crate) warnings: Vec<String>,
    /// As far as it has come.
    pub(crate) review: Option<Review>,
    pub(super) review_request: Option<ReviewRequest>,
}

/// A review that has been asked for, and has not finished.
#[derive(Clone, Copy, Default)]
pub(super) struct ReviewRequest {
    pub(super) is_accepted: bool,
    /// The latest report since the request covers every position.
    pub(super) is_complete: bool,
}

impl Playback {
    pub(super) fn new(replay: Arc<Replay>, warnings: Vec<String>) -> Self {
        Self {
            state: state_at(&replay, 0),
            replay,
            ply: 0,
            warnings,
            review: None,
            review_request: None,
        }
    }

    pub(super) fn go_to(&mut self, ply: usize) {
        self.ply = ply.min(self.replay.end.moves.len());
        self.state = state_at(&self.replay, self.ply);
    }

    /// Two seats and nothing hidden, so that it can be reviewed and played on.
    pub(crate) fn is_board_game(&self) -> bool {
        self.replay.end.seats.len() == 2
    }

    pub(crate) fn is_reviewing(&self) -> bool {
        self.review_request.is_some()
    }

    pub(crate) fn mistakes(&self) -> &[Mistake] {
        self.review.as_ref().map_or(&[], |review| &review.mistakes)
    }

    /// A game against a bot from this position, for the side to move. At one of the player's own
    /// mistakes it starts just before that, so that they can do better.
    pub(super) fn game_from_here(&self, player: &PlayerId) -> NewGame {
        let end = &self.replay.end;
        let is_own =
            |ply| seat_of(player, end).is_some_and(|own| end.movers.get(ply) == Some(&own));
        let mut mistakes = self.mistakes().iter().map(|mistake| mistake.ply);
        let ply = mistakes.find(|&ply| is_own(ply) && ply + 1 == self.ply).unwrap_or(self.ply);
        let seat = choosers(end, ply).next().or_else(|| next_mover(end));
        NewGame {
            setup: end.setup.clone(),
            moves: Some(end.moves.iter().take(ply).map(ToString::to_string).collect()),
            seat: seat.map(SeatChoice::Number),
            level: end.seats.iter().flatten().find_map(|seat| seat.bot),
            ..NewGame::of(&end.game, end.rules.clone())
        }
    }
}

fn state_at(replay: &Replay, ply: usize) -> Arc<State> {
    let mut state = replay.end.clone();
    if ply < state.moves.len() {
        (state.status, state.result) = (Status::Playing, None);
        state.clock = clock_at(&replay.end, ply);
        state.turn = state.movers.get(ply).copied();
        state.series = None;
        state.moves.truncate(ply);
        state.movers.truncate(ply);
        state.ply = ply;
    }
    // An imported game may name its clock and have no times.
    state.clock.take_if(|_| state.times_ms.is_empty());
    for seat in state.seats.iter_mut().flatten() {
        seat.connected = None;
        seat.rating_change = seat.rating_change.filter(|_| state.result.is_some());
        seat.resigned &= state.result.is_some();
    }
    state.view = replay.views.get(ply).unwrap_or(&replay.end.view).clone();
    Arc::new(state)
}

/// The clock after so many moves. One that nobody chose has no time, and earned no increment.
fn clock_at(end: &State, ply: usize) -> Option<Clock> {
    let mut clock = end.clock.clone()?;
    clock.left_ms.fill(clock.initial_ms);
    for (&seat, spent) in end.movers.iter().zip(&end.times_ms).take(ply) {
        if let (Some(left), Some(spent)) = (clock.left_ms.get_mut(seat), spent) {
            *left = left.saturating_sub(*spent).saturating_add(clock.increment_ms);
        }
    }
    Some(clock)
}
