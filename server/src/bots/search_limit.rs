//! When a search must stop.

use std::time::Instant;

/// Reading the time costs as much as a node does.
const NODES_PER_TIME_CHECK: u64 = 256;

/// A number of nodes, a deadline, or whichever comes first.
#[derive(Clone, Copy)]
pub(super) struct SearchLimit {
    visited: u64,
    max_nodes: u64,
    deadline: Option<Instant>,
}

impl SearchLimit {
    pub const UNLIMITED: Self = Self::nodes(u64::MAX);

    /// A limit in nodes alone, which gives the same search on every machine.
    pub const fn nodes(max_nodes: u64) -> Self {
        Self { visited: 0, max_nodes, deadline: None }
    }

    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// This share of what is left.
    pub fn fraction(self, share: f64) -> Self {
        let now = Instant::now();
        Self {
            visited: 0,
            max_nodes: (self.max_nodes.saturating_sub(self.visited) as f64 * share) as u64,
            deadline: self.deadline.map(|end| now + (end - now).mul_f64(share)),
        }
    }

    /// `None` with no deadline.
    pub fn seconds_left(self) -> Option<f64> {
        self.deadline.map(|end| (end - Instant::now()).as_secs_f64())
    }

    /// Counts a node. `None` from the moment that the search must stop.
    #[inline]
    pub fn count_node(&mut self) -> Option<()> {
        self.visited += 1;
        if self.visited.is_multiple_of(NODES_PER_TIME_CHECK) && self.seconds_left() == Some(0.0) {
            self.max_nodes = 0;
        }
        (self.visited <= self.max_nodes).then_some(())
    }
}
