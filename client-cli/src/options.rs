//! How a client signs in and behaves.

use std::time::Duration;

use crate::Roots;

/// The settings of a [`Client`](crate::Client).
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The name wanted. Without one, the server picks.
    pub name: Option<String>,
    /// From an earlier welcome. If the server does not know it, the client signs in under `name`.
    pub token: Option<String>,
    /// The token is an account's. If the server does not know it, the client is refused with
    /// `bad_token`, and does not become a guest of that name.
    pub account: bool,
    /// With `name` and no token that the server knows, signs an account in. It is sent once.
    pub password: Option<String>,
    /// For a server that asks for one.
    pub server_password: Option<String>,
    /// Whom to trust at an `https` or `wss` address. By default, the system's authorities.
    pub roots: Option<Roots>,
    /// How long the server may be silent before the connection counts as dead: 40 s by default.
    /// The client pings about halfway.
    pub dead_after: Duration,
    /// The same while a move awaits its answer: 2.5 s by default, and more on a slow link.
    pub dead_after_move: Duration,
    /// Whether to report each message as an [`Event::Frame`](crate::Event::Frame) too. The
    /// server is then asked for whole states, and never for updates.
    pub frames: bool,
}

impl Options {
    /// The defaults, with a name.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            name: None,
            token: None,
            account: false,
            password: None,
            server_password: None,
            roots: None,
            dead_after: Duration::from_secs(40),
            dead_after_move: Duration::from_millis(2500),
            frames: false,
        }
    }
}
