//! What stands in for the admin socket on a system without Unix sockets.

use std::{io, path::Path};

use super::{AdminHandler, Answer, Order};

const UNAVAILABLE: &str = "admin commands need a Unix socket, and are not available on this system";

pub(crate) enum Socket {}

impl Socket {
    pub fn open(_: &Path) -> io::Result<Self> {
        Err(io::Error::other(UNAVAILABLE))
    }

    pub async fn serve(self, _: AdminHandler) {}
}

pub(crate) fn send(_: &Path, _: &Order) -> Answer {
    Err(UNAVAILABLE.to_owned())
}
