//! The admin socket's stub, for a system without Unix sockets.

use std::{io, path::Path};

use super::{AdminCommand, AdminReply};

const UNAVAILABLE: &str = "admin commands need a Unix socket, and are not available on this system";

pub(crate) enum Socket {}

impl Socket {
    pub fn open(_: &Path) -> io::Result<Self> {
        Err(io::Error::other(UNAVAILABLE))
    }

    pub async fn serve<F>(self, _: impl Fn(AdminCommand) -> F) {}
}

pub(crate) fn send(_: &Path, _: &AdminCommand) -> AdminReply {
    Err(UNAVAILABLE.to_owned())
}
