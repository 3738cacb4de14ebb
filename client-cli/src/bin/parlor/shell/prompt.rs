//! Prompts on stderr, and their answers from stdin.

use std::io::{self, IsTerminal, Write};

use crossterm::{
    cursor::MoveToColumn,
    event::{self, Event, KeyCode, KeyModifiers},
    execute,
    style::Print,
    terminal::{Clear, ClearType, disable_raw_mode, enable_raw_mode},
};
use parlor_cli::Address;
use tui_input::{Input, backend::crossterm::to_input_request};
use unicode_width::UnicodeWidthStr;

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
    if is_interactive() { ask(question, true) } else { next_line() }
}

/// Like `word`, but shows nothing of what is typed, not even its length.
pub(crate) fn secret(question: &str) -> Option<String> {
    if io::stdin().is_terminal() { ask(question, false) } else { next_line() }
}

fn ask(question: &str, is_shown: bool) -> Option<String> {
    // Echo is off before the prompt shows, so that nothing typed early is echoed.
    enable_raw_mode().ok()?;
    let column = is_shown.then(|| question.width() + 1);
    let typed = write!(io::stderr(), "{question} ").ok().and_then(|()| edit_line(column));
    let _ = disable_raw_mode();
    say("");
    typed.filter(|typed| !typed.is_empty())
}

fn next_line() -> Option<String> {
    let line = io::stdin().lines().next()?.ok()?;
    Some(line.trim_start_matches('\u{FEFF}').to_owned()).filter(|line| !line.is_empty())
}

/// Edits as a text field does, and draws the text from `column` if there is one.
fn edit_line(column: Option<usize>) -> Option<String> {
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
        if let Some(column) = column {
            let to = |offset| MoveToColumn((column + offset) as u16);
            let (text, rest) = (Print(printable::text(line.value())), ClearType::UntilNewLine);
            execute!(io::stderr(), to(0), text, Clear(rest), to(line.visual_cursor())).ok()?;
        }
    }
}
