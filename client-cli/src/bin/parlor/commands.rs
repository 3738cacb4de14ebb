//! The command line.

pub(crate) mod club;
pub(crate) mod engine;
pub(crate) mod load;
pub(crate) mod matches;
pub(crate) mod past;
pub(crate) mod verify;

use std::io::{
    IsTerminal, Write, {self},
};

use clap::{CommandFactory, Parser, Subcommand, builder::FalseyValueParser};
use parlor_cli::{Address, Roots};
use parlor_protocol::{Level, Rules, TimeControl, games::plain};
use serde_json::Value;

use crate::{
    commands::{
        club::Club, engine::Bridge, load::Load, matches::Match, past::Past, verify::Verify,
    },
    profile::account::AccountAction,
    text::{
        locale::{Language, t},
        parse,
        parse::{Moves, RoomName, SeatChoice},
    },
};

#[derive(Parser)]
#[command(name = "parlor", version, about = t!("usage.about"), after_help = examples())]
#[command(next_display_order = 100)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) action: Option<Action>,

    #[arg(long, global = true, value_name = "URL", help = t!("usage.server"))]
    #[arg(env = "PARLOR_SERVER", default_value = "127.0.0.1:7777", value_parser = parse::server)]
    server: Address,

    #[arg(long, global = true, help = t!("usage.name"))]
    pub(crate) name: Option<String>,

    #[arg(long, global = true, value_name = "PASSWORD", help = t!("usage.server_password"))]
    #[arg(env = "PARLOR_SERVER_PASSWORD", hide_env_values = true)]
    pub(crate) server_password: Option<String>,

    #[arg(long, global = true, value_name = "FILE", help = t!("usage.ca_cert"))]
    #[arg(env = "PARLOR_CA_CERT", value_parser = parse::roots)]
    pub(crate) ca_cert: Option<Roots>,

    // Acted on by `language`, before there is any help to show.
    #[arg(long, global = true, env = "PARLOR_LANG", value_parser = parse::language, help = t!("usage.lang"))]
    lang: Option<Language>,

    #[arg(long, global = true, help = t!("usage.plain"))]
    plain: bool,

    #[arg(long, global = true, help = t!("usage.json"))]
    pub(crate) json: bool,

    #[arg(long, global = true, help = t!("usage.ascii"))]
    #[arg(env = "PARLOR_ASCII", value_parser = FalseyValueParser::new())]
    pub(crate) ascii: bool,

    #[arg(long, global = true, help = t!("usage.no_bell"))]
    #[arg(env = "PARLOR_NO_BELL", value_parser = FalseyValueParser::new())]
    pub(crate) no_bell: bool,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    #[command(flatten)]
    Enter(WayIn),

    #[command(about = t!("usage.list"))]
    List,

    #[command(flatten)]
    Past(Past),

    #[command(flatten)]
    Club(Club),

    #[command(subcommand, about = t!("usage.account"))]
    Account(AccountAction),

    #[command(about = t!("usage.completions"))]
    Completions { shell: clap_complete::Shell },

    #[command(about = t!("usage.verify"))]
    Verify(Verify),

    #[command(about = t!("usage.engine"), after_help = t!("usage.engine_examples"))]
    Engine(Bridge),

    #[command(about = t!("usage.match"), after_help = t!("usage.match_examples"))]
    Match(Match),

    #[command(about = t!("usage.load"), after_help = t!("usage.load_advice"))]
    Load(Load),
}

// The commands that lead into a room, in either mode.
#[derive(Subcommand)]
pub(crate) enum WayIn {
    #[command(about = t!("usage.play"))]
    Play(NewGame),

    #[command(about = t!("usage.join"))]
    Join {
        #[arg(value_parser = parse::room, help = t!("usage.room"))]
        room: RoomName,

        #[arg(long, value_parser = parse::seat, help = t!("usage.seat"))]
        seat: Option<SeatChoice>,
    },

    #[command(about = t!("usage.watch"))]
    Watch {
        #[arg(value_parser = parse::room, help = t!("usage.room"))]
        room: Option<RoomName>,
    },
}

#[derive(Clone, Default, clap::Args)]
pub(crate) struct NewGame {
    #[arg(help = t!("usage.game"))]
    pub(crate) game: String,

    #[command(flatten)]
    pub(crate) rules: RuleFlags,

    #[arg(long, value_parser = parse::moves, help = t!("usage.moves"))]
    pub(crate) moves: Option<Moves>,

    #[arg(long, help = t!("usage.wait"))]
    pub(crate) wait: bool,

