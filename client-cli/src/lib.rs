//! A client for a Parlor server that survives lost connections and restarts.
//!
//! A [`Client`] sends the requests of [`parlor_protocol`] and reports what the server pushes as
//! [`Event`]s. This one plays a game of othello against a bot:
//!
//! ```
//! use parlor_cli::{Answer, Client, Event, Options};
//! use parlor_protocol::{Request, request::{Create, Start}};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let mut config = parlor_server::Config::default();
//! # config.listen = "127.0.0.1:0".parse()?;
//! # config.data = Some(":memory:".into());
//! # config.bot_delay = std::time::Duration::ZERO;
//! # let server = parlor_server::Server::bind(config).await?;
//! # let address = server.local_addr().to_string();
//! # tokio::spawn(server.run(std::future::pending()));
//! let client = Client::connect(&address.parse()?, Options::named("aki")).await?;
//!
//! let create = Request::Create(Create::builder().game("othello").build());
//! let Answer::State(opened) = client.request(create).await? else { unreachable!() };
//! client.request(Request::Start(Start::builder().room(opened.room.as_str()).build())).await?;
//!
//! let mut answered = None;
//! while let Some(event) = client.next().await {
//!     let Event::State(state) = event else { continue };
//!     if let Some(result) = &state.result {
//!         println!("ranks by seat: {:?}", result.ranks);
//!         break;
//!     }
//!     // A position comes again when, say, a spectator arrives.
//!     if let Some(choice) = state.legal.first() && answered != Some(state.ply) {
//!         answered = Some(state.ply);
//!         client.play(&state, choice).await?;
//!     }
//! }
//! client.close().await;
//! # Ok(()) }
//! ```

mod address;
mod client;
mod error;
mod event;
mod options;
mod tls;

pub use address::{Address, BadAddress};
pub use client::{Client, Download};
pub use error::Error;
pub use event::{Answer, Event};
pub use options::Options;
pub use tls::{BadRoots, Roots, TlsFault};
