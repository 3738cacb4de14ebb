//! `parlor-server admin`: the host's orders, and the running server's answers.
// With no socket to bring it orders, the desk stands unused.
#![cfg_attr(not(unix), allow(dead_code))]

mod desk;
mod lists;
mod order;
mod reach;
#[cfg_attr(not(unix), path = "admin/no_socket.rs")]
mod socket;

pub(crate) use self::{
    desk::Desk,
    order::Order,
    reach::Reach,
    socket::{Socket, send},
};

/// What to print for the host, or why the order was not carried out.
type Answer = Result<String, String>;
