//! Server passwords: asked for without echo, and saved by server.

use std::{
    collections::BTreeMap,
    io::{self, IsTerminal, Write},
};

use anyhow::{Result, anyhow};
use crossterm::{
    event::{self, KeyCode, KeyModifiers},
    terminal::{disable_raw_mode, enable_raw_mode},
};
use parlor_cli::Address;

use crate::{
    home::{Fault, HomeFile},
    locale::t,
};

fn file() -> Result<HomeFile<BTreeMap<String, String>>, Fault> {
    HomeFile::locate("passwords")
}

pub(crate) fn saved(server: &Address) -> Option<String> {
    file().and_then(|file| file.read()).ok()?.remove(&server.to_string())
}

pub(crate) fn save(server: &Address, password: &str) -> Result<()> {
    let insert = |saved: &mut BTreeMap<_, _>| saved.insert(server.to_string(), password.to_owned());
    let (file, cause) = match file().and_then(|file| file.update(insert)) {
        // That nothing is remembered without a home is told with the identity.
        Ok(_) | Err(Fault::NoHome) => return Ok(()),
        Err(Fault::Unreadable { file, cause }) => (file, cause),
        Err(Fault::Unwritable { file, cause }) => (file, cause.to_string()),
    };
    Err(anyhow!(t!("password.unsaved", file = file, cause = cause)))
}

/// Says `why` and asks; `None` if there is no terminal, or the person gives up.
pub(crate) fn ask(server: &Address, why: &str) -> Option<String> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return None;
    }
    // Echo is off before the prompt shows, so that quick fingers give nothing away.
    enable_raw_mode().ok()?;
    let prompt = t!("password.prompt", server = server);
    let typed = write!(io::stderr(), "{why}\r\n{prompt} ").ok().and_then(|()| read_line());
    let _ = disable_raw_mode();
    let _ = writeln!(io::stderr());
    typed.filter(|typed| !typed.is_empty())
}

fn read_line() -> Option<String> {
    let mut line = String::new();
    loop {
        let Some(key) = event::read().ok()?.as_key_press_event() else { continue };
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => return Some(line),
            (KeyCode::Esc, _) | (KeyCode::Char('c' | 'd'), true) => return None,
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(line.pop()),
            (KeyCode::Char('u'), true) => line.clear(),
            (KeyCode::Char(sign), false) => line.push(sign),
            _ => {}
        }
    }
}
