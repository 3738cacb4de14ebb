//! The full-screen interface.

mod table;
mod theme;
