//! The one way into a room.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::{Error, PlayerId, RoomCode, State};
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};

use super::{Command, ConnectionId, Outbox};
use crate::text::internal_fault;

/// Senders wait their turn past this; each connection has two requests under way at most.
const MOST_WAITING: usize = 32;

/// Who is asking, and where their answers go. It holds a secret, so it has no `Debug`.
pub(crate) struct Caller {
    pub connection: ConnectionId,
    pub player: PlayerId,
    pub name: String,
    pub token: String,
    pub outbox: Arc<Outbox>,
}

/// How a request reached the server, for a clock to charge only the sender's own delay.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Arrival {
    /// When it was read from the socket, in [`Uptime`](crate::time::Uptime).
    pub read_at: Instant,
    pub round_trip: Duration,
}

/// What a connection wants of a room.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Visit {
    Command(Command),
    Watch,
    /// To follow again as after a `join`, but without taking a seat that is not yet the player's.
    Return,
    Chat(String),
}

impl Visit {
    /// Whether it makes the connection one of the room's audience.
    pub fn follows(&self) -> bool {
        matches!(self, Self::Watch | Self::Return | Self::Command(Command::Join(_)))
    }
}

impl From<Command> for Visit {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

pub(crate) enum Input {
    Request(Box<Request>),
    Disconnected(ConnectionId),
    /// The player has lost a connection through no fault of their own.
    CutOff(PlayerId),
    /// The player's server, or the way to it, has stood still for this long.
    Delayed(PlayerId, Duration),
    /// This server has stood still, so clients show less time on the clock than there is.
    Stalled,
    /// Every move that was waiting when the roll call began, at this time, has been delivered.
    RollCalled(Instant),
    /// Commits are failing, so nobody can move.
    StoreFailing,
    /// The room's standing table is no more, or plays something else now.
    TableRemoved,
    /// The player has deleted their account.
    Forget(PlayerId),
    /// The player would like a hint.
    Hint(PlayerId, oneshot::Sender<Result<State, Error>>),
    /// The host ends the game.
    Close(oneshot::Sender<Result<bool, Error>>),
}

pub(crate) struct Request {
    pub caller: Arc<Caller>,
    pub arrival: Arrival,
    pub visit: Visit,
    pub reply: oneshot::Sender<Result<(), Error>>,
}

/// The room's task dropped the request: it was leaving memory, or had to start over.
#[derive(Debug)]
pub(crate) struct RoomGone;

#[derive(Debug, Clone)]
pub(crate) struct RoomHandle {
    code: RoomCode,
    inputs: mpsc::Sender<Input>,
}

impl RoomHandle {
    pub fn new(code: RoomCode) -> (Self, mpsc::Receiver<Input>) {
        let (inputs, receiver) = mpsc::channel(MOST_WAITING);
        (Self { code, inputs }, receiver)
    }

    /// A way in that does not keep the room running.
    pub(super) fn downgrade(&self) -> mpsc::WeakSender<Input> {
        self.inputs.downgrade()
    }

    pub fn code(&self) -> RoomCode {
        self.code
    }

    /// Returns once the request is refused, or is committed and its answer is in the outbox.
    pub async fn ask(
        &self,
        caller: &Arc<Caller>,
        arrival: Arrival,
        visit: Visit,
    ) -> Result<Result<(), Error>, RoomGone> {
        let (reply, answer) = oneshot::channel();
        self.tell(Input::Request(Box::new(Request {
            caller: Arc::clone(caller),
            arrival,
            visit,
            reply,
        })))
        .await;
        answer.await.map_err(|_| RoomGone)
    }

    /// What the player sees, if they may have a bot's advice on it.
    pub async fn state_for_hint(&self, player: &PlayerId) -> Result<State, Error> {
        let (reply, answer) = oneshot::channel();
        self.tell(Input::Hint(player.clone(), reply)).await;
        answer.await.map_err(|_| internal_fault())?
    }

    /// Ends the game as abandoned; `false` if it was over already.
    pub async fn close(&self) -> Result<bool, Error> {
        let (reply, answer) = oneshot::channel();
        self.tell(Input::Close(reply)).await;
        answer.await.map_err(|_| internal_fault())?
    }

    pub async fn disconnected(&self, connection: ConnectionId) {
        self.tell(Input::Disconnected(connection)).await;
    }

    pub async fn cut_off(&self, player: PlayerId) {
        self.tell(Input::CutOff(player)).await;
    }

    pub async fn delayed(&self, player: PlayerId, by: Duration) {
        self.tell(Input::Delayed(player, by)).await;
    }

    pub async fn stalled(&self) {
        self.tell(Input::Stalled).await;
    }

    pub async fn forget(&self, player: &PlayerId) {
        self.tell(Input::Forget(player.clone())).await;
    }

    pub async fn store_failing(&self) {
        self.tell(Input::StoreFailing).await;
    }

    pub async fn table_removed(&self) {
        self.tell(Input::TableRemoved).await;
    }

    pub fn has_ended(&self) -> bool {
        self.inputs.is_closed()
    }

    /// Returns when the room's task has ended.
    pub async fn ended(&self) {
        self.inputs.closed().await;
    }

    async fn tell(&self, input: Input) {
        // A room that has left memory has no use for news.
        let _ = self.inputs.send(input).await;
    }
}
