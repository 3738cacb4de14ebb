//! Who is owed the answer to a request that a relay has sent.

use std::sync::Arc;

use parlor_protocol::{Error, State};
use tokio::sync::oneshot;

use crate::pubsub::Caller;

pub(super) enum Asker {
    Connection(Arc<Caller>, oneshot::Sender<Result<(), Error>>),
    Hint(oneshot::Sender<Result<State, Error>>),
    Close(oneshot::Sender<Result<bool, Error>>),
    /// The relay itself, for a follower on a new link.
    Relay(Arc<Caller>),
    /// One who has been refused for want of an answer, which may still come.
    Late(Option<Arc<Caller>>),
}

impl Asker {
    pub fn caller(&self) -> Option<&Arc<Caller>> {
        match self {
            Self::Connection(caller, _) | Self::Relay(caller) => Some(caller),
            Self::Late(caller) => caller.as_ref(),
            Self::Hint(_) | Self::Close(_) => None,
        }
    }

    pub fn is_waiting(&self) -> bool {
        !matches!(self, Self::Relay(_) | Self::Late(_))
    }

    pub fn refuse(&mut self, why: &Error) {
        let late = Self::Late(self.caller().cloned());
        match std::mem::replace(self, late) {
            Self::Connection(_, reply) => drop(reply.send(Err(why.clone()))),
            Self::Hint(reply) => drop(reply.send(Err(why.clone()))),
            Self::Close(reply) => drop(reply.send(Err(why.clone()))),
            not_waiting => *self = not_waiting,
        }
    }
}
