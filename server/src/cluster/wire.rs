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
pub(super) struct ToGateway {
    pub room: RoomCode,
    pub from: ServerId,
    /// Higher for each link that a server starts.
    pub link: u64,
    /// From 0, which is the `Attach`.
    pub seq: u64,
    pub body: ToGatewayBody,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ToGatewayBody {
    /// Starts a link. Followers from an earlier link that are not listed have gone.
    Attach {
        following: Vec<ConnectionId>,
    },
    Request(RelayRequest),
    Disconnected(ConnectionId),
    /// Carries how many messages the relay has received, so that losing the last one is noticed
    /// too.
    Heartbeat {
        received: u64,
    },
    /// The owner's messages reached the relay, and so its players, this much late.
    Delayed(Duration),
    RollCallDone,
}

/// Each gets one [`RelayResponse`], in order.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RelayRequest {
    Room {
        #[serde(flatten)]
        caller: RemoteCaller,
        round_trip: Duration,
        /// When it was read, in the owner's time as far as the relay knows that.
        read_at: Option<Duration>,
        request: RoomRequest,
    },
    Hint(PlayerId),
    Close,
}

/// A connection at the relay's server.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct RemoteCaller {
    pub connection: ConnectionId,
    pub player: PlayerId,
    pub name: String,
    #[serde(default)]
    pub device: u64,
    #[serde(default)]
    pub takes_updates: bool,
}

/// From a room's owner, for one relay.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ToRelay {
    /// The owner's epoch, which rises each time that the room is claimed.
    pub epoch: i64,
    pub link: u64,
    /// `None` from a server that knows nothing of the link, and so of what became of its requests.
    pub seq: Option<u64>,
    /// The owner's time: its uptime since the gateway opened.
    pub time: Duration,
    pub body: ToRelayBody,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ToRelayBody {
    Delivery {
        frames: Vec<AddressedFrame>,
        response: Option<RelayResponse>,
    },
    /// Asks the relay to forward the moves that its players have already sent, and then
    /// `RollCallDone`.
    RollCall,
    /// Ends the link. Requests that have had no response were not carried out, and will not be.
    Closed,
}

/// A frame, sent once for all of its recipients on one server.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct AddressedFrame {
    pub frame: String,
    pub delivery: Delivery,
    /// For every spectator, except one whose own request this delivery answers.
    pub for_spectators: bool,
    pub also_for: Vec<ConnectionId>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RelayResponse {
    /// With how the connection follows the room from now on.
    Room(Result<(), Error>, Option<FollowMode>),
    Hint(Result<Box<State>, Error>),
    Close(Result<bool, Error>),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FollowMode {
    Playing,
    Watching,
    Previewing,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: i32,
    message: T,
}

impl ToGateway {
    /// The reply to a message for an unknown link. Only for an `Attach` is it certain that no
    /// request was carried out, so only then has the reply a `seq`.
    pub fn bounce(&self) -> ToRelay {
        ToRelay {
            epoch: 0,
            link: self.link,
            seq: (self.seq == 0).then_some(0),
            time: Duration::ZERO,
            body: ToRelayBody::Closed,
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
