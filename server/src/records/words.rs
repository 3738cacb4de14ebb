//! The words of a text that people wrote, and the moves within a word.

use std::{borrow::Cow, iter};

use parlor_protocol::games::plain;

use super::moves::{MAX_VALUE_BYTES, PASS, SWAP2_CHOICES, truncated};

/// Takes the first word off a text, in its plain form.
pub(super) fn next_word<'a>(text: &mut &'a str) -> Option<Cow<'a, str>> {
    while !text.is_empty() {
        let word;
        (word, *text) = text.split_once(is_separator).unwrap_or((text, ""));
        let word = if !word.is_ascii() {
            // Normalizing can make it eleven times as long.
            plain(&truncated(word, MAX_VALUE_BYTES)).into()
        } else if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
            word.to_ascii_lowercase().into()
        } else {
            Cow::from(word)
        };
        if !word.is_empty() {
            return Some(word);
        }
    }
    None
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '|' | '"' | '\'' | '`')
        || c.is_whitespace()
        || !c.is_ascii() && "“”「」、。，：".contains(c)
}

fn is_filler(c: char) -> bool {
    matches!(c, '0'..='9' | '.' | '-' | '/' | '*' | '!' | '?' | '+' | '#' | '$' | ')')
        || matches!(c, '–' | '—' | '−' | '½')
}

/// The moves that a word is made of, less numbers and scores; `None` for any other word.
pub(super) fn moves_of(word: &str) -> Option<impl Iterator<Item = &str> + Clone> {
    let mut rest = if word == "--" { PASS } else { word.trim_start_matches(is_filler) };
    // Swap2's choices count here only after another move.
    if choice_at(rest).is_some() {
        return None;
    }
    let mut unchecked = rest;
    while take_move(&mut unchecked).is_some() {}
    unchecked.is_empty().then(|| iter::from_fn(move || take_move(&mut rest)))
}

/// Takes the move that a text begins with, and any filler after it.
fn take_move<'a>(text: &mut &'a str) -> Option<&'a str> {
    let (rest, (first, after)) = (*text, text.as_bytes().split_first()?);
    let digits = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (mv, length) = if first.is_ascii_lowercase() && digits > 0 {
        // In `f5d62.c3`, the 2 begins the next move's number.
        let is_numbered = digits > 1 && matches!(after[digits..], [b'.', _, ..]);
        let length = if is_numbered { 2 } else { 1 + digits };
        (&rest[..length], length)
    } else if let Some(pass) = [PASS, "pa", "ps", "パス"].iter().find(|it| rest.starts_with(**it))
    {
        (PASS, pass.len())
    } else {
        choice_at(rest).map(|choice| (choice, choice.len()))?
    };
    *text = rest[length..].trim_start_matches(is_filler);
    Some(mv)
}

fn choice_at(text: &str) -> Option<&'static str> {
    SWAP2_CHOICES.into_iter().find(|choice| text.starts_with(choice))
}

/// The text without anything in braces or parentheses. An unclosed one stays.
pub(super) fn without_comments(text: String) -> String {
    if !text.contains('(') && !text.contains('{') {
        return text;
    }
    // In place and with no stack, since a file can be nothing but opening parentheses.
    let mut bytes = text.into_bytes();
    let (mut kept, mut depth, mut open_brace) = (0, 0_usize, None);
    for at in 0..bytes.len() {
        let mut byte = bytes[at];
        match (byte, open_brace) {
            (b'{', None) => open_brace = Some(kept),
            (b'}', Some(from)) => (kept, byte, open_brace) = (from, b' ', None),
            (b'(', None) => depth += 1,
            (b')', None) if depth > 0 => {
                // All that this search passes is dropped, so no byte is searched twice.
                let from = bytes[..kept].iter().rposition(|&earlier| earlier == b'(');
                (kept, byte, depth) = (from.unwrap_or(0), b' ', depth - 1);
            }
            _ => {}
        }
        bytes[kept] = byte;
        kept += 1;
    }
    bytes.truncate(kept);
    // Only whole characters were dropped.
    String::from_utf8(bytes).unwrap_or_default()
}
