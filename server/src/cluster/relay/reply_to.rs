//! Where the response goes, for each request that a relay has sent.

use std::sync::Arc;

use parlor_protocol::{Error, State};
use tokio::sync::oneshot;

use crate::pubsub::Caller;

pub(super) enum ReplyTo {
    Connection(Arc<Caller>, oneshot::Sender<Result<(), Error>>),
    Hint(oneshot::Sender<Result<State, Error>>),
    Close(oneshot::Sender<Result<bool, Error>>),
    /// Nowhere: the relay itself asked, for a follower who is on a new link or has fallen behind.
    Relay(Arc<Caller>),
    /// Nowhere: the caller was refused when no response came in time. One may still come.
    AlreadyRefused(Option<Arc<Caller>>),
}

impl ReplyTo {
    pub fn caller(&self) -> Option<&Arc<Caller>> {
        match self {
            Self::Connection(caller, _) | Self::Relay(caller) => Some(caller),
            Self::AlreadyRefused(caller) => caller.as_ref(),
            Self::Hint(_) | Self::Close(_) => None,
        }
    }

    pub fn is_waiting(&self) -> bool {
        !matches!(self, Self::Relay(_) | Self::AlreadyRefused(_))
    }

    pub fn refuse(&mut self, why: &Error) {
        let refused = Self::AlreadyRefused(self.caller().cloned());
        match std::mem::replace(self, refused) {
            Self::Connection(_, reply) => drop(reply.send(Err(why.clone()))),
            Self::Hint(reply) => drop(reply.send(Err(why.clone()))),
            Self::Close(reply) => drop(reply.send(Err(why.clone()))),
            not_waiting => *self = not_waiting,
        }
    }
}
