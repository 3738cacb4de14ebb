//! When a search must stop.

use std::time::Instant;

/// Reading the time costs as much as a node does.
const NODES_BETWEEN_LOOKS: u64 = 256;

/// A number of nodes, a deadline, or whichever comes first.
#[derive(Clone, Copy)]
pub(super) struct SearchLimit {
    spent: u64,
    most: u64,
    deadline: Option<Instant>,
}

impl SearchLimit {
    pub const UNLIMITED: Self = Self::nodes(u64::MAX);

    /// The same on every machine.
    pub const fn nodes(most: u64) -> Self {
        Self { spent: 0, most, deadline: None }
    }

    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// This share of what is left.
    pub fn part(self, share: f64) -> Self {
        let now = Instant::now();
        Self {
            spent: 0,
            most: (self.most.saturating_sub(self.spent) as f64 * share) as u64,
            deadline: self.deadline.map(|end| now + (end - now).mul_f64(share)),
        }
    }

    /// `None` with no deadline.
    pub fn seconds_left(self) -> Option<f64> {
        self.deadline.map(|end| (end - Instant::now()).as_secs_f64())
    }

    /// Counts a node. `None` from the moment that the search must stop.
    #[inline]
    pub fn spend(&mut self) -> Option<()> {
        self.spent += 1;
        if self.spent.is_multiple_of(NODES_BETWEEN_LOOKS) && self.seconds_left() == Some(0.0) {
            self.most = 0;
        }
        (self.spent <= self.most).then_some(())
    }
}
