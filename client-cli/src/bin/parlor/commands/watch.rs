//! `parlor watch`: spectates one room, or one lively game after another.

use crate::{
    session::{Entry, Start},
    text::{RoomName, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_parser = parse::room, help = t!("usage.room"))]
    pub(super) room: Option<RoomName>,
}

impl Flags {
    pub(super) fn start(&self) -> Start {
        self.room.clone().map_or(Start::AutoWatch, |room| Start::Room(Entry::Watch(room.name)))
    }
}
