//! Escapes control characters, so that untrusted text cannot act on the terminal.

use std::fmt::Write;

use parlor_protocol::is_invisible_control;

/// The text on one line, with a mark in place of each control character.
pub(crate) fn text(text: &str) -> String {
    text.replace(is_invisible_control, "\u{FFFD}")
}

/// The same JSON on one line, with each control character escaped.
pub(crate) fn json(json: &str) -> String {
    let mut line = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            // JSON allows these only as space between its tokens.
            '\0'..' ' => line.push(' '),
            _ if is_invisible_control(c) => drop(write!(line, "\\u{:04x}", u32::from(c))),
            _ => line.push(c),
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn escaped_json_means_the_same() {
        let sent = "{\n\"text\": \"あ\u{9b}2J\u{202e}\u{7f}\\u001b\"}";
        assert_eq!(json(sent), r#"{ "text": "あ\u009b2J\u202e\u007f\u001b"}"#);
        assert_eq!(json(sent).parse::<Value>().unwrap(), sent.parse::<Value>().unwrap());
    }
}
