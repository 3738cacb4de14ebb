//! `parlor`: plays and watches games on a Parlor server from a terminal.

mod commands;
mod engine;
mod line;
mod profile;
mod room_state;
mod session;
mod shell;
mod text;
mod tui;

use std::{io, process::ExitCode};

use clap::Parser;

use crate::{
    commands::{Action, Args, past::Past},
    shell::console,
    text::{errors, locale, printable},
    tui::Start,
};

// The worker keeps the connection alive while this thread is held up by a slow reader of stdout.
#[tokio::main(worker_threads = 1)]
async fn main() -> ExitCode {
    locale::choose(commands::language().as_deref());
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            console::warn(&errors::usage_error(&error));
            return ExitCode::from(2);
        }
    };
    match run(&args).await {
        Err(error) if !is_closed_pipe(&error) => {
            console::warn(&errors::with_advice(&error, args.address()));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

async fn run(args: &Args) -> anyhow::Result<()> {
    match &args.action {
        Some(Action::Completions { shell }) => Ok(commands::print_completions(*shell)?),
        Some(Action::List) => line::list(args).await,
        Some(Action::Verify(asked)) => line::verify(args, asked).await,
        Some(Action::Engine(bridge)) => commands::engine::run(args, bridge).await,
        Some(Action::Match(plan)) => commands::matches::run(args, plan).await,
        Some(Action::Load(plan)) => commands::load::run(args, plan).await,
        Some(Action::Club(asked)) => line::club(args, asked).await,
        Some(Action::Account(task)) => line::account(args, task).await,
        Some(Action::Enter(way)) if args.is_full_screen() => tui::run(args, Start::Room(way)).await,
        Some(Action::Enter(way)) => line::visit(args, way).await,
        Some(Action::Past(Past::History { account: None, page })) if args.is_full_screen() => {
            tui::run(args, Start::History(page.get())).await
        }
        Some(Action::Past(Past::Replay { source, game })) if args.is_full_screen() => {
            tui::run(args, Start::Replay(source, game.as_deref())).await
        }
        Some(Action::Past(asked)) => line::past(args, asked).await,
        None if args.is_full_screen() => tui::run(args, Start::Lobby).await,
        None => line::greet(args).await,
    }
}

/// Whoever read the output has had enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
