//! An authoritative WebSocket server for sevens, othello and gomoku.
//!
//! The `parlor-server` binary is the usual way to run it. To run one inside another program:
//!
//! ```
//! use parlor_server::{Config, Server};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut config = Config::default();
//! config.listen = "127.0.0.1:0".parse()?;
//! config.data = Some(":memory:".into());
//!
//! let server = Server::bind(config).await?;
//! println!("connect to ws://{}/ws", server.local_addr());
//! let shutdown = async { /* the server stops when this ends */ };
//! server.run(shutdown).await;
//! # Ok(())
//! # }
//! ```

mod admin;
mod analysis;
mod archive;
mod bots;
mod catalog;
mod cli;
#[cfg(feature = "cluster")]
mod cluster;
mod config;
mod coordinator;
mod games;
mod journal;
mod lobby;
mod matchmaking;
mod metrics;
mod net;
mod players;
mod pubsub;
mod ratings;
mod records;
mod room;
mod server;
mod start_error;
mod store;
mod text;
mod time;
mod tournament;
mod workers;

#[doc(hidden)]
pub use cli::main;
pub use config::{Config, StandingTable};
pub use server::Server;
pub use start_error::StartError;
