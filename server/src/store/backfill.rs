//! What both stores need to give the games of format 1 their checksums and summaries.

use super::{Journal, Retention, checksum};

/// A batch ends at either limit, which bounds the memory and the size of a transaction.
pub(super) const BATCH_GAMES: usize = 2000;
pub(super) const BATCH_BYTES: usize = 8 << 20;

/// Makes the summary that a page of history shows of a game; `None` if its journal does not replay.
pub(crate) type Summarize = fn(&Journal) -> Option<Vec<u8>>;

/// A row of the archive.
pub(super) struct ArchiveRow {
    pub id: i64,
    pub room: String,
    pub rev: i64,
    pub finished_ms: i64,
    pub retention: i64,
    pub events: Vec<u8>,
}

/// A row of `archive_meta`.
pub(super) struct MetaRow {
    pub game: i64,
    pub room: String,
    #[cfg(feature = "cluster")]
    pub rev: i64,
    pub finished_ms: i64,
    pub summary: Vec<u8>,
    pub summary_checksum: i64,
    pub game_checksum: i64,
}

impl ArchiveRow {
    pub fn checksum(&self) -> i64 {
        checksum::of_game(&self.room, self.rev, self.finished_ms, self.retention, &self.events)
    }

    pub fn meta(&self, summary: &[u8]) -> MetaRow {
        // Only a game that is kept is in anybody's history.
        let summary = if self.is_kept() { summary.to_vec() } else { Vec::new() };
        MetaRow {
            game: self.id,
            room: self.room.clone(),
            #[cfg(feature = "cluster")]
            rev: self.rev,
            finished_ms: self.finished_ms,
            summary_checksum: checksum::of_summary(&self.room, self.finished_ms, &summary),
            summary,
            game_checksum: self.checksum(),
        }
    }

    pub fn journal(&self) -> Option<Journal> {
        let (room, rev) = (self.room.parse().ok()?, self.rev.cast_unsigned());
        Some(Journal { room, rev, events: self.events.clone() })
    }

    fn is_kept(&self) -> bool {
        self.retention == Retention::Kept as i64
    }
}

/// Replays the games on every core. One that does not replay gets no summary, and stays refused.
pub(super) fn meta_rows(games: &[ArchiveRow], summarize: Summarize) -> Vec<MetaRow> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let meta_row = |game: &ArchiveRow| {
        let summary = game.is_kept().then(|| summarize(&game.journal()?)).flatten();
        game.meta(&summary.unwrap_or_default())
    };
    std::thread::scope(|scope| {
        let shares: Vec<_> = (games.chunks(games.len().div_ceil(cores).max(1)))
            .map(|share| {
                let work = move || Vec::from_iter(share.iter().map(meta_row));
                (std::thread::Builder::new().spawn_scoped(scope, work), work)
            })
            .collect();
        (shares.into_iter())
            .flat_map(|(thread, work)| {
                thread.ok().and_then(|it| it.join().ok()).unwrap_or_else(work)
            })
            .collect()
    })
}

/// Logs how far a backfill has come, at every twentieth of the way.
#[derive(Default)]
pub(super) struct Progress {
    logged: Option<i64>,
}

impl Progress {
    pub fn report(&mut self, task: &str, done_to: i64, last: i64) {
        let percent = (done_to.saturating_mul(100) / last.max(1)).clamp(0, 100);
        if last > 0 && self.logged.replace(percent / 5) != Some(percent / 5) {
            tracing::info!(%task, percent, "migrating; it is safe to stop, and to start again");
        }
    }
}
