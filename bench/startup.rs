//! How long the server takes to migrate 10,000 live games from format 1 and to start with them, with
//! and without 1,000,000 finished ones, and then to give a page of history. It needs about 3 GB of
//! temporary space: `cargo bench --bench startup`.

mod server;

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, params};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite;

use self::server::Server;

const LIVE: u32 = 10_000;
const FINISHED: u32 = 1_000_000;
/// Half a game of othello.
const PLIES: u64 = 30;
const RUNS: usize = 5;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let data = folder.path().join("parlor.db");
    let room = play_samples(&data)?;

    copy_live_game(&as_format_1(&data)?, &room)?;
    time_migration(&data, "the live games")?;
    let without = median_start(&data)?;
    let (player, token) = new_player(&data)?;
    let old = as_format_1(&data)?;
    copy_finished_game(&old)?;
    give_history(&old, &player)?;
    drop(old);
    time_migration(&data, "all games")?;
    let with = median_start(&data)?;

    println!("{LIVE} live games:                     {} ms", without.as_millis());
    println!(
        "and {FINISHED} finished ({} MB): {} ms",
        data.metadata()?.len() / 1_000_000,
        with.as_millis()
    );
    println!("ratio: {:.2}", with.div_duration_f64(without));
    time_history(&data, &token)
}

/// Format 2 only adds to format 1, so taking that away gives a file as release 0.1 leaves it.
fn as_format_1(data: &Path) -> Result<Connection> {
    let database = Connection::open(data)?;
    database.execute_batch(include_str!("../tests/server/data_file/format-1.sql"))?;
    Ok(database)
}

fn time_migration(data: &Path, what: &str) -> Result<()> {
    let (before, began) = (data.metadata()?.len(), Instant::now());
    let server = Server::start(data, &[])?;
    let took = began.elapsed();
    let (after, log) = (data.metadata()?.len(), data.with_extension("db-wal").metadata()?.len());
    let [before, after, log] = [before, after, log].map(|bytes| bytes / 1_000_000);
    // Only Linux says.
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id()));
    let peak = status.iter().flat_map(|it| it.lines()).find_map(|it| it.strip_prefix("VmHWM:"));
    println!(
        "migrating {what}: {took:.1?}, from {before} to {after} MB and a log of {log} MB, peak memory {}",
        peak.map_or("unknown", str::trim)
    );
    Ok(())
}

/// Their id and their token.
fn new_player(data: &Path) -> Result<(String, String)> {
    let mut welcome = Value::Null;
    Server::start(data, &[])?.converse(|message| {
        welcome = message.clone();
        None
    })?;
    let field = |name| welcome[name].as_str().map(str::to_owned).context("no welcome");
    Ok((field("player")?, field("token")?))
}

/// A hundredth of the games are one player's, spread over the whole file, and every page is read.
fn time_history(data: &Path, token: &str) -> Result<()> {
    let server = Server::start(data, &["--exempt", "127.0.0.1"])?;
    let (mut socket, _) = tungstenite::connect(format!("ws://{}/ws", server.address))?;
    let mut ask = |request: Value| -> Result<Value> {
        socket.send(request.to_string().into())?;
        loop {
            if let tungstenite::Message::Text(text) = socket.read()? {
                return Ok(text.parse()?);
            }
        }
    };
    ask(json!({"type": "hello", "protocol": 1, "token": token}))?;
    let (mut times, mut before) = (Vec::new(), Value::Null);
    while times.is_empty() || !before.is_null() {
        let began = Instant::now();
        let page = ask(json!({"type": "history", "before": before}))?;
        times.push(began.elapsed());
        ensure!(page["games"][19].is_object(), "not a full page: {page}");
        before = page["next"].clone();
    }
    times.sort();
    let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!("{} pages of history: median {median:.2?}, 99th percentile {slow:.2?}", times.len());
    Ok(())
}

