//! `parlor export`: writes a finished game's record to stdout.

use std::io::{self, Write};

use anyhow::{Result, anyhow};

use super::Args;
use crate::{
    profile::{Login, LoginSettings},
    shell::console,
    text::{RoomName, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_name = "CODE", value_parser = parse::room, help = t!("usage.finished_room"))]
    pub(super) room: RoomName,
    #[arg(long, value_name = "F", default_value = "json", help = t!("usage.format"))]
    format: String,
    #[arg(long, value_name = "N", help = t!("usage.ply"))]
    ply: Option<usize>,
}

pub(super) async fn run(args: &Args, Flags { room, format, ply }: &Flags) -> Result<()> {
    // The record is all that goes to stdout, even with `--json`.
    let login = Login::open(&LoginSettings { frames: false, ..args.login_settings() }).await?;
    console::warn_all(login.save());
    // The export goes over HTTP.
    login.client.close().await;
    let code = room.name.parse().map_err(|_| anyhow!(t!("replay.not_a_code", room = room.name)))?;
    Ok(io::stdout().write_all(&login.client.export(code, format, *ply).await?)?)
}
