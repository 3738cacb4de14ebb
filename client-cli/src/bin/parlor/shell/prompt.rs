//! Prompts on stderr, and their answers from stdin.

use std::io::{self, IsTerminal, Write};

use crossterm::{
    event::{self, Event, KeyCode, KeyModifiers},
    terminal::{disable_raw_mode, enable_raw_mode},
};
use parlor_cli::Address;
use tui_input::{Input, backend::crossterm::to_input_request};

use crate::text::{printable, t};

pub(crate) fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub(crate) fn say(line: &str) {
    // If stderr is closed, there is nobody to tell.
    let _ = writeln!(io::stderr(), "{}", printable::text(line));
}

/// Call it before asking for a password.
pub(crate) fn warn_if_unencrypted(server: &Address) {
    if !server.is_secure() && !server.is_loopback() {
        say(&t!("password.unencrypted", server = server));
    }
}

/// `None` if the person gives up. From a pipe, the answer is the next line.
pub(crate) fn word(question: &str) -> Option<String> {
    if is_interactive() {
        write!(io::stderr(), "{question} ").ok()?;
    }
    next_line()
}

/// Like `word`, with no echo.
pub(crate) fn secret(question: &str) -> Option<String> {
    if !io::stdin().is_terminal() {
        return next_line();
    }
    // Echo is off before the prompt shows, so that nothing typed early is echoed.
    enable_raw_mode().ok()?;
    let typed = write!(io::stderr(), "{question} ").ok().and_then(|()| read_hidden_line());
    let _ = disable_raw_mode();
    say("");
    typed.filter(|typed| !typed.is_empty())
}

fn next_line() -> Option<String> {
    let line = io::stdin().lines().next()?.ok()?;
    Some(line.trim_start_matches('\u{FEFF}').to_owned()).filter(|line| !line.is_empty())
}

/// Edits as a text field does, but draws nothing, not even the length.
fn read_hidden_line() -> Option<String> {
    let mut line = Input::default();
    loop {
        let Some(key) = event::read().ok()?.as_key_press_event() else { continue };
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => {
                return Some(line.value_and_reset());
            }
            (KeyCode::Esc, _) | (KeyCode::Char('c' | 'd'), true) => return None,
            _ => _ = to_input_request(&Event::Key(key)).map(|request| line.handle(request)),
        }
    }
}
