//! `parlor watch`: spectates one room, one lively game after another, or many at once.

use crate::{
    session::{Entry, Start},
    text::{RoomName, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_parser = parse::room, help = t!("usage.room"))]
    pub(super) room: Option<RoomName>,
    #[arg(long, conflicts_with = "room", help = t!("usage.watch_all"))]
    all: bool,
}

impl Flags {
    pub(super) fn start(&self) -> Start {
        match &self.room {
            Some(room) if let Some(code) = room.tournament() => {
                Start::Tournament { code, enters: false }
            }
            Some(room) => Start::Room(Entry::Watch(room.name.clone())),
            None if self.all => Start::Wall,
            None => Start::AutoWatch,
        }
    }
}
