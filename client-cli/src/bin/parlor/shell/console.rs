//! All printing to stdout, and warnings on stderr. Control characters are escaped.

use std::io::{self, Write};

use crate::text::printable;

#[derive(Clone, Copy)]
pub(crate) struct Console {
    /// Stdout carries the server's messages and nothing else.
    pub(crate) json: bool,
}

impl Console {
    /// Shows prose. Each item may be several lines.
    pub(crate) fn say(self, items: impl IntoIterator<Item = String>) -> io::Result<()> {
        if self.json {
            return Ok(());
        }
        let mut text = String::new();
        for item in items {
            for line in item.split('\n') {
                text += &printable::text(line.trim_end());
                text.push('\n');
            }
        }
        io::stdout().write_all(text.as_bytes())
    }

    /// Shows a line of the client's own. With `--json` it goes to stderr.
    pub(crate) fn note(self, line: String) -> io::Result<()> {
        if self.json {
            warn(&line);
        }
        self.say([line])
    }

    pub(crate) fn frame(self, frame: &str) -> io::Result<()> {
        writeln!(io::stdout(), "{}", printable::json(frame))
    }
}

/// Writes a line to stderr.
pub(crate) fn warn(line: &str) {
    // If stderr is closed too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "parlor: {}", printable::text(line));
}

pub(crate) fn warn_all(lines: impl IntoIterator<Item = String>) {
    lines.into_iter().for_each(|line| warn(&line));
}
