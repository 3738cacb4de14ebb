//! The lines of stdin.

use std::{
    io::{self, BufRead, Read},
    thread,
};

use parlor_protocol::MAX_REQUEST_BYTES;
use tokio::sync::mpsc;

/// Reads on a plain thread, which unlike a task of tokio's does not hold up the program's exit.
pub(super) fn lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(line) = read_line(&mut stdin)
            && sender.blocking_send(line).is_ok()
        {}
    });
    lines
}

/// Cuts a line short where it is too long to send anyway.
fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    input.by_ref().take(MAX_REQUEST_BYTES as u64).read_until(b'\n', &mut line).ok()?;
    if line.len() == MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    (!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned())
}
