//! The connection to NATS, and the subjects on it.

use std::time::Duration;

use async_nats::{
    Client, ConnectOptions, Event, ServerAddr, SubscribeError, Subscriber, connection::State,
};
use parlor_protocol::RoomCode;
use percent_encoding::percent_decode_str;
use serde::Serialize;
use tokio::sync::watch;

use super::wire::{self, ToGateway, ToRelay};
use crate::store::postgres::ServerId;

/// After three pings with no answer, the connection counts as lost.
const PING_INTERVAL: Duration = Duration::from_secs(1);
const RECONNECT_INTERVAL: Duration = Duration::from_millis(200);
/// A message that cannot be queued in this time is dropped, as NATS itself may drop any.
const PUBLISH_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct NatsConnection {
    client: Client,
    events: watch::Receiver<()>,
}

pub(super) struct Bus {
    client: Client,
    /// Changes when the connection is lost or regained.
    pub events: watch::Receiver<()>,
    prefix: String,
    own: ServerId,
}

pub(super) async fn connect(urls: &str) -> Result<NatsConnection, String> {
    let servers: Result<Vec<ServerAddr>, _> =
        urls.split(',').map(|url| url.trim().parse()).collect();
    let servers = servers.map_err(|error| error.to_string())?;
    let (report, events) = watch::channel(());
    let mut options = ConnectOptions::new()
        .name("parlor-server")
        .ping_interval(PING_INTERVAL)
        .reconnect_delay_callback(
            |attempts| if attempts > 1 { RECONNECT_INTERVAL } else { Duration::ZERO },
        )
        .event_callback(move |event| {
            match event {
                Event::Connected | Event::Disconnected => report.send_replace(()),
                Event::Closed => {}
                _ => tracing::warn!(%event, "news from NATS"),
            }
            async {}
        });
    // async-nats does not look for credentials in a URL.
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
    options = match servers.iter().find_map(|it| Some((it.username()?, it.password()))) {
        Some((user, Some(password))) => options.user_and_password(decoded(user), decoded(password)),
        Some((token, None)) => options.token(decoded(token)),
        None => options,
    };
    let client = options.connect(&servers).await.map_err(|error| error.to_string())?;
    Ok(NatsConnection { client, events })
}

impl Bus {
    pub fn new(
        NatsConnection { client, events }: NatsConnection,
        cluster: &str,
        own: ServerId,
    ) -> Self {
        Self { client, events, prefix: format!("parlor.{cluster}"), own }
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Subscribes to what relays send to the rooms that run here.
    pub async fn inbox(&self) -> Result<Subscriber, SubscribeError> {
        self.client.subscribe(format!("{}.{}", self.prefix, self.own)).await
    }

    /// Subscribes to what the room's gateway sends to this server.
    pub async fn follow(&self, room: RoomCode) -> Result<Subscriber, SubscribeError> {
        self.client.subscribe(format!("{}.{}.{room}", self.prefix, self.own)).await
    }

    pub async fn send_to_gateway(&self, owner: ServerId, message: &ToGateway) {
        self.send(format!("{}.{owner}", self.prefix), message).await;
    }

    pub async fn send_to_relay(&self, server: ServerId, room: RoomCode, message: &ToRelay) {
        self.send(format!("{}.{server}.{room}", self.prefix), message).await;
    }

    pub async fn flush(&self) {
        let _ = tokio::time::timeout(PUBLISH_TIMEOUT, self.client.flush()).await;
    }

    async fn send(&self, subject: String, message: &impl Serialize) {
        // Otherwise it would be queued, and arrive long after its sender had been refused.
        if self.is_connected() {
            let publishing = self.client.publish(subject, wire::encode(message).into());
            if let Ok(Err(error)) = tokio::time::timeout(PUBLISH_TIMEOUT, publishing).await {
                tracing::warn!(%error, "a message for another server was not sent");
            }
        }
    }
}
