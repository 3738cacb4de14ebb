//! An authoritative WebSocket server for sevens, othello and gomoku.

mod bots;
mod catalog;
mod games;
mod lobby;
mod players;
mod room;
mod store;
mod text;
mod time;
