//! The client library and the `parlor` binary, against a real server over real sockets.

// Clippy exempts only the `#[test]` functions themselves, not the rig that they share.
#![allow(clippy::unwrap_used)]

mod access;
#[cfg(unix)]
mod club;
mod engines;
mod errors;
#[cfg(unix)]
mod full_screen;
#[cfg(unix)]
mod help;
mod identities;
mod later_server;
mod library;
mod load;
#[cfg(unix)]
mod no_shows;
mod past;
mod piped;
mod reconnects;
mod releases;
mod rig;
mod sevens;
mod table;
mod tls;
mod verify;
