//! Who is online, invitations between players, and what a player keeps from others.

use bon::Builder;
use serde::{Deserialize, Serialize};

use crate::{Listing, PlayerId, RoomCode};

/// A player, and what they are called now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Person {
    /// Their public id.
    pub player: PlayerId,
    /// Their name.
    #[builder(into)]
    pub name: String,
}

/// The players who are online, apart from those who have chosen to stay off the list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Who {
    /// At most 100: those who wait, then the free, then those who play, each by name. In a search,
    /// the one with exactly that name comes first.
    pub players: Vec<OnlinePlayer>,
    /// How many there would be without that limit.
    pub total: usize,
    /// The `search` that this answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<String>,
}

/// A line of the list of who is online.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OnlinePlayer {
    /// Their public id.
    pub player: PlayerId,
    /// Their name.
    #[builder(into)]
    pub name: String,
    /// They have an account, and so a profile.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub account: bool,
    /// A program plays under the account.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub bot: bool,
    /// What they are doing. Games of days do not count.
    pub activity: Activity,
    /// The room where they play or wait, if it is public.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
}

/// What somebody who is online is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activity {
    /// Sits in a room that has not started, or looks for a quick match.
    Waiting,
    /// Neither waits nor plays.
    Free,
    /// Has a game under way.
    Playing,
    /// An activity from a later server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

/// A seat that is kept for the receiver. `join` accepts it, and `decline` turns it down.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(transform = require_expiry))]
#[non_exhaustive]
pub struct Invitation {
    /// The inviter's name.
    #[builder(into)]
    pub from: String,
    /// The inviter's id.
    pub player: PlayerId,
    /// The room, with its game, rules and clock, and in `expires_ms` when the invitation lapses.
    #[serde(flatten)]
    pub listing: Listing,
}

/// Other listings may lack it.
#[cfg(feature = "schema")]
fn require_expiry(schema: &mut schemars::Schema) {
    if let Some(serde_json::Value::Array(required)) = schema.get_mut("required") {
        required.push("expires_ms".into());
    }
}

/// An invitation has been accepted, declined or withdrawn, or has lapsed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct InvitationEnded {
    /// The room that it was to.
    pub room: RoomCode,
}

/// What a player keeps from others.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Privacy {
    /// They are left out of `who`, and of a room's `watchers`.
    pub hidden: bool,
    /// Those whose invitations and chat do not reach them, by name.
    pub blocked: Vec<Person>,
}

/// The asker's record against one other player at one game. In a game for more than two, a win is
/// a better rank than the other's.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct HeadToHead {
    /// The other player.
    pub player: PlayerId,
    /// The game's name.
    pub game: String,
    /// The asker's.
    pub wins: u32,
    /// Games in which they had the same rank.
    pub draws: u32,
    /// The asker's.
    pub losses: u32,
}