    #[arg(long, value_parser = parse::seat, help = t!("usage.seat"))]
    pub(crate) seat: Option<SeatChoice>,

    #[arg(long, value_parser = parse::level, help = t!("usage.level"))]
    pub(crate) level: Option<Level>,

    #[arg(long, help = t!("usage.private"))]
    pub(crate) private: bool,

    #[arg(long, value_name = "MIN+SEC", value_parser = parse::clock, help = t!("usage.clock"))]
    pub(crate) clock: Option<TimeControl>,

    #[arg(long, conflicts_with_all = ["wait", "seat"], help = t!("usage.bots_only"))]
    pub(crate) bots_only: bool,

    #[arg(long, requires = "clock", conflicts_with_all = ["moves", "level", "bots_only"])]
    #[arg(help = t!("usage.rated"))]
    pub(crate) rated: bool,

    #[arg(long, conflicts_with_all = ["moves", "wait", "seat", "private", "clock", "bots_only", "rated"])]
    #[arg(help = t!("usage.quick"))]
    pub(crate) quick: bool,
}

#[derive(Clone, Default, clap::Args)]
pub(crate) struct RuleFlags {
    #[arg(long, help = t!("usage.variant"))]
    variant: Option<String>,

    #[arg(long, help = t!("usage.wrap"))]
    wrap: Option<String>,

    #[arg(long, help = t!("usage.joker"))]
    joker: bool,

    #[arg(long, help = t!("usage.opening"))]
    opening: Option<String>,

    #[arg(long = "rule", value_name = "KEY=VALUE", value_parser = parse::rule, help = t!("usage.rule"))]
    other_rules: Vec<(String, Value)>,
}

/// The language asked for, found ahead of the other flags since their help and errors are in it.
pub(crate) fn language() -> Option<String> {
    let words: Vec<_> =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let by_flag =
        words.iter().enumerate().find_map(|(at, word)| match word.strip_prefix("--lang")? {
            "" => words.get(at + 1).cloned(),
            rest => rest.strip_prefix('=').map(str::to_owned),
        });
    by_flag.or_else(|| std::env::var("PARLOR_LANG").ok())
}

pub(crate) fn print_completions(shell: clap_complete::Shell) -> io::Result<()> {
    // Gathered first, because the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "parlor", &mut script);
    io::stdout().write_all(&script)
}

fn examples() -> String {
    [t!("usage.examples"), t!("usage.more_examples")].join("\n")
}

impl NewGame {
    /// What `parlor play GAME` asks for when it is given only rules.
    pub(crate) fn of(game: &str, rules: Rules) -> Self {
        let rules = RuleFlags { other_rules: rules.into_iter().collect(), ..RuleFlags::default() };
        Self { game: game.to_owned(), rules, ..Self::default() }
    }
}

impl RuleFlags {
    /// The rules that were asked for. Which of them a game has is for the server to say.
    pub(crate) fn chosen(&self) -> Rules {
        let words = [("variant", &self.variant), ("wrap", &self.wrap), ("opening", &self.opening)];
        let words =
            words.into_iter().filter_map(|(key, word)| Some((key, plain(word.as_ref()?).into())));
        let named = words.chain(self.joker.then_some(("joker", true.into())));
        named.map(|(key, value)| (key.to_owned(), value)).chain(self.other_rules.clone()).collect()
    }
}

impl WayIn {
    /// The game that an opponent is sought for.
    pub(crate) fn sought(&self) -> Option<&NewGame> {
        match self {
            Self::Play(new) if new.quick => Some(new),
            _ => None,
        }
    }

    /// The level for bots that are seated later.
    pub(crate) fn level(&self) -> Option<Level> {
        match self {
            Self::Play(new) => new.level,
            _ => None,
        }
    }
}

impl Args {
    pub(crate) fn is_full_screen(&self) -> bool {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        io::stdin().is_terminal()
            && io::stdout().is_terminal()
            && !(is_dumb || self.plain || self.json)
    }

    /// The server to use: an invite link's beats `--server`.
    pub(crate) fn address(&self) -> &Address {
        let room = match &self.action {
            Some(
                Action::Enter(WayIn::Join { room, .. } | WayIn::Watch { room: Some(room) })
                | Action::Verify(Verify { room, .. })
                | Action::Engine(Bridge { room, .. }),
            ) => Some(room),
            Some(Action::Past(past)) => past.room(),
            _ => None,
        };
        room.and_then(|room| room.server.as_ref()).unwrap_or(&self.server)
    }
}
