//! Parlor beside a bare relay, Colyseus and boardgame.io, with the same games: `cargo bench --bench
//! peers [-- WORD…]`. It needs Linux and Node. Words pick trials, by the names in `TRIALS`, and
//! servers, by `ServerKind::names`. A number says how many runs to take the median of.

mod bytes;
mod client;
mod floor;
mod games;
#[cfg(feature = "cluster")]
mod hop;
#[path = "../memory.rs"]
mod memory;
mod report;
mod scaling;
#[path = "../server.rs"]
mod server;
mod server_kind;
mod trials;

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use tokio::{runtime, time::timeout};

use self::{report::Report, server_kind::ServerKind};

const TRIALS: [&str; 6] = ["flat", "paced", "spectators", "seated", "bytes", "scaling"];
const RUNS: usize = 5;
const DEADLINE: Duration = Duration::from_hours(1);

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit, setrlimit};
        let mut files = getrlimit(Resource::Nofile);
        files.current = files.maximum;
        setrlimit(Resource::Nofile, files)?;
    }
    if let [mode, size, journal @ ..] = &words[..]
        && mode == floor::MODE
    {
        // As many threads as Parlor takes.
        let threads = std::thread::available_parallelism()?.get().max(2) - 1;
        let runtime =
            runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
        return runtime.block_on(floor::serve(size.parse()?, journal.first().map(Path::new)));
    }
    // One thread, to leave the rest of the machine to the server.
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        timeout(DEADLINE, measure(&words)).await.context("the benchmark took too long")?
    })
}

async fn measure(words: &[String]) -> Result<()> {
    if words == ["hop"] {
        #[cfg(feature = "cluster")]
        return hop::measure().await;
        #[cfg(not(feature = "cluster"))]
        anyhow::bail!("`hop` needs --features cluster");
    }
    let kinds = picked(&ServerKind::ALL, |kind| kind.names().1, words);
    let trials = picked(&TRIALS, |trial| trial, words);
    if kinds.iter().any(|kind| kind.needs_node()) {
        server_kind::install_peers()?;
    }
    let runs = words.iter().find_map(|word| word.parse().ok()).unwrap_or(RUNS);
    let (mut report, update_size) = (Report::default(), trials::average_update_size().await?);
    for &trial in trials.iter().filter(|&&trial| !matches!(trial, "bytes" | "scaling")) {
        // Interleaved, so that a change in the machine's speed meets every server alike.
        let taking_part = kinds.iter().filter(|kind| kind.takes_part_in(trial));
        for &kind in (0..runs).flat_map(|_| taking_part.clone()) {
            let (running, name) = (kind.start(update_size)?, kind.names().0);
            let figures = match trial {
                "flat" => trials::flat_out(&running).await,
                "paced" => trials::paced(&running).await,
                "spectators" => trials::spectators(&running).await,
                _ => trials::seated(&running).await,
            };
            let figures = figures.with_context(|| format!("{trial}: {name}"))?;
            eprintln!("{trial}: {name}: {:.2?}", Vec::from_iter(figures.iter().map(|it| it.1)));
            report.add(kind, figures);
        }
    }
    report.print();
    report::print_sync_time()?;
    if trials.contains(&"bytes") {
        bytes::measure().await?;
    }
    if trials.contains(&"scaling") {
        scaling::measure().await?;
    }
    Ok(())
}

/// Those that are named, or all if none is.
fn picked<T: Copy>(all: &[T], word: impl Fn(T) -> &'static str, words: &[String]) -> Vec<T> {
    let named: Vec<T> =
        all.iter().copied().filter(|&it| words.iter().any(|given| given == word(it))).collect();
    if named.is_empty() { all.to_vec() } else { named }
}
