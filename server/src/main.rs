//! The Parlor server.
fn main() {}
