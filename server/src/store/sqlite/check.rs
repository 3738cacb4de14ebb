//! Looking a data file through for damage, without changing it.

use std::{collections::HashMap, ops::ControlFlow, path::Path};

use rusqlite::{Connection, OptionalExtension};

use super::{
    archive, correspondence, corruption,
    file::{self, OpenError},
    history,
    journal_scan::JournalScan,
    migration, tournaments,
};
use crate::store::{
    Inspector,
    backfill::ArchiveRow,
    check::{BAD_CHECKSUM, BAD_LISTING, BAD_ROWS, BAD_SUMMARY},
    checksum,
};

pub(crate) fn check(path: &Path, inspector: &mut dyn Inspector) -> Result<(), OpenError> {
    let connection = file::inspect(path)?;
    // One snapshot, since a server may be writing.
    let snapshot = connection.unchecked_transaction()?;
    let format = migration::format(&snapshot)?;
    if format == 0 {
        return Err(OpenError::Empty);
    }
    let mut checksums_to = if format == 1 { 0 } else { i64::MAX };
    if format > 1 {
        let select = "SELECT done_to FROM backfills WHERE task = 'archive'";
        let done_to = snapshot.query_row(select, [], |row| row.get(0)).optional();
        checksums_to = unless_corrupt(done_to)?.flatten().unwrap_or(checksums_to);
    }
    if checksums_to < i64::MAX {
        inspector.lacks_checksums();
    }
    check_pages(&snapshot, inspector)?;
    check_journal(&snapshot, inspector)?;
    check_archive(&snapshot, checksums_to, inspector)?;
    if format > 1 {
        check_for_lost_games(&snapshot, inspector)?;
        check_correspondence(&snapshot, inspector)?;
        unless_corrupt(check_tournaments(&snapshot, inspector))?;
    }
    Ok(())
}

fn check_pages(connection: &Connection, inspector: &mut dyn Inspector) -> rusqlite::Result<()> {
    let names =
        "SELECT rootpage, type || ' ' || name || iif(name = tbl_name, '', ' of ' || tbl_name)
        FROM sqlite_schema";
    let names: HashMap<u32, String> = connection
        .prepare(names)?
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    let mut check = connection.prepare("PRAGMA integrity_check")?;
    for report in check.query_map([], |row| row.get::<_, String>(0))? {
        let Some(report) = unless_corrupt(report)? else {
            inspector.damaged(&"file", &"SQLite could not finish its integrity check");
            break;
        };
        for line in report.lines().filter(|line| *line != "ok" && !line.starts_with("***")) {
            // SQLite names a b-tree by its root page, as in "Tree 5 page 9: …".
            let tree = line.strip_prefix("Tree ").and_then(|rest| rest.split_once(' '));
            match tree.and_then(|(root, why)| Some((names.get(&root.parse().ok()?)?, why))) {
                Some((name, why)) => inspector.damaged(name, &why),
                None => inspector.damaged(&"file", &line),
            }
        }
    }
    Ok(())
}

fn check_journal(connection: &Connection, inspector: &mut dyn Inspector) -> rusqlite::Result<()> {
    let scan = JournalScan::of(connection)?;
    if scan.unsound_rows > 0 {
        let why = format!("rows that fail their checksums: {}", scan.unsound_rows);
        inspector.damaged(&"table journal", &why);
    }
    if scan.is_tally_lost {
        inspector.damaged(&"table journal_tally", &BAD_CHECKSUM);
    }
    let mut damaged = Vec::from_iter(scan.damaged);
    damaged.sort_unstable();
    damaged.iter().for_each(|room| inspector.damaged_room(room.as_str(), &BAD_ROWS));
    scan.sound.into_iter().for_each(|(journal, _)| inspector.journal(journal));
    Ok(())
}

