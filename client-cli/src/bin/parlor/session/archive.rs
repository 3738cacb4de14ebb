//! Fetching finished games from the server, and moving their records to and from files.

use std::{
    fs::File,
    io::{Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow, bail};
use parlor_cli::{Answer, Client};
use parlor_protocol::{History, Import, Replay, Request, RoomCode};

use super::requests;
use crate::text::{RoomName, history, locale, t};

/// Far above any server's limit. It keeps a wrong path from filling the memory.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Clone)]
pub(crate) enum Source {
    Room(RoomName),
    File(PathBuf),
}

/// What a `Source` turns out to hold.
pub(crate) enum Opened {
    /// With why each of the file's other games was skipped.
    One(Arc<Replay>, Vec<String>),
    Many(Import),
}

pub(crate) async fn open(client: &Client, source: &Source, game: Option<&str>) -> Result<Opened> {
    let path = match source {
        Source::Room(room) => {
            return Ok(Opened::One(replay(client, &room.name).await?, Vec::new()));
        }
        Source::File(path) => path,
    };
    let import = client.import(read(path)?, game).await?;
    match (&import.games[..], &import.skipped[..]) {
        ([only], skipped) => Ok(Opened::One(
            replay(client, only.room.as_str()).await?,
            skipped.iter().map(history::skip_reason).collect(),
        )),
        ([], [only]) => bail!(locale::said(&only.text)),
        _ => Ok(Opened::Many(import)),
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)))
        .map_err(|cause| anyhow!(t!("import.unreadable", file = path.display(), cause = cause)))?;
    Ok(bytes)
}

pub(crate) async fn replay(client: &Client, room: &str) -> Result<Arc<Replay>> {
    match client.request(Request::Replay(requests::in_room(room))).await? {
        Answer::Replay(replay) if replay.views.len() == replay.end.moves.len() + 1 => Ok(replay),
        _ => bail!(t!("error.no_answer")),
    }
}

/// The page of that number, from 1. One past the last is empty.
pub(crate) async fn history(
    client: &Client,
    account: Option<&str>,
    page: usize,
) -> Result<History> {
    let mut before = None;
    for number in 1.. {
        let Answer::History(history) = client.request(requests::history(account, before)).await?
        else {
            bail!(t!("error.no_answer"));
        };
        before = history.next;
        match before {
            _ if number == page => return Ok(history),
            Some(_) => {}
            None => break,
        }
    }
    Ok(History::builder().games(Vec::new()).build())
}

/// Writes a record into the current folder, never over another file, and returns its name.
pub(crate) async fn save(
    client: &Client,
    room: RoomCode,
    format: &str,
    ply: usize,
) -> Result<String> {
    let record = client.export(room, format, Some(ply)).await?;
    // The server names the format, and must not be able to name a path.
    let extension = format.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let file = if extension == "svg" {
        format!("{room}-{ply}.svg")
    } else {
        format!("{room}.{extension}")
    };
    (File::create_new(&file).and_then(|mut file| file.write_all(&record)))
        .map_err(|cause| anyhow!(t!("match.unwritable", file = file, cause = cause)))?;
    Ok(file)
}
