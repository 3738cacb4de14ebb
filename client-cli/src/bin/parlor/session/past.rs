//! An earlier position of the room's game, shown while the game goes on.

use std::sync::Arc;

use parlor_protocol::{State, Status, Views};

#[derive(Debug, Clone)]
pub(crate) struct Past {
    /// The game as a spectator saw it then.
    pub(crate) state: Arc<State>,
    /// How many moves the game had when the player stepped back from it.
    left_at: usize,
}

impl Past {
    /// The position after `ply` of the moves of `now`, if `views` follow those moves that far.
    pub(super) fn at(ply: usize, now: &State, views: &Views, last: Option<&Self>) -> Option<Self> {
        let moves = now.moves.get(..ply).filter(|moves| views.moves.starts_with(moves))?;
        let mut state = now.clone();
        (state.view, state.moves) = (views.views.get(ply)?.clone(), moves.to_vec());
        (state.status, state.result, state.clock) = (Status::Playing, None, None);
        (state.you, state.deadline_ms, state.series) = (None, None, None);
        (state.ply, state.turn) = (ply, now.movers.get(ply).copied());
        state.movers.truncate(ply);
        state.legal.clear();
        Some(Self { state: Arc::new(state), left_at: last.map_or(now.ply, |it| it.left_at) })
    }

    /// The moves that have come since the player stepped back.
    pub(crate) fn new_moves(&self, now: &State) -> usize {
        now.ply.saturating_sub(self.left_at)
    }

    /// Takes note of any takeback, and tells whether this position still lies before `now`.
    pub(super) fn follow(&mut self, now: &State) -> bool {
        self.left_at = self.left_at.min(now.ply);
        self.state.ply < now.ply && now.moves.starts_with(&self.state.moves)
    }
}
