//! `parlor join`: takes a seat, or returns to one. A tournament's link enters that.

use crate::{
    session::{Entry, Start},
    text::{RoomName, SeatChoice, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_parser = parse::room, help = t!("usage.room"))]
    pub(super) room: RoomName,
    #[arg(long, value_parser = parse::seat, help = t!("usage.seat"))]
    seat: Option<SeatChoice>,
}

impl Flags {
    pub(super) fn start(&self) -> Start {
        match self.room.tournament() {
            Some(code) => Start::Tournament { code, enters: true },
            None => Start::Room(Entry::Join { room: self.room.name.clone(), seat: self.seat }),
        }
    }
}
