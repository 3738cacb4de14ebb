//! `parlor play`: creates a room, or searches for an opponent.

use parlor_protocol::{Level, TimeControl};

use super::rule_flags::RuleFlags;
use crate::{
    session::{Entry, NewGame, Start},
    text::{Moves, SeatChoice, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(help = t!("usage.game"))]
    game: String,

    #[command(flatten)]
    rules: RuleFlags,

    // A position begins with its empty squares, which are dashes.
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["rated", "quick", "public"], help = t!("usage.setup"))]
    setup: Option<String>,

    #[arg(long, value_parser = parse::moves, help = t!("usage.moves"))]
    moves: Option<Moves>,

    #[arg(long, help = t!("usage.wait"))]
    wait: bool,

    #[arg(long, value_parser = parse::seat, help = t!("usage.seat"))]
    seat: Option<SeatChoice>,

    #[arg(long, value_parser = parse::level, help = t!("usage.level"))]
    level: Option<Level>,

    #[arg(long, help = t!("usage.private"))]
    private: bool,

    #[arg(long, value_name = "MIN+SEC", value_parser = parse::clock, help = t!("usage.clock"))]
    clock: Option<TimeControl>,

    #[arg(long, conflicts_with_all = ["wait", "seat"], help = t!("usage.bots_only"))]
    bots_only: bool,

    #[arg(long, requires = "clock", conflicts_with_all = ["moves", "level", "bots_only"])]
    #[arg(help = t!("usage.rated"))]
    rated: bool,

    #[arg(long, value_name = "NAME", value_parser = parse::player, conflicts_with = "bots_only")]
    #[arg(help = t!("usage.invite"))]
    invite: Vec<String>,

    #[arg(long, requires = "invite", conflicts_with = "private", help = t!("usage.public"))]
    public: bool,

    #[arg(long, value_name = "N", help = t!("usage.series"))]
    series: Option<u64>,

    #[arg(long, value_name = "N", conflicts_with_all = ["clock", "rated", "bots_only"])]
    #[arg(help = t!("usage.days"))]
    days: Option<u64>,

    #[arg(long, conflicts_with_all = ["moves", "wait", "seat", "private", "bots_only", "rated"])]
    #[arg(conflicts_with_all = ["invite", "series", "days"])]
    #[arg(help = t!("usage.quick"))]
    quick: bool,
}

impl Flags {
    pub(super) fn start(&self) -> Start {
        let Self { wait, seat, level, clock, bots_only, rated, series, days, .. } = *self;
        let (game, rules) = (self.game.clone(), self.rules.chosen());
        let moves = self.moves.clone().map(|moves| moves.0);
        let invite = self.invite.clone();
        let private = self.private || !(invite.is_empty() || self.public);
        let new = NewGame {
            game,
            rules,
            setup: self.setup.clone(),
            moves,
            wait,
            seat,
            level,
            private,
            clock,
            bots_only,
            rated,
            invite,
            series,
            days,
        };
        if self.quick { Start::QuickMatch(new) } else { Start::Room(Entry::Create(new)) }
    }
}
