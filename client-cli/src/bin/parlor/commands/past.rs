//! The commands for games that are over.

use std::{num::NonZeroUsize, path::PathBuf};

use crate::text::{locale::t, parse, parse::RoomName};

#[derive(clap::Subcommand)]
pub(crate) enum Past {
    #[command(about = t!("usage.history"))]
    History {
        #[arg(value_name = "NAME", help = t!("usage.history_of"))]
        account: Option<String>,

        #[arg(long, value_name = "N", default_value = "1", help = t!("usage.page"))]
        page: NonZeroUsize,
    },

    #[command(about = t!("usage.replay"))]
    Replay {
        #[arg(value_name = "CODE|FILE", value_parser = source, help = t!("usage.source"))]
        source: Source,

        #[arg(long, help = t!("usage.file_game"))]
        game: Option<String>,
    },

    #[command(about = t!("usage.review"))]
    Review {
        #[arg(value_name = "CODE", value_parser = parse::room, help = t!("usage.finished_room"))]
        room: RoomName,
    },

    #[command(about = t!("usage.export"))]
    Export {
        #[arg(value_name = "CODE", value_parser = parse::room, help = t!("usage.finished_room"))]
        room: RoomName,

        #[arg(long, value_name = "F", default_value = "json", help = t!("usage.format"))]
        format: String,

        #[arg(long, value_name = "N", help = t!("usage.ply"))]
        ply: Option<usize>,
    },
}

#[derive(Clone)]
pub(crate) enum Source {
    Room(RoomName),
    File(PathBuf),
}

impl Past {
    pub(crate) fn room(&self) -> Option<&RoomName> {
        match self {
            Self::Replay { source: Source::Room(room), .. }
            | Self::Review { room }
            | Self::Export { room, .. } => Some(room),
            _ => None,
        }
    }
}

/// Whatever is no code is taken for a file, so that a wrong path is called one.
fn source(typed: &str) -> Result<Source, String> {
    let is_code = |room: &RoomName| {
        room.server.is_some() || room.name.parse::<parlor_protocol::RoomCode>().is_ok()
    };
    let room =
        parse::room(typed).ok().filter(|room| is_code(room) && !PathBuf::from(typed).exists());
    Ok(room.map_or_else(|| Source::File(typed.into()), Source::Room))
}
