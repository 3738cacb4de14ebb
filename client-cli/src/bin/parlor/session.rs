//! Rooms.

pub(crate) mod rooms;
