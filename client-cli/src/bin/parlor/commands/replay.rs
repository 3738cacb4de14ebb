//! `parlor replay`: steps through a finished game, or a file's.

use std::path::Path;

use parlor_protocol::RoomCode;

use crate::{
    session::{Source, Start},
    text::{RoomName, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_name = "CODE|FILE", value_parser = source, help = t!("usage.source"))]
    pub(super) source: Source,
    #[arg(long, help = t!("usage.file_game"))]
    game: Option<String>,
}

impl Flags {
    pub(super) fn start(&self) -> Start {
        Start::Replay(self.source.clone(), self.game.clone())
    }
}

/// Anything but a room's code counts as a path, so that a mistyped path is reported as one.
fn source(typed: &str) -> Result<Source, String> {
    let is_code = |room: &RoomName| room.server.is_some() || room.name.parse::<RoomCode>().is_ok();
    let room = parse::room(typed).ok().filter(|room| is_code(room) && !Path::new(typed).exists());
    Ok(room.map_or_else(|| Source::File(typed.into()), Source::Room))
}
