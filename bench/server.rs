//! The server that a benchmark measures.

use std::{
    ffi::OsStr,
    io::{BufRead, BufReader},
    net::SocketAddr,
    path::Path,
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result};

/// A real process on loopback, which is killed when this is dropped.
pub struct Server {
    pub process: Child,
    pub address: SocketAddr,
}

impl Server {
    pub fn start(data: &Path, flags: &[&str]) -> Result<Self> {
        Self::start_program(env!("CARGO_BIN_EXE_parlor-server"), data, flags)
    }

    pub fn start_program(program: impl AsRef<OsStr>, data: &Path, flags: &[&str]) -> Result<Self> {
        Self::spawn(
            Command::new(program)
                .args(["--listen", "127.0.0.1:0", "--bot-delay", "0ms", "--log-level", "warn"])
                .args(flags)
                .arg("--data")
                .arg(data),
        )
    }

    /// Any program whose first line gives its address, as Parlor's does.
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let process = command
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {command:?}"))?;
        let mut server = Self { process, address: ([127, 0, 0, 1], 0).into() };
        let mut line = String::new();
        BufReader::new(server.process.stdout.as_mut().context("no output")?)
            .read_line(&mut line)?;
        server.address = line.trim().trim_start_matches("listening on http://").parse()?;
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
