//! What one server counts for Prometheus. No label names a room or a player.

mod endpoint;

use std::time::Duration;

use parlor_protocol::Error;
use prometheus_client::{
    encoding::text,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Registry, Unit},
};

pub(crate) use self::endpoint::serve;

pub(crate) struct Metrics {
    registry: Registry,
    connections: Gauge,
    players: Gauge,
    public_rooms: Family<[(&'static str, &'static str); 1], Gauge>,
    bot_queue: Gauge,
    moves: Counter,
    move_latency: Histogram,
    commit_latency: Histogram,
    refusals: Family<[(&'static str, String); 2], Counter>,
}

/// Values that are kept elsewhere in the server, and read only when it is scraped.
pub(crate) struct GaugeValues {
    pub players_online: usize,
    pub public_rooms_waiting: usize,
    pub public_rooms_playing: usize,
    pub bots_queued: usize,
}

/// How often the store has met damage, by the part that it was in.
#[derive(Clone)]
pub(crate) struct DamageCounts(Family<[(&'static str, &'static str); 1], Counter>);

impl DamageCounts {
    /// Creates every series at zero, so that an alert on an increase sees the first damage.
    pub fn starting_at_zero(parts: impl IntoIterator<Item = &'static str>) -> Self {
        let counts = Self(Family::default());
        parts.into_iter().for_each(|part| drop(counts.0.get_or_create(&[("part", part)])));
        counts
    }

    pub fn add(&self, part: &'static str) {
        self.0.get_or_create(&[("part", part)]).inc();
    }
}

/// Counts as one connection until it is dropped.
pub(crate) struct ConnectionGuard(Gauge);

impl Drop for ConnectionGuard {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub fn new() -> Self {
        // From an eighth of a millisecond to four seconds.
        let latency = || Histogram::new(exponential_buckets(0.000_125, 2.0, 16));
        let mut metrics = Self {
            registry: Registry::with_prefix("parlor"),
            connections: Gauge::default(),
            players: Gauge::default(),
            public_rooms: Family::default(),
            bot_queue: Gauge::default(),
            moves: Counter::default(),
            move_latency: latency(),
            commit_latency: latency(),
            refusals: Family::default(),
        };
        metrics.register();
        metrics
    }

    /// The store counts these itself, since it is opened first.
    pub fn with_damage(mut self, counts: &DamageCounts) -> Self {
        self.registry.register("damage", "Times that damaged data was met", counts.0.clone());
        self
    }

    fn register(&mut self) {
        let registry = &mut self.registry;
        registry.register("connections", "Open WebSockets", self.connections.clone());
        registry.register("players_online", "Players who are connected", self.players.clone());
        registry.register("public_rooms", "Unfinished public rooms", self.public_rooms.clone());
        registry.register("bot_queue", "Bots that wait to think", self.bot_queue.clone());
        registry.register("moves", "Moves played, by people and bots", self.moves.clone());
        registry.register("refusals", "Requests that were refused", self.refusals.clone());
        registry.register_with_unit(
            "move_latency",
            "From receiving a move until its states are ready to send",
            Unit::Seconds,
            self.move_latency.clone(),
        );
        registry.register_with_unit(
            "commit_latency",
            "How long a room waits for a write",
            Unit::Seconds,
            self.commit_latency.clone(),
        );
    }

    pub fn track_connection(&self) -> ConnectionGuard {
        self.connections.inc();
        ConnectionGuard(self.connections.clone())
    }

    pub fn count_move(&self) {
        self.moves.inc();
    }

    pub fn observe_move_latency(&self, took: Duration) {
        self.move_latency.observe(took.as_secs_f64());
    }

    pub fn observe_commit_latency(&self, took: Duration) {
        self.commit_latency.observe(took.as_secs_f64());
    }

    /// Counts a refusal by code and key. Keys are literals in the source, so no peer can add a
    /// series.
    pub fn count_refusal(&self, error: &Error) {
        let labels = [("code", error.code.to_string()), ("key", error.text.key.clone())];
        self.refusals.get_or_create(&labels).inc();
    }

    /// Everything, in the OpenMetrics text format.
    pub fn report(&self, values: &GaugeValues) -> String {
        let set = |gauge: &Gauge, count: usize| gauge.set(count.try_into().unwrap_or(i64::MAX));
        let rooms = |status| self.public_rooms.get_or_create_owned(&[("status", status)]);
        set(&self.players, values.players_online);
        set(&rooms("waiting"), values.public_rooms_waiting);
        set(&rooms("playing"), values.public_rooms_playing);
        set(&self.bot_queue, values.bots_queued);
        let mut report = String::new();
        // Writing to a string cannot fail.
        let _ = text::encode(&mut report, &self.registry);
        report
    }
}
