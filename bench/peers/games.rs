//! The games that every server is given, and crowds of clients that play or watch them.

use std::{ops::Range, sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use parlor_protocol::games::Point;
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use tokio::{
    sync::{Semaphore, oneshot, watch},
    task::JoinSet,
    time::{Instant, sleep_until},
};

use crate::client::{Client, Endpoint};

/// White's last move makes the only five.
pub const PLIES: usize = 60;
/// How many connect at once.
const CONNECTING_AT_ONCE: usize = 64;

pub struct Game {
    pub players: [Client; 2],
    script: Vec<Point>,
    /// From when each move was due until both players had the position.
    pub latencies: Vec<Duration>,
}

impl Game {
    pub async fn open(endpoint: Endpoint, number: usize) -> Result<Self> {
        let black = Client::enter(endpoint, None, Some(0)).await?;
        let white = Client::enter(endpoint, Some(&black.room), Some(1)).await?;
        Ok(Self { players: [black, white], script: script(number), latencies: Vec::new() })
    }

    /// Plays up to that ply, each move a `pace` after the last was due.
    pub async fn play_to(&mut self, last: usize, mut due: Instant, pace: Duration) -> Result<()> {
        for ply in self.players[0].ply..last {
            // A move that is late because the last was slow is timed from when it was due.
            let mut began = if pace.is_zero() { Instant::now() } else { due };
            if began > Instant::now() {
                self.keep_alive_until(sleep_until(due)).await?;
                began = Instant::now();
            }
            self.players[ply % 2].play(self.script[ply]).await?;
            for player in &mut self.players {
                player.reach(ply + 1).await?;
            }
            self.latencies.push(began.elapsed());
            due += pace;
        }
        ensure!(last < PLIES || self.players[0].is_over, "the server saw no five");
        Ok(())
    }
}

/// Whatever holds connections that must be read, so that their pings are answered.
pub trait KeepAlive: Send + 'static {
    fn keep_alive(&mut self) -> impl Future<Output = anyhow::Error> + Send;

    fn keep_alive_until(
        &mut self,
        end: impl Future + Send,
    ) -> impl Future<Output = Result<()>> + Send {
        async {
            tokio::select! {
                error = self.keep_alive() => Err(error),
                _ = end => Ok(()),
            }
        }
    }
}

impl KeepAlive for Client {
    async fn keep_alive(&mut self) -> anyhow::Error {
        Client::keep_alive(self).await
    }
}

impl KeepAlive for Game {
    async fn keep_alive(&mut self) -> anyhow::Error {
        let [black, white] = &mut self.players;
        tokio::select! { error = black.keep_alive() => error, error = white.keep_alive() => error }
    }
}

/// Members that have all connected, and wait for the signal to start.
pub struct Crowd<M> {
    start: watch::Sender<Option<Instant>>,
    members: JoinSet<Result<M>>,
}

impl<M: KeepAlive> Crowd<M> {
    /// Connects all members. At the start, `act` is given each member, its number and the starting
    /// time.
    pub async fn gather<Arrival, Act>(
        numbers: Range<usize>,
        arrive: impl Fn(usize) -> Arrival,
        act: impl Fn(M, usize, Instant) -> Act + Copy + Send + 'static,
    ) -> Result<Self>
    where
        Arrival: Future<Output = Result<M>> + Send + 'static,
        Act: Future<Output = Result<M>> + Send,
    {
        let (start, slots) =
            (watch::Sender::new(None), Arc::new(Semaphore::new(CONNECTING_AT_ONCE)));
        let (mut members, mut arrivals) = (JoinSet::new(), Vec::new());
        for number in numbers {
            let (slot, arrival) =
                (Arc::clone(&slots).acquire_owned().await?, Box::pin(arrive(number)));
            let ((arrived, arrival_signal), mut signal) = (oneshot::channel(), start.subscribe());
            arrivals.push(arrival_signal);
            members.spawn(async move {
                let mut member = arrival.await?;
                drop(slot);
                let _ = arrived.send(());
                member.keep_alive_until(signal.changed()).await?;
                let began = signal.borrow().unwrap_or_else(Instant::now);
                act(member, number, began).await
            });
        }
        for arrival in arrivals {
            if arrival.await.is_err() {
                members.join_next().await.transpose()?.transpose()?;
            }
        }
        Ok(Self { start, members })
    }

    /// Signals the start, and waits until all have acted.
    pub async fn run(self) -> Result<Vec<M>> {
        self.start.send_replace(Some(Instant::now()));
        self.members.join_all().await.into_iter().collect()
    }
}

/// Stones at random, on points that are coloured so that neither side has three in a line, and then
/// white's five along the top.
fn script(number: usize) -> Vec<Point> {
    let mut points: Vec<_> =
        (0..13).flat_map(|row| (0..15).map(move |column| Point { column, row })).collect();
    points.shuffle(&mut StdRng::seed_from_u64(number as u64));
    let (black, mut white): (Vec<_>, Vec<_>) =
        points.into_iter().partition(|it| (it.column / 2 + it.row) % 2 == 0);
    white.truncate(PLIES / 2 - 5);
    white.extend((5..10).map(|column| Point { column, row: 14 }));
    black.into_iter().zip(white).flat_map(<[Point; 2]>::from).collect()
}
