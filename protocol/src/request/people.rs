//! The fields of requests about other players.

use bon::Builder;
use serde::{Deserialize, Serialize};

use crate::PlayerId;

/// The fields of `who`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct AskWho {
    /// `true` to be sent changes to the whole list, at most once a second; `false` to stop that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subscribe: Option<bool>,
    /// Keeps this answer to the names that contain it, whatever their case or width.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<String>,
}

/// The fields of `privacy`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SetPrivacy {
    /// Whether to stay off the list of who is online. Without it, nothing changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
}

/// The fields of `block` and `unblock`, which take one of the two.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Block {
    /// An account, a guest who is online, or somebody who is blocked already.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Anybody's id, as a seat or a line of chat gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
}

/// The fields of `head_to_head`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct AskHeadToHead {
    /// The other player.
    pub player: PlayerId,
    /// The game's name.
    pub game: String,
}
