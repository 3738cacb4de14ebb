//! When a search must stop.

use std::{ops::Range, time::Instant};

use tokio_util::sync::CancellationToken;

use super::SearchContext;

/// Reading the time costs as much as a node does.
const NODES_PER_TIME_CHECK: u64 = 256;

/// A number of nodes, or a deadline and a way to be stopped before it.
#[derive(Clone)]
pub(super) struct SearchLimit {
    visited: u64,
    max_nodes: u64,
    next_time_check: u64,
    time: Option<(Range<Instant>, CancellationToken)>,
    /// While this is set, nodes are counted but the search goes on.
    pub is_suspended: bool,
}

impl SearchLimit {
    pub const UNLIMITED: Self = Self::nodes(u64::MAX);

    /// A limit in nodes alone, which gives the same search on every machine.
    pub const fn nodes(max_nodes: u64) -> Self {
        Self { visited: 0, max_nodes, next_time_check: 0, time: None, is_suspended: false }
    }

    pub fn of(context: &SearchContext) -> Self {
        let time = Some((Instant::now()..context.deadline, context.stop.clone()));
        Self { time, ..Self::UNLIMITED }
    }

    /// For one of so many searches that are to share this limit, one after another.
    pub fn divided(&self, searches: u32) -> Self {
        let now = Instant::now();
        let time = self.time.as_ref().map(|(span, stop)| {
            (now..span.end.min(now + (span.end - span.start) / searches), stop.clone())
        });
        Self { time, ..Self::nodes(self.max_nodes / u64::from(searches)) }
    }

    pub fn visited(&self) -> u64 {
        self.visited
    }

    /// Whether another iteration, which takes as long as all before it, would be cut short.
    pub fn is_half_spent(&self) -> bool {
        self.visited > self.max_nodes / 2
            || self
                .time
                .as_ref()
                .is_some_and(|(span, _)| span.start.elapsed() > (span.end - span.start) / 2)
    }

    /// Counts a node. `None` from the moment that the search must stop.
    #[inline]
    pub fn count_node(&mut self) -> Option<()> {
        self.visited += 1;
        if self.visited >= self.next_time_check {
            self.check_time();
        }
        (self.visited <= self.max_nodes || self.is_suspended).then_some(())
    }

    /// Counts a node at which the search cannot stop.
    #[inline]
    pub fn count_leaf(&mut self) {
        self.visited += 1;
    }

    #[cold]
    fn check_time(&mut self) {
        self.next_time_check = self.visited + NODES_PER_TIME_CHECK;
        if let Some((span, stop)) = &self.time
            && (Instant::now() >= span.end || stop.is_cancelled())
        {
            self.max_nodes = 0;
        }
    }
}
