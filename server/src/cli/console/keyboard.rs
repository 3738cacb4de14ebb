//! The lines that are typed at the server's terminal, if it has one.

use std::{
    io::{self, IsTerminal, Write},
    thread,
};

use tokio::sync::oneshot;

/// Nothing is read until a line is wanted. A subcommand may have its own use for the input, and a
/// console may echo where its cursor was when the read began, over the last command's answer.
#[derive(Default)]
pub(in crate::cli) struct Keyboard {
    /// The read under way, which outlives whoever stopped waiting for it.
    reading: Option<oneshot::Receiver<Option<String>>>,
}

impl Keyboard {
    pub fn is_at_a_terminal(&self) -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    pub async fn line(&mut self) -> Option<String> {
        if !self.is_at_a_terminal() {
            return None;
        }
        let line = self.reading.get_or_insert_with(begin_reading).await;
        self.reading = None;
        line.ok()?
    }

    /// A window that was opened for this program alone would close before an error could be read.
    pub fn hold_own_window(self) {
        if std::env::args_os().len() == 1 && may_own_window() && self.is_at_a_terminal() {
            let _ = writeln!(io::stdout(), "Press Enter to close.");
            let _ = self.reading.unwrap_or_else(begin_reading).blocking_recv();
        }
    }
}

fn begin_reading() -> oneshot::Receiver<Option<String>> {
    let (typed, line) = oneshot::channel();
    // Without the thread there is no line, and there is still a server.
    let _ = thread::Builder::new().name("keyboard".into()).spawn(move || typed.send(read_line()));
    line
}

/// A shell would be the session's leader. In a container, a leader outside it has the id 0, which
/// nix passes on and rustix cannot hold.
#[cfg(unix)]
fn may_own_window() -> bool {
    nix::unistd::getsid(None) == Ok(nix::unistd::getpid())
}

#[cfg(windows)]
fn may_own_window() -> bool {
    true
}

/// The system suspends a job that reads its terminal from the background, so this reads only what
/// is typed while the server is in the foreground.
#[cfg(unix)]
fn read_line() -> Option<String> {
    use std::time::Duration;

    use nix::unistd::getpgrp;
    use rustix::{
        event::{PollFd, PollFlags, poll},
        termios::tcgetpgrp,
    };

    const BACKGROUND_PAUSE: Duration = Duration::from_millis(500);
    let (stdin, mut line) = (io::stdin(), [0; 4096]);
    loop {
        let is_ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], None).is_ok();
        if tcgetpgrp(&stdin).ok()?.as_raw_pid() != getpgrp().as_raw() {
            thread::sleep(BACKGROUND_PAUSE);
        } else if is_ready {
            // A terminal gives one line to a read, and `Stdin` would hide the next from `poll`.
            let length = rustix::io::read(&stdin, &mut line).ok().filter(|&length| length > 0)?;
            return Some(String::from_utf8_lossy(&line[..length]).into_owned());
        }
    }
}

#[cfg(windows)]
fn read_line() -> Option<String> {
    io::stdin().lines().next()?.ok()
}
