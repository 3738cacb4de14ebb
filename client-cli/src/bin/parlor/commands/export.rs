//! `parlor export`: writes a finished game's record, all of a player's, or a tournament's file, to stdout.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use parlor_cli::Client;
use parlor_protocol::RoomCode;

use super::Args;
use crate::{
    profile::{Login, LoginSettings},
    session::{Feature, all_games},
    shell::console,
    text::{RoomName, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_name = "CODE", value_parser = parse::room, help = t!("usage.finished_room"))]
    #[arg(required_unless_present = "all", conflicts_with_all = ["all", "player", "game"])]
    pub(super) room: Option<RoomName>,
    #[arg(long, conflicts_with = "ply", help = t!("usage.export_all"))]
    all: bool,
    #[arg(long, value_name = "NAME", value_parser = parse::player, help = t!("usage.export_player"))]
    player: Option<String>,
    #[arg(long, value_name = "G", help = t!("usage.export_game"))]
    game: Option<String>,
    #[arg(long, value_name = "F", default_value = "json", help = t!("usage.format"))]
    format: String,
    #[arg(long, value_name = "N", help = t!("usage.ply"))]
    ply: Option<usize>,
}

pub(super) async fn run(args: &Args, flags: &Flags) -> Result<()> {
    let Flags { room: Some(room), format, ply, .. } = flags else { return all(args, flags).await };
    if let Some(code) = room.tournament() {
        return tournament(args, code, format).await;
    }
    let client = client(args).await?;
    let code = room.name.parse().map_err(|_| anyhow!(t!("replay.not_a_code", room = room.name)))?;
    Ok(io::stdout().write_all(&client.export(code, format, *ply).await?)?)
}

async fn all(args: &Args, Flags { player, game, format, .. }: &Flags) -> Result<()> {
    let client = client(args).await?;
    Feature::ExportAll.require(&client.welcome())?;
    let download = client.export_all(player.as_deref(), game.as_deref(), format).await?;
    if all_games::copy(download, &mut io::stdout()).await? == 0 {
        console::warn(&t!("export.none"));
    }
    Ok(())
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
