//! The fields of the requests about names, accounts and ratings.

use bon::Builder;
use serde::{Deserialize, Serialize};

/// The fields of `rename`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Rename {
    /// The name wanted, which is judged as in `hello`.
    pub name: String,
}

/// The fields of `register`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Register {
    /// 8 to 200 characters.
    pub password: String,
    /// A program will play under this account, and is permanently marked as a bot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub bot: bool,
}

/// The fields of `change_password`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct ChangePassword {
    /// The present password.
    pub password: String,
    /// The password that replaces it.
    pub new_password: String,
}

/// The fields of `sign_out`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SignOut {
    /// Every device, and not only this one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub everywhere: bool,
}

/// The fields of `delete_account`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct DeleteAccount {
    /// The account's password.
    pub password: String,
}

crate::secret_debug!(Register, ChangePassword, DeleteAccount);

/// The fields of `profile`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct AskProfile {
    /// An account's name. Without it, the sender's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// The fields of `leaders`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct AskLeaders {
    /// The game's name.
    pub game: String,
}
