//! The process's standard streams and signals.

pub(crate) mod console;
pub(crate) mod prompt;
pub(crate) mod signals;

pub(crate) use self::console::Console;
