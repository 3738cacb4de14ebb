//! `parlor export`: writes a finished game's record, or a tournament's file, to stdout.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use parlor_cli::Client;
use parlor_protocol::RoomCode;

use super::Args;
use crate::{
    profile::{Login, LoginSettings},
    session::Feature,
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
    if let Some(code) = room.tournament() {
        return tournament(args, code, format).await;
    }
    let client = client(args).await?;
    let code = room.name.parse().map_err(|_| anyhow!(t!("replay.not_a_code", room = room.name)))?;
    Ok(io::stdout().write_all(&client.export(code, format, *ply).await?)?)
}

pub(super) async fn tournament(args: &Args, code: RoomCode, format: &str) -> Result<()> {
    let client = client(args).await?;
    Feature::Tournaments.require(&client.welcome())?;
    Ok(io::stdout().write_all(&client.export_tournament(code, format).await?)?)
}

async fn client(args: &Args) -> Result<Client> {
    // The record is all that goes to stdout, even with `--json`.
    let login = Login::open(&LoginSettings { frames: false, ..args.login_settings() }).await?;
    console::warn_all(login.save());
    // The export goes over HTTP.
    login.client.close().await;
    Ok(login.client)
}
