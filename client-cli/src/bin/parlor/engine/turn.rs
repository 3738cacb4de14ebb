//! An engine's turn: its position, how long it may think, and how long it is waited for.

use std::{sync::Arc, time::Duration};

use parlor_protocol::State;

use super::EngineOptions;

const MOVE_TIME: Duration = Duration::from_secs(1);
const MIN_REPLY_TIMEOUT: Duration = Duration::from_secs(10);
/// Engines have been seen to answer ten times past their budget.
const TIMEOUT_IN_BUDGETS: u32 = 20;
/// A move's budget is the time left, divided by this.
const MOVES_AHEAD: u32 = 20;

pub(super) struct Turn {
    pub(super) state: Arc<State>,
    /// For this move.
    pub(super) budget: Duration,
    pub(super) clock: Option<Clock>,
}

/// The engine's side of the room's clock.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub(super) initial: Duration,
    pub(super) left: Duration,
}

impl Turn {
    pub(super) fn of(state: &Arc<State>, options: &EngineOptions) -> Self {
        let millis = Duration::from_millis;
        let clock = state.clock.as_ref().and_then(|clock| {
            let left = millis(*clock.left_ms.get(state.you?)?);
            let share = (left / MOVES_AHEAD).saturating_add(millis(clock.increment_ms));
            Some((Clock { initial: millis(clock.initial_ms), left }, share.min(left / 2)))
        });
        let (clock, share) = clock.unzip();
        Self {
            state: state.clone(),
            budget: options.move_time.into_iter().chain(share).min().unwrap_or(MOVE_TIME),
            clock,
        }
    }
}

/// How long an answer with this budget is waited for.
pub(super) fn reply_timeout(options: &EngineOptions, budget: Duration) -> Duration {
    options.hang_after.unwrap_or(budget.saturating_mul(TIMEOUT_IN_BUDGETS).max(MIN_REPLY_TIMEOUT))
}