fn check_archive(
    connection: &Connection,
    checksums_to: i64,
    inspector: &mut dyn Inspector,
) -> rusqlite::Result<()> {
    let mut outcome = Ok(());
    corruption::scan(connection, "archive", archive::COLUMNS, i64::MIN, |id, row| {
        match archive::read(row) {
            Some(game) => outcome = check_game(connection, &game, id <= checksums_to, inspector),
            None => inspector.damaged(&"table archive", &format_args!("row {id} cannot be read")),
        }
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    outcome
}

fn check_game(
    connection: &Connection,
    game: &ArchiveRow,
    has_checksums: bool,
    inspector: &mut dyn Inspector,
) -> rusqlite::Result<()> {
    if has_checksums {
        let select = "SELECT game_checksum FROM archive_meta WHERE game = ?1";
        let stored = connection.prepare_cached(select)?.query_row([game.id], |row| row.get(0));
        let summary = unless_corrupt(history::summary(connection, game.id))?.flatten();
        if unless_corrupt(stored.optional())?.flatten() != Some(game.checksum()) {
            // If the code itself is damaged, the summary still has the right one.
            let room = summary.map_or_else(|| game.room.clone(), |it| it.room.to_string());
            inspector.damaged_room(&room, &BAD_CHECKSUM);
            return Ok(());
        }
        if summary.is_none() {
            inspector.damaged_room(&game.room, &BAD_SUMMARY);
        }
    }
    match game.journal() {
        Some(journal) => inspector.journal(journal),
        None => inspector.damaged_room(&game.room, &"that is not a room's code"),
    }
    Ok(())
}

fn check_for_lost_games(
    connection: &Connection,
    inspector: &mut dyn Inspector,
) -> rusqlite::Result<()> {
    let mut has = connection.prepare("SELECT 1 FROM archive WHERE id = ?1")?;
    let metas = "(SELECT game AS id, room FROM archive_meta)";
    corruption::scan(connection, metas, "id, room", i64::MIN, |id, row| {
        if has.exists([id]) != Ok(true) {
            let room = row.get::<_, String>(1).unwrap_or_default();
            inspector.damaged_room(&room, &"its game is missing from the archive");
        }
        ControlFlow::Continue(())
    })
    .map(drop)
}

fn check_correspondence(
    connection: &Connection,
    inspector: &mut dyn Inspector,
) -> rusqlite::Result<()> {
    corruption::scan(connection, "correspondence", correspondence::COLUMNS, i64::MIN, |_, row| {
        let room = row.get::<_, String>(1).unwrap_or_default();
        let summary = row.get::<_, Vec<u8>>(5).unwrap_or_default();
        if row.get(6) != Ok(checksum::of_listing(&room, &summary)) {
            inspector.damaged_room(&room, &BAD_LISTING);
        }
        match corruption::code(row, 1).and_then(|code| correspondence::read(row, code)) {
            Some(journal) => inspector.journal(journal),
            None => inspector.damaged_room(&room, &BAD_CHECKSUM),
        }
        ControlFlow::Continue(())
    })?;
    let mut lost = connection.prepare(
        "SELECT DISTINCT room FROM correspondence_seats WHERE room NOT IN (SELECT room FROM correspondence)",
    )?;
    let lost: Option<Vec<String>> =
        unless_corrupt(lost.query_map([], |row| row.get(0))?.collect())?;
    for room in lost.into_iter().flatten() {
        inspector.damaged_room(&room, &"its game of days is missing");
    }
    Ok(())
}

fn check_tournaments(
    connection: &Connection,
    inspector: &mut dyn Inspector,
) -> rusqlite::Result<()> {
    for (code, summary, stored) in tournaments::summaries(connection, "ORDER BY code", [])? {
        if stored != checksum::of_listing(&code, &summary) {
            inspector.damaged_tournament(&code, &BAD_LISTING);
        }
        let Ok(parsed) = code.parse() else { continue };
        match tournaments::journal(connection, parsed, 0)?.unwrap_or(Err(BAD_ROWS)) {
            Ok(journal) => inspector.tournament(journal),
            Err(why) => inspector.damaged_tournament(&code, &why),
        }
    }
    Ok(())
}

/// `None` for a corrupt page, which the integrity check names.
fn unless_corrupt<T>(read: rusqlite::Result<T>) -> rusqlite::Result<Option<T>> {
    match read {
        Err(error) if corruption::is_corrupt(&error) => Ok(None),
        read => read.map(Some),
    }
}
