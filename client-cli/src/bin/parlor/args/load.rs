//! The command that puts a server under load.

use std::{num::NonZeroUsize, time::Duration};

use super::{RuleFlags, values};
use crate::locale::t;

#[derive(Clone, clap::Args)]
pub(crate) struct Load {
    #[arg(default_value = "gomoku", help = t!("usage.game"))]
    pub(crate) game: String,

    #[command(flatten)]
    pub(crate) rules: RuleFlags,

    #[arg(long, value_name = "N", default_value = "100", help = t!("usage.load_games"))]
    pub(crate) games: NonZeroUsize,

    #[arg(long, value_name = "N", default_value = "0", help = t!("usage.load_spectators"))]
    pub(crate) spectators: usize,

    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = values::duration, help = t!("usage.load_pace"))]
    pub(crate) pace: Duration,

    #[arg(long, conflicts_with = "pace", help = t!("usage.load_flat_out"))]
    pub(crate) flat_out: bool,

    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = values::duration, help = t!("usage.load_duration"))]
    pub(crate) duration: Duration,
}
