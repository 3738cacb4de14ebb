//! `parlor-server admin`: the host's orders, and the running server's answers.
// With no socket to bring it orders, the handler is unused.
#![cfg_attr(not(unix), allow(dead_code))]

mod handler;
mod lists;
mod order;
#[cfg_attr(not(unix), path = "admin/no_socket.rs")]
mod socket;

pub(crate) use self::{
    handler::AdminHandler,
    order::Order,
    socket::{Socket, send},
};

/// What to print for the host, or why the order was not carried out.
type Answer = Result<String, String>;
