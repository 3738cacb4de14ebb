//! The one error that a host sees.

use std::fmt;

/// Why a server cannot start, in one line that names the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

impl StartError {
    pub(crate) fn new(line: impl fmt::Display) -> Self {
        Self(line.to_string())
    }

    pub(crate) fn needs_cluster() -> Self {
        Self::new("this build cannot use PostgreSQL or NATS; install it with `--features cluster`")
    }
}
