//! Text for people: translation, widths and notation.

pub mod locale;
