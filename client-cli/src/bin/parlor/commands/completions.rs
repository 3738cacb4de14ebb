//! `parlor completions`: prints a shell's completion script.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;

use super::Args;

pub(super) fn run(shell: clap_complete::Shell) -> Result<()> {
    // Buffered, because the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "parlor", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
