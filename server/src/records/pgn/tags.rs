//! PGN's tags, as in `[Black "Ann"]`.

use std::iter;

use crate::records::moves::{MAX_VALUE_BYTES, truncated};

pub(super) fn first_values<const N: usize>(header: &str, wanted: [&str; N]) -> [Option<String>; N] {
    let mut values = [None; N];
    for (tag, value) in header.lines().flat_map(tags) {
        if let Some(at) = wanted.iter().position(|wanted| tag.eq_ignore_ascii_case(wanted)) {
            values[at].get_or_insert(value);
        }
    }
    values.map(|value| value.map(|value| unescaped(&truncated(value, MAX_VALUE_BYTES))))
}

pub(super) fn has_a_tag(line: &str) -> bool {
    tags(line).next().is_some()
}

fn tags(mut line: &str) -> impl Iterator<Item = (&str, &str)> {
    iter::from_fn(move || {
        let (name, rest) = line.trim_start().strip_prefix('[')?.split_once(char::is_whitespace)?;
        let rest = rest.trim_start().strip_prefix(['"', '“'])?;
        // Quotes in names are often unescaped, so only one before a bracket ends the value.
        let mut is_escaped = false;
        let (end, after) = rest.char_indices().find_map(|(at, c)| {
            let is_quote = !is_escaped && matches!(c, '"' | '”');
            is_escaped = !is_escaped && c == '\\';
            is_quote
                .then(|| Some((at, rest[at + c.len_utf8()..].trim_start().strip_prefix(']')?)))?
        })?;
        line = after;
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_').then_some((name, &rest[..end]))
    })
}

fn unescaped(value: &str) -> String {
    let mut chars = value.chars();
    iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) }))
        .collect()
}
