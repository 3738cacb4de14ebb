//! Text for people: translation, widths and notation.

pub(crate) mod changes;
pub(crate) mod columns;
pub(crate) mod describe;
pub(crate) mod errors;
pub(crate) mod history;
pub(crate) mod locale;
pub(crate) mod parse;
pub(crate) mod printable;
pub(crate) mod ratings;
