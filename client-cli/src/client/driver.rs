//! The task that runs a session, and reconnects whenever its connection is lost.

use std::{sync::Arc, time::Duration};

use parlor_protocol::Welcome;
use tokio::{
    sync::{mpsc, watch},
    time::{Instant, sleep, sleep_until},
};

use super::{
    backoff::Backoff,
    connection::{Connection, Lost},
    inbox::Inbox,
    session::{Call, Session, is_temporary},
};
use crate::{Address, Error, Event, Options};

pub(super) struct Driver {
    address: Address,
    options: Options,
    calls: mpsc::Receiver<Call>,
    inbox: Arc<Inbox>,
    session: Session,
    backoff: Backoff,
}

impl Driver {
    pub(super) fn new(
        address: Address,
        options: Options,
        calls: mpsc::Receiver<Call>,
        inbox: Arc<Inbox>,
        welcome: watch::Sender<Welcome>,
    ) -> Self {
        let session = Session::new(inbox.clone(), welcome, options.frames);
        Self { address, options, calls, inbox, session, backoff: Backoff::new() }
    }

    /// Runs until `stop` is signalled or dropped, or the server refuses the client for good.
    pub(super) async fn run(mut self, mut connection: Connection, mut stop: watch::Receiver<()>) {
        tokio::select! {
            error = self.stay_connected(&mut connection) => self.inbox.push(Event::Failed(error)),
            _ = stop.changed() => connection.close().await,
        }
        self.inbox.close();
    }

    async fn stay_connected(&mut self, connection: &mut Connection) -> Error {
        loop {
            let began = Instant::now();
            if let Ok(close_reason) = self.exchange_frames(connection).await {
                connection.close().await;
                return close_reason.into();
            }
            self.backoff.connection_lasted(began.elapsed());
            self.inbox.push(Event::Disconnected);
            self.session.prepare_reconnect(Instant::now());
            // Boxed, since a handshake is large and every idle client would carry room for one.
            match Box::pin(self.reconnect()).await {
                Ok(next) => *connection = next,
                Err(error) => return error,
            }
        }
    }

    /// Runs until the connection is lost, or the server closes it with a reason.
    async fn exchange_frames(
        &mut self,
        connection: &mut Connection,
    ) -> Result<parlor_protocol::Error, Lost> {
        loop {
            if let Some(close_reason) = self.session.take_close_reason() {
                return Ok(close_reason);
            }
            let frames = self.session.take_due(Instant::now());
            if !frames.is_empty() {
                connection.send(frames).await?;
            }
            connection.set_awaits_move(self.session.awaits_move());
            let retry = self.session.next_due();
            tokio::select! {
                frame = connection.receive() => self.session.receive(&frame?, Instant::now())?,
                Some(call) = self.calls.recv(), if self.session.has_capacity() => {
                    self.session.submit(call, Instant::now());
                }
                () = sleep_until(retry.unwrap_or_else(Instant::now)), if retry.is_some() => {}
            }
        }
    }

    async fn reconnect(&mut self) -> Result<Connection, Error> {
        let Welcome { name, token, account, .. } = self.session.welcome.borrow().clone();
        self.options.account = account;
        (self.options.name, self.options.token) = (Some(name), Some(token));
        loop {
            sleep(self.backoff.wait()).await;
            match Connection::open(&self.address, &self.options, &self.inbox).await {
                Ok((connection, welcome)) => {
                    self.session.welcome.send_replace(welcome.clone());
                    self.inbox.push(Event::Reconnected(welcome));
                    return Ok(connection);
                }
                Err(Error::Refused(refusal)) if is_temporary(&refusal) => {
                    sleep(Duration::from_millis(refusal.retry_ms.unwrap_or(0).into())).await;
                }
                Err(refused @ Error::Refused(_)) => return Err(refused),
                Err(_) => {}
            }
        }
    }
}
