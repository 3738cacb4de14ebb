//! From format 1 to today's.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::Stdio,
};

use rusqlite::{Connection, types::Value};
use tempfile::TempDir;

use super::{damage::check, execute};
use crate::{
    harness::{DATA, Process, Server, command, folder},
    releases::{FROZEN, replay},
};

pub fn release() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/releases/0.1"))
}

/// A folder with the data file that release 0.1 left.
pub fn released_file() -> TempDir {
    let folder = folder();
    fs::copy(release().join(DATA), folder.path().join(DATA)).unwrap();
    folder
}

fn rows(folder: &Path, select: &str) -> Vec<Vec<Value>> {
    let data = Connection::open(folder.join(DATA)).unwrap();
    let mut select = data.prepare(select).unwrap();
    let columns = select.column_count();
    let rows = select.query_map([], |row| (0..columns).map(|it| row.get(it)).collect());
    rows.unwrap().map(Result::unwrap).collect()
}

#[test]
fn what_was_finished_stays_as_it_is() {
    let all_of = |folder: &Path| {
        ["archive", "history", "ratings", "rating_changes"]
            .map(|table| rows(folder, &format!("SELECT * FROM {table}")))
    };
    let folder = released_file();
    let before = all_of(folder.path());
    let folder = Server::start_in(folder, FROZEN).kill();
    assert_eq!(rows(folder.path(), "PRAGMA user_version"), [[Value::Integer(2)]]);
    assert!(all_of(folder.path()) == before);
}

#[test]
fn a_migration_shows_its_progress_and_is_completed_after_any_kill() {
    let folder = released_file();
    execute(
        folder.path(),
        "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 20000)
         INSERT INTO archive (room, rev, finished_ms, retention, events)
         SELECT format('F%07d', n), rev, finished_ms, 0, events FROM copies, archive WHERE id = 25",
    );
    let mut shown = Vec::new();
    // As the schema changes, as the first batch begins, and then after a batch each time.
    for lines in [1, 2, 2, 2] {
        let mut start = command(folder.path(), FROZEN);
        let mut server =
            Process(start.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
        let log = BufReader::new(server.0.stderr.take().unwrap()).lines().map(Result::unwrap);
        let said = Vec::from_iter(log.take(lines));
        drop(server);
        let percent = |line: &String| line.split_once("percent=")?.1.parse::<u8>().ok();
        shown.extend(said.iter().filter_map(percent));
    }
    assert!(shown.is_sorted() && matches!(shown.last(), Some(10..100)), "{shown:?}");
    let (is_sound, report) = check(folder.path(), &[]);
    assert!(is_sound && report.starts_with("note: "), "{report}");

    let server = Server::start_in(folder, FROZEN);
    assert_eq!(check(server.folder.path(), &[]).1, "parlor.db is sound (rooms: 20052)\n");
    replay(&server, &release().join("data.jsonl"));
    assert!(!Server::start_in(server.kill(), FROZEN).log().contains("migrating"));
}

#[test]
fn a_game_that_was_damaged_before_stays_refused_and_stops_no_migration() {
    let folder = released_file();
    execute(folder.path(), "UPDATE archive SET events = x'7b' WHERE room = 'QC66ETTN'");
    let server = Server::start_in(folder, FROZEN);
    assert!(server.get("/api/games/QC66ETTN").1.contains("room.damaged"));
    assert_eq!(server.get("/api/games/TM33Z7HX").0, 200);
    assert!(check(server.folder.path(), &[]).1.starts_with("room QC66ETTN: "));
}
