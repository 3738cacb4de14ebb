//! The full-screen interface.

mod theme;
