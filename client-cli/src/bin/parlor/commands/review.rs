//! `parlor review`: prints the mistakes of a finished game.

use anyhow::Result;

use super::{Args, with_login};
use crate::{
    line,
    text::{RoomName, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_name = "CODE", value_parser = parse::room, help = t!("usage.finished_room"))]
    pub(super) room: RoomName,
}

pub(super) async fn run(args: &Args, Flags { room }: &Flags) -> Result<()> {
    with_login(args, async |login, console| line::review(login, console, room.clone()).await).await
}
