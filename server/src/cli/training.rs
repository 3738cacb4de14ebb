//! What is worked out for a new build: an engine's weights, by self-play, and the level openings.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::Context;

use crate::{
    bots::{Start, othello},
    catalog,
};

#[derive(clap::Args)]
pub(super) struct Flags {
    /// othello or gomoku
    game: String,
    /// Where to write them, after each round
    file: PathBuf,
    /// Stop at so many games, counting those that it resumes from
    #[arg(long, value_name = "N")]
    games: u64,
    /// Save all of the run here after each round, and resume from it if it is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// With no checkpoint to resume from, start from these weights and not from nothing
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

/// Writes its files after every round, so that it can be stopped at any time.
pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let engine = catalog::find(&flags.game).and_then(catalog::CatalogEntry::engine);
    let train = engine.map_err(anyhow::Error::msg)?.train;
    let resume = |path: &Path, start: fn(&[u8]) -> Start| {
        let training =
            fs::read(path).map_err(anyhow::Error::from).and_then(|bytes| Ok(train(start(&bytes))?));
        training.with_context(|| format!("cannot resume from {}", path.display()))
    };
    let mut training = match (&flags.checkpoint, &flags.from) {
        (Some(path), _) if path.exists() => resume(path, |bytes| Start::Checkpoint(bytes))?,
        (_, Some(path)) => resume(path, |bytes| Start::Weights(bytes))?,
        _ => train(Start::Untrained)?,
    };
    let (began, games) = (Instant::now(), flags.games);
    // Now too, so that a wrong path does not cost a round.
    replace(&flags.file, &training.weights())?;
    while training.games() < games {
        let error = training.round(games - training.games());
        replace(&flags.file, &training.weights())?;
        if let Some(path) = &flags.checkpoint {
            replace(path, &training.checkpoint()?)?;
        }
        let (played, time) = (training.games(), began.elapsed());
        let _ = writeln!(io::stdout(), "{played} of {games} games, error {error:.3}, {time:.0?}");
    }
    Ok(())
}

pub(super) fn print_level_openings() -> anyhow::Result<()> {
    Ok(othello::level_openings().try_for_each(|line| writeln!(io::stdout(), "{line}"))?)
}

/// A kill leaves the old file or the new one, and never a part.
fn replace(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let partial = path.with_added_extension("partial");
    (fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path)))
        .with_context(|| format!("cannot write {}", path.display()))
}
