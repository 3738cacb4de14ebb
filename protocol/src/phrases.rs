//! The wording that Parlor's own two clients share, as flat JSON objects. Not a stable interface.
//!
//! | key | holds |
//! |---|---|
//! | `name.WORD` | what to call a game, an option, a choice or a level |
//! | `about.GAME` | the game in a sentence |
//! | `rules.GAME`, `rules.GAME.OPTION.CHOICE` | how to play, a paragraph each |
//! | `said.KEY`, `code.CODE` | the server's sentence with that `key`, or for want of that its error `code`; not in English, which the server speaks |

/// English.
pub const EN: &str = include_str!("../phrases/en.json");

/// Japanese.
pub const JA: &str = include_str!("../phrases/ja.json");
