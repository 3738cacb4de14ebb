//! `parlor-server train`: learns a bot's weights afresh.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    time::Instant,
};

use anyhow::Context;

use crate::catalog;

/// Writes the file after every round, so that it can be stopped at any time.
pub(super) fn run(game: &str, file: &Path, games: usize) -> anyhow::Result<()> {
    let engine = catalog::find(game).and_then(catalog::CatalogEntry::engine);
    let (rounds, began) = ((engine.map_err(anyhow::Error::msg)?.train)(), Instant::now());
    for round in rounds {
        fs::write(file, &round.weights)
            .with_context(|| format!("cannot write {}", file.display()))?;
        let (played, error, time) = (round.games, round.error, began.elapsed());
        let _ = writeln!(io::stdout(), "{played} of {games} games, error {error:.3}, {time:.0?}");
        if played >= games {
            break;
        }
    }
    Ok(())
}
