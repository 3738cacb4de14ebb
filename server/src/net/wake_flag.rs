//! Polling a few futures only after one of them has asked for it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
};

use futures::task::AtomicWaker;

/// A task is not told why it was woken. A connection is mostly woken to write, and would poll its
/// socket and its timers in vain each time.
pub(super) struct WakeFlag(Arc<Shared>, Waker);

struct Shared {
    is_set: AtomicBool,
    task: AtomicWaker,
}

impl Wake for Shared {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.is_set.store(true, Ordering::Release);
        self.task.wake();
    }
}

impl WakeFlag {
    pub fn new() -> Self {
        let shared = Arc::new(Shared { is_set: true.into(), task: AtomicWaker::new() });
        Self(Arc::clone(&shared), shared.into())
    }

    /// Has the next [`poll`](Self::poll) look again, as after a change in what it waits for.
    pub fn set(&self) {
        self.0.is_set.store(true, Ordering::Release);
    }

    /// Calls `poll`, unless that was pending last time and has not been woken since.
    pub fn poll<T>(&self, task: &Context, poll: impl FnOnce(&mut Context) -> Poll<T>) -> Poll<T> {
        self.0.task.register(task.waker());
        if !self.0.is_set.swap(false, Ordering::AcqRel) {
            return Poll::Pending;
        }
        let polled = poll(&mut Context::from_waker(&self.1));
        if polled.is_ready() {
            self.set();
        }
        polled
    }
}