fn give_history(database: &Connection, player: &str) -> Result<()> {
    database.execute(
        "UPDATE archive SET events = CAST(replace(CAST(events AS TEXT),
            (SELECT player FROM history WHERE game = 1), ?1) AS BLOB) WHERE id % 100 = 0",
        [player],
    )?;
    database.execute(
        "INSERT INTO history SELECT iif(id % 100 = 0, ?1, 'p' || (id % 9973)), id, 0 FROM archive WHERE id > 1",
        [player],
    )?;
    Ok(())
}

impl Server {
    /// Sends each request after the answer to the one before, until `next` gives no more.
    fn converse(&self, mut next: impl FnMut(&Value) -> Option<Option<Value>>) -> Result<()> {
        let (mut socket, _) = tungstenite::connect(format!("ws://{}/ws", self.address))?;
        socket.send(json!({"type": "hello", "protocol": 1}).to_string().into())?;
        loop {
            let tungstenite::Message::Text(text) = socket.read()? else { continue };
            let Some(request) = next(&serde_json::from_str(&text)?) else { return Ok(()) };
            if let Some(request) = request {
                socket.send(request.to_string().into())?;
            }
        }
    }
}

/// Leaves one game of othello resigned and one under way, and gives the code of the second.
fn play_samples(data: &Path) -> Result<String> {
    let server = Server::start(data, &[])?;
    let mut code = String::new();
    for resigns in [true, false] {
        server.converse(|message| {
            let (room, ply) = (&message["room"], message["ply"].as_u64());
            code = room.as_str().unwrap_or(&code).to_owned();
            Some(match (message["status"].as_str(), &message["legal"][0]) {
                _ if message["type"] == "welcome" => {
                    Some(json!({"type": "create", "game": "othello"}))
                }
                (Some("waiting"), _) => {
                    Some(json!({"type": "start", "room": room, "level": "easy"}))
                }
                (Some("finished"), _) => return None,
                (_, Value::Null) => None,
                (_, mv) if ply < Some(PLIES) => {
                    Some(json!({"type": "move", "room": room, "ply": ply, "move": mv}))
                }
                _ if resigns => Some(json!({"type": "resign", "room": room})),
                _ => return None,
            })
        })?;
    }
    Ok(code)
}

/// Each copy has its own player, and their rows are interleaved as concurrent play leaves them.
fn copy_live_game(database: &Connection, room: &str) -> Result<()> {
    database.execute(
        "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?2)
         INSERT INTO journal (room, rev, events)
         SELECT format('A%07d', n), rev, CAST(replace(CAST(events AS TEXT), ':\"p', ':\"p' || n) AS BLOB)
         FROM journal, copies WHERE room = ?1 ORDER BY rev, n",
        params![room, LIVE],
    )?;
    database.execute(
        "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?1)
         INSERT INTO players (id, name, seen_ms)
         SELECT 'p' || n || substr(id, 2), name || '-' || n, seen_ms FROM players, copies WHERE NOT is_kept",
        [LIVE],
    )?;
    Ok(())
}

fn copy_finished_game(database: &Connection) -> Result<()> {
    database.execute_batch("PRAGMA journal_mode = OFF")?;
    database.execute(
        "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?1),
              sample AS MATERIALIZED (SELECT * FROM archive LIMIT 1)
         INSERT INTO archive (room, rev, finished_ms, retention, events)
         SELECT format('F%07d', n), rev, finished_ms, retention, events FROM copies, sample",
        [FINISHED],
    )?;
    Ok(database.execute_batch("PRAGMA journal_mode = WAL")?)
}

/// From starting the process until it shows the last of the live games to a spectator.
fn median_start(data: &Path) -> Result<Duration> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let began = Instant::now();
        let (server, mut answer) = (Server::start(data, &[])?, Value::Null);
        server.converse(|message| {
            answer = message.clone();
            (message["type"] == "welcome")
                .then(|| Some(json!({"type": "watch", "room": format!("A{LIVE:07}")})))
        })?;
        times.push(began.elapsed());
        ensure!(
            answer["status"] == "playing" && answer["seats"][0]["name"] != "?",
            "not recovered: {answer}"
        );
    }
    times.sort();
    Ok(times[RUNS / 2])
}
