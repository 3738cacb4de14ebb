//! Parlor beside a bare relay, Colyseus and boardgame.io, with the same games: `cargo bench --bench
//! peers [-- WORD…]`. It needs Linux and Node. Words pick trials, by the names in `TRIALS`, and
//! servers, by `ServerKind::argument`.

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

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::{runtime, time::timeout};

use self::{report::Report, server_kind::ServerKind};

const TRIALS: [&str; 5] = ["flat", "paced", "spectators", "seated", "scaling"];
const DEADLINE: Duration = Duration::from_mins(30);

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit, setrlimit};
        let mut files = getrlimit(Resource::Nofile);
        files.current = files.maximum;
        setrlimit(Resource::Nofile, files)?;
    }
    if let [mode, size] = &words[..]
        && mode == floor::MODE
    {
        // As many threads as Parlor takes.
        let threads = std::thread::available_parallelism()?.get().max(2) - 1;
        let runtime =
            runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
        return runtime.block_on(floor::serve(size.parse()?));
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
    let kinds = picked(&ServerKind::ALL, |kind| kind.argument(), words);
    let trials = picked(&TRIALS, |trial| trial, words);
    if kinds.iter().any(|kind| kind.needs_node()) {
        server_kind::install_peers()?;
    }
    let (mut report, state_size) = (Report::default(), trials::average_state_size().await?);
    for &trial in trials.iter().filter(|&&trial| trial != "scaling") {
        for &kind in kinds.iter().filter(|kind| kind.takes_part_in(trial)) {
            eprintln!("{trial}: {}", kind.name());
            let running = kind.start(state_size)?;
            let figures = match trial {
                "flat" => trials::flat_out(&running).await,
                "paced" => trials::paced(&running).await,
                "spectators" => trials::spectators(&running).await,
                _ => trials::seated(&running).await,
            };
            report.add(kind, figures.with_context(|| format!("{trial}: {}", kind.name()))?);
        }
    }
    report.print();
    report::print_sync_time()?;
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
