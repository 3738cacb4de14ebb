//! What a relay and a gateway say to each other. Any message may be lost, so each is numbered, and
//! whichever end finds one missing ends the link. The relay then starts another.

use std::time::Duration;

use parlor_protocol::{Error, PlayerId, RoomCode, State};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use crate::{
    pubsub::{ConnectionId, Delivery},
    room::RoomRequest,
    store::postgres::ServerId,
};

/// Raise it for a change that the release before would misread, and go on reading the old one.
pub(super) const VERSION: i32 = 2;

/// From a relay, for the room's owner.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Up {
    pub room: RoomCode,
    pub from: ServerId,
    /// Higher for each link that a server starts.
    pub link: u64,
    /// From 0, which is the `Attach`.
    pub seq: u64,
    pub body: Upward,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Upward {
    /// Whoever else followed over an earlier link has gone.
    Attach {
        following: Vec<ConnectionId>,
    },
    Ask(RelayRequest),
    Gone(ConnectionId),
    /// How many messages the relay has had, so that the loss of the last one comes out too.
    Check {
        heard: u64,
    },
    /// The relay has found itself this far behind the owner's time, and so were its players.
    Delayed(Duration),
    RollCalled,
}

/// Each gets one [`Answer`], in order.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RelayRequest {
    Room {
        connection: ConnectionId,
        player: PlayerId,
        name: String,
        round_trip: Duration,
        /// When it was read, in the owner's time as far as the relay knows that.
        read_at: Option<Duration>,
        request: RoomRequest,
    },
    Hint(PlayerId),
    Close,
}

/// From a room's owner, for one relay.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Down {
    /// The owner's.
    pub epoch: i64,
    pub link: u64,
    /// `None` from a server that knows nothing of the link, and so of what became of its requests.
    pub seq: Option<u64>,
    /// The owner's time: its uptime since the gateway opened.
    pub time: Duration,
    pub body: Downward,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Downward {
    Delivery {
        frames: Vec<AddressedFrame>,
        answer: Option<Answer>,
    },
    /// Asks for the moves that the relay's players have sent, and then for `RollCalled`.
    RollCall,
    /// What has had no answer was not done, and will not be.
    Closed,
}

/// A frame, once for all on a server who are to have it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct AddressedFrame {
    pub frame: String,
    pub delivery: Delivery,
    /// For all who watch, except the one whose request is answered with it.
    pub for_watchers: bool,
    pub also_for: Vec<ConnectionId>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Answer {
    /// With how the connection follows the room from now on.
    Room(Result<(), Error>, Option<Role>),
    Hint(Result<Box<State>, Error>),
    Close(Result<bool, Error>),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    Playing,
    Watching,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: i32,
    message: T,
}

impl Up {
    /// The reply when there is no link for it. Only an `Attach` is known to have led to nothing.
    pub fn bounce(&self) -> Down {
        Down {
            epoch: 0,
            link: self.link,
            seq: (self.seq == 0).then_some(0),
            time: Duration::ZERO,
            body: Downward::Closed,
        }
    }
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    // Serializing fails only for a map whose keys are not strings, and there is none.
    serde_json::to_vec(&Envelope { version: VERSION, message }).unwrap_or_default()
}

/// Why a message cannot be read is not logged, since that could quote a hand.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let envelope = serde_json::from_slice::<Envelope<&RawValue>>(bytes).ok();
    let version = envelope.as_ref().map(|it| it.version);
    let known = envelope.filter(|it| it.version == VERSION);
    let message = known.and_then(|it| serde_json::from_str(it.message.get()).ok());
    if message.is_none() {
        tracing::warn!(version, "a message from another server cannot be read, and counts as lost");
    }
    message
}
