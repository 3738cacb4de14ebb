//! A data file as the source of `parlor-server migrate`, which leaves it as it is.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use parlor_protocol::RoomCode;
use rusqlite::{Connection, params};

use super::{
    file::{self, OpenError},
    journal_scan::JournalScan,
    migration,
};
use crate::store::Summarize;

/// The data in today's format, with two temporary tables: `live (room, rev)` of the unfinished
/// rooms, oldest first, and `sound_rows (id)` of the journal's rows that belong to sound ones.
pub(crate) struct FileExport {
    pub connection: Connection,
    pub damaged: Vec<RoomCode>,
    /// Declared after the connection, so that these go after the file is closed.
    _copy: Option<TemporaryCopy>,
    _lock: File,
}

struct TemporaryCopy(PathBuf);

impl Drop for TemporaryCopy {
    fn drop(&mut self) {
        for suffix in ["", "-journal"] {
            let _ = fs::remove_file(file::with_suffix(&self.0, suffix));
        }
    }
}

impl FileExport {
    /// A file in an earlier format is migrated in a copy beside it.
    pub fn open(path: &Path, summarize: Summarize) -> Result<Self, OpenError> {
        let mut connection = file::inspect(path)?;
        let (lock, mut copy) = (file::lock(&path.canonicalize()?)?, None);
        if !migration::is_complete(&connection)? {
            let name = file::with_suffix(path, ".migrating");
            // What a killed run left behind.
            drop(TemporaryCopy(name.clone()));
            let copy = copy.insert(TemporaryCopy(name));
            file::back_up(path, &copy.0)?;
            connection = file::inspect(&copy.0)?;
            migration::run(&mut connection, summarize)?;
        }
        let scan = JournalScan::of(&connection)?;
        let transaction = connection.transaction()?;
        transaction.execute_batch(
            "CREATE TEMP TABLE live (room, rev); CREATE TEMP TABLE sound_rows (id)",
        )?;
        let sound = scan.sound.iter().map(|(journal, _)| (journal.room, journal.rev));
        for (room, rev) in sound.chain(scan.damaged.iter().map(|&room| (room, 1))) {
            let row = params![room.as_str(), rev.cast_signed()];
            transaction.prepare_cached("INSERT INTO live VALUES (?1, ?2)")?.execute(row)?;
        }
        for id in scan.sound.iter().flat_map(|(_, ids)| ids) {
            transaction.prepare_cached("INSERT INTO sound_rows VALUES (?1)")?.execute([id])?;
        }
        transaction.commit()?;
        Ok(Self { connection, damaged: Vec::from_iter(scan.damaged), _copy: copy, _lock: lock })
    }
}
