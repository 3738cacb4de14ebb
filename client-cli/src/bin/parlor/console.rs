//! The one way out to stdout, which lets no control character through.

use std::io::{self, Write};

use crate::{failure, printable};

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

    /// Shows what a reader of JSON must be told too, since no message of the server's says it.
    pub(crate) fn note(self, line: String) -> io::Result<()> {
        if self.json {
            failure::report(&line);
        }
        self.say([line])
    }

    pub(crate) fn warn(self, lines: Vec<String>) {
        lines.iter().for_each(|line| failure::report(line));
    }

    pub(crate) fn frame(self, frame: &str) -> io::Result<()> {
        writeln!(io::stdout(), "{}", printable::json(frame))
    }
}
