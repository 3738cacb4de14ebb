//! The command line, and the flags that every subcommand takes.

use std::io::{self, IsTerminal};

use clap::{Parser, builder::FalseyValueParser};
use parlor_cli::{Address, Roots};

use super::Subcommand;
use crate::{
    profile::LoginSettings,
    shell::Console,
    text::{locale::Language, parse, t},
};

#[derive(Parser)]
#[command(name = "parlor", version, about = t!("usage.about"), after_help = examples())]
#[command(next_display_order = 100)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(super) subcommand: Option<Subcommand>,

    #[arg(long, global = true, value_name = "URL", help = t!("usage.server"))]
    #[arg(env = "PARLOR_SERVER", default_value = "127.0.0.1:7777", value_parser = parse::server)]
    server: Address,

    #[arg(long, global = true, help = t!("usage.name"))]
    pub(super) name: Option<String>,

    #[arg(long, global = true, value_name = "PASSWORD", help = t!("usage.server_password"))]
    #[arg(env = "PARLOR_SERVER_PASSWORD", hide_env_values = true)]
    server_password: Option<String>,

    #[arg(long, global = true, value_name = "FILE", help = t!("usage.ca_cert"))]
    #[arg(env = "PARLOR_CA_CERT", value_parser = parse::roots)]
    ca_cert: Option<Roots>,

    // Read by `language`, before the help is built.
    #[arg(long, global = true, env = "PARLOR_LANG", value_parser = parse::language, help = t!("usage.lang", tags = Language::tags()))]
    lang: Option<Language>,

    #[arg(long, global = true, help = t!("usage.plain"))]
    plain: bool,

    #[arg(long, global = true, help = t!("usage.json"))]
    json: bool,

    #[arg(long, global = true, help = t!("usage.ascii"))]
    #[arg(env = "PARLOR_ASCII", value_parser = FalseyValueParser::new())]
    pub(super) ascii: bool,

    #[arg(long, global = true, help = t!("usage.no_bell"))]
    #[arg(env = "PARLOR_NO_BELL", value_parser = FalseyValueParser::new())]
    pub(super) no_bell: bool,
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

fn examples() -> String {
    [t!("usage.examples"), t!("usage.more_examples")].join("\n")
}

impl Args {
    /// The server to use: an invite link's beats `--server`.
    pub(crate) fn address(&self) -> &Address {
        self.subcommand.as_ref().and_then(Subcommand::server).unwrap_or(&self.server)
    }

    pub(super) fn is_full_screen(&self) -> bool {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        io::stdin().is_terminal()
            && io::stdout().is_terminal()
            && !(is_dumb || self.plain || self.json)
    }

    pub(super) fn console(&self) -> Console {
        Console { json: self.json }
    }

    pub(super) fn login_settings(&self) -> LoginSettings {
        LoginSettings {
            server: self.address().clone(),
            name: self.name.clone(),
            server_password: self.server_password.clone().filter(|given| !given.is_empty()),
            roots: self.ca_cert.clone(),
            frames: self.json,
        }
    }
}
