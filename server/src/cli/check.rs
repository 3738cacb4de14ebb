//! `parlor-server check`.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, bail};

use crate::{
    Config,
    config::Data,
    journal::StateMachine,
    room::Room,
    store::{Inspector, Journal, sqlite},
    time,
    tournament::Tournament,
};

/// Prints each fault as it is found.
#[derive(Default)]
struct CheckReport {
    sound_rooms: u64,
    faults: u64,
}

impl Inspector for CheckReport {
    fn journal(&mut self, journal: Journal) {
        match Room::replay(&journal, time::now()) {
            Ok(_) => self.sound_rooms += 1,
            Err(why) => self.damaged_room(journal.room.as_str(), &why),
        }
    }

    fn tournament(&mut self, journal: Journal) {
        if let Err(why) = Tournament::replay(&journal, time::now()) {
            self.damaged_tournament(journal.room.as_str(), &why);
        }
    }

    fn damaged(&mut self, what: &dyn Display, why: &dyn Display) {
        self.faults += 1;
        let _ = writeln!(io::stdout(), "{what}: {why}");
    }

    fn lacks_checksums(&mut self) {
        let note = "note: it is not migrated yet, so damage that still replays may go unnoticed";
        let _ = writeln!(io::stdout(), "{note}");
    }
}

pub(super) fn run(config: &Config, file: Option<&Path>) -> anyhow::Result<()> {
    let mut report = CheckReport::default();
    let name = match file.map_or_else(|| config.data(), |file| Ok(Data::File(file.into())))? {
        Data::File(path) => {
            let name = path.display().to_string();
            sqlite::check(&path, &mut report).with_context(|| format!("cannot check {name}"))?;
            name
        }
        Data::Postgres(url) => {
            check_database(&url, &mut report)?;
            "the database".to_owned()
        }
    };
    let CheckReport { sound_rooms, faults } = report;
    if faults > 0 {
        bail!("{name} is damaged (faults: {faults}, sound rooms: {sound_rooms})");
    }
    let _ = writeln!(io::stdout(), "{name} is sound (rooms: {sound_rooms})");
    Ok(())
}

#[cfg(feature = "cluster")]
fn check_database(url: &str, report: &mut CheckReport) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(crate::store::postgres::check(url, report)).context("cannot check PostgreSQL")
}

#[cfg(not(feature = "cluster"))]
fn check_database(_: &str, _: &mut CheckReport) -> anyhow::Result<()> {
    bail!(crate::StartError::needs_cluster())
}
