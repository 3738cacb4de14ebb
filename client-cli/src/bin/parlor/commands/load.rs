//! `parlor load`: many real games at once, to see what a server can carry.

mod table;

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use anyhow::{Result, anyhow, ensure};
use futures::{StreamExt, TryStreamExt, future::try_join_all, stream};
use indicatif::ProgressBar;
use parlor_cli::Error;
use parlor_protocol::ErrorCode;
use serde_json::json;
use tokio::time::Instant;

use self::table::{LoadTable, Stats};
use super::{Args, rule_flags::RuleFlags};
use crate::{
    profile::Login,
    shell::Console,
    text::{errors, parse, t},
};

/// How many games are being set up at a time.
const CONCURRENT_SETUPS: usize = 32;
/// How long after the end a move may still be answered.
const GRACE: Duration = Duration::from_secs(20);

#[derive(Clone, clap::Args)]
pub(super) struct Flags {
    #[arg(default_value = "gomoku", help = t!("usage.game"))]
    game: String,

    #[command(flatten)]
    rules: RuleFlags,

    #[arg(long, value_name = "N", default_value = "100", help = t!("usage.load_games"))]
    games: NonZeroUsize,

    #[arg(long, value_name = "N", default_value = "0", help = t!("usage.load_spectators"))]
    spectators: usize,

    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse::duration, help = t!("usage.load_pace"))]
    pace: Duration,

    #[arg(long, conflicts_with = "pace", help = t!("usage.load_flat_out"))]
    flat_out: bool,

    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse::duration, help = t!("usage.load_duration"))]
    duration: Duration,
}

pub(super) async fn run(args: &Args, flags: &Flags) -> Result<()> {
    raise_file_limit();
    let login = Login::open(&args.login_settings()).await?;
    let console = args.console();
    let (stats, time) = play(&login, Arc::new(flags.clone()))
        .await
        .map_err(|error| explain_limit(error, &login))?;
    ensure!(!stats.latencies.is_empty(), t!("load.no_moves"));
    report(console, stats, time)
}

async fn play(login: &Login, flags: Arc<Flags>) -> Result<(Stats, Duration)> {
    let games = flags.games.get();
    let bar = ProgressBar::new(games as u64);
    let opening = stream::iter(0..games).map(|_| LoadTable::open(login, Arc::clone(&flags)));
    let tables: Vec<_> =
        opening.buffer_unordered(CONCURRENT_SETUPS).inspect(|_| bar.inc(1)).try_collect().await?;
    bar.finish_and_clear();

    let began = Instant::now();
    let end = began + flags.duration;
    let playing = tables.into_iter().enumerate().map(async |(number, table)| {
        // Spread evenly, as people's moves would be.
        let first_due = began + flags.pace.mul_f64(number as f64 / games as f64);
        tokio::spawn(table.play(first_due, end)).await?
    });
    let played = tokio::time::timeout_at(end + GRACE, try_join_all(playing)).await;
    let (stats, tables): (Vec<_>, Vec<_>) =
        played.map_err(|_| anyhow!(t!("load.stalled")))??.into_iter().unzip();
    let time = began.elapsed().max(flags.duration);
    let resigning =
        stream::iter(tables).for_each_concurrent(CONCURRENT_SETUPS, LoadTable::resign_all);
    let _ = tokio::time::timeout(GRACE, resigning).await;
    Ok((stats.into_iter().fold(Stats::default(), Stats::merge), time))
}

fn report(
    console: Console,
    Stats { mut latencies, finished, deliveries }: Stats,
    time: Duration,
) -> Result<()> {
    latencies.sort();
    let moves = latencies.len();
    let [p50, p90, p99, max] = [50, 90, 99, 100]
        .map(|percent| latencies[(moves * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0);
    let rate = |count: usize| count as f64 / time.as_secs_f64();
    if console.json {
        let figures = json!({
            "seconds": time.as_secs_f64(), "moves": moves, "moves_per_second": rate(moves),
            "games_finished": finished, "deliveries": deliveries,
            "latency_ms": {"p50": p50, "p90": p90, "p99": p99, "max": max},
        });
        return Ok(console.frame(&figures.to_string())?);
    }
    let [p50, p90, p99, max] = [p50, p90, p99, max].map(|ms| format!("{ms:.1}"));
    console.say([
        t!("load.moves", moves = moves, rate = rate(moves).round(), games = finished),
        t!("load.latency", p50 = p50, p90 = p90, p99 = p99, max = max),
    ])?;
    Ok(console.say(
        (deliveries > 0)
            .then(|| t!("load.deliveries", count = deliveries, rate = rate(deliveries).round())),
    )?)
}

/// Adds advice to a refusal by the server's limits for one address.
fn explain_limit(error: anyhow::Error, login: &Login) -> anyhow::Error {
    let is_limit = match error.downcast_ref() {
        Some(Error::Refused(why)) => {
            why.code == ErrorCode::RateLimited || why.text.key.starts_with("limit.")
        }
        Some(Error::Http(status)) => *status == 429,
        _ => false,
    };
    if is_limit {
        anyhow!(t!("load.limited", cause = errors::message(&error, &login.server)))
    } else {
        error
    }
}

fn raise_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        // If it is refused, a connection fails later and says why.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}
