//! `parlor`: plays and watches games on a Parlor server from a terminal.

mod args;
mod deals;
mod failure;
mod home;
mod identities;
mod line;
mod link;
mod locale;
mod news;
mod printable;
mod seating;
mod verify;
mod wording;

use std::{io, process::ExitCode};

use clap::Parser;

use crate::args::Args;

// The worker keeps the connection alive while this thread is held up by a slow reader of stdout.
#[tokio::main(worker_threads = 1)]
async fn main() -> ExitCode {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            failure::report(&failure::of_usage(&error));
            return ExitCode::from(2);
        }
    };
    match line::run(&args).await {
        Err(error) if !is_closed_pipe(&error) => {
            failure::report(&failure::explain(&error, args.address()));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Whoever read the output has had enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
