//! `parlor load`: many real games at once, to see what a server can carry.

mod table;

use std::{sync::Arc, time::Duration};

use anyhow::{Result, anyhow, ensure};
use futures::{StreamExt, TryStreamExt, future::try_join_all, stream};
use indicatif::ProgressBar;
use parlor_cli::Error;
use parlor_protocol::ErrorCode;
use serde_json::json;
use tokio::time::Instant;

use self::table::{Table, Tally};
use crate::{
    args::{Args, load::Load},
    console::Console,
    failure,
    link::Link,
    locale::t,
};

/// How many games are being set up at a time.
const ARRIVING: usize = 32;
/// How long after the end a move may still be answered.
const GRACE: Duration = Duration::from_secs(20);

pub(crate) async fn run(args: &Args, plan: &Load) -> Result<()> {
    allow_many_sockets();
    let link = Link::open(args).await?;
    let console = Console { json: args.json };
    let (tally, time) =
        play(&link, Arc::new(plan.clone())).await.map_err(|error| advise(error, &link))?;
    ensure!(!tally.latencies.is_empty(), t!("load.no_moves"));
    report(console, tally, time)
}

async fn play(link: &Link, plan: Arc<Load>) -> Result<(Tally, Duration)> {
    let games = plan.games.get();
    let bar = ProgressBar::new(games as u64);
    let seating = stream::iter(0..games).map(|_| Table::open(link, Arc::clone(&plan)));
    let tables: Vec<_> =
        seating.buffer_unordered(ARRIVING).inspect(|_| bar.inc(1)).try_collect().await?;
    bar.finish_and_clear();

    let began = Instant::now();
    let end = began + plan.duration;
    let playing = tables.into_iter().enumerate().map(async |(number, table)| {
        // Spread evenly, as people's moves would be.
        let first_due = began + plan.pace.mul_f64(number as f64 / games as f64);
        tokio::spawn(table.play(first_due, end)).await?
    });
    let played = tokio::time::timeout_at(end + GRACE, try_join_all(playing)).await;
    let (tallies, tables): (Vec<_>, Vec<_>) =
        played.map_err(|_| anyhow!(t!("load.stalled")))??.into_iter().unzip();
    let time = began.elapsed().max(plan.duration);
    let clearing = stream::iter(tables).for_each_concurrent(ARRIVING, Table::clear);
    let _ = tokio::time::timeout(GRACE, clearing).await;
    Ok((tallies.into_iter().fold(Tally::default(), Tally::merge), time))
}

fn report(
    console: Console,
    Tally { mut latencies, finished, deliveries }: Tally,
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

/// A load soon meets the limits on one address.
fn advise(error: anyhow::Error, link: &Link) -> anyhow::Error {
    let is_limit = match error.downcast_ref() {
        Some(Error::Refused(why)) => {
            why.code == ErrorCode::RateLimited || why.text.key.starts_with("limit.")
        }
        Some(Error::Http(status)) => *status == 429,
        _ => false,
    };
    if is_limit {
        anyhow!(t!("load.limited", cause = failure::without_cure(&error, &link.server)))
    } else {
        error
    }
}

fn allow_many_sockets() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        // If it is refused, a connection fails later and says why.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}
