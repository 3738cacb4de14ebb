//! The syntax that SGF and GGF share: `(;KEY[value]KEY[value][value]…)`.

use std::{iter, str::Chars};

use parlor_protocol::Text;

use super::sheet::unreadable;

/// A game's main line: each value with its key, in order. Nodes do not matter, and variations are dropped.
#[derive(Default)]
pub(super) struct Tree(Vec<(&'static str, String)>);

/// Those that are read. Dialects have many more.
const KEYS: [&str; 13] =
    ["GM", "SZ", "RU", "RE", "PB", "PW", "B", "W", "AB", "AW", "CHOICE", "TY", "BO"];

impl Tree {
    pub fn all(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().map(|(key, value)| (*key, value.trim()))
    }

    pub fn get(&self, wanted: &str) -> Option<&str> {
        self.all().find(|(key, _)| *key == wanted).map(|(_, value)| value)
    }

    pub fn names(&self) -> Vec<String> {
        ["PB", "PW"].map(|key| self.get(key).unwrap_or_default().to_owned()).into()
    }
}

pub(super) fn is_one(text: &str) -> bool {
    next_tree(text).is_some()
}

pub(super) fn trees(mut text: &str) -> impl Iterator<Item = Result<Tree, Text>> {
    iter::from_fn(move || {
        let mut chars = next_tree(text)?.chars();
        let tree = read_tree(&mut chars).ok_or_else(unreadable);
        text = chars.as_str();
        Some(tree)
    })
}

/// From just inside the first `(;` that a property follows.
fn next_tree(text: &str) -> Option<&str> {
    text.match_indices('(').map(|(at, _)| &text[at + 1..]).find(|rest| {
        let node = rest.trim_start().strip_prefix(';').unwrap_or_default().trim_start();
        let after_key = node.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        after_key.len() < node.len() && after_key.trim_start().starts_with('[')
    })
}

/// `None` if the text ends first.
fn read_tree(chars: &mut Chars) -> Option<Tree> {
    let (mut tree, mut depth, mut is_main_line) = (Tree::default(), 1_usize, true);
    let (mut letters, mut key) = (String::new(), None);
    while depth > 0 {
        match chars.next()? {
            '(' => depth += 1,
            ')' => (depth, is_main_line) = (depth - 1, false),
            '[' => {
                if !letters.is_empty() {
                    key = key_of(&letters);
                    letters.clear();
                }
                let value = read_value(chars)?;
                tree.0.extend(key.filter(|_| is_main_line).map(|key| (key, value)));
            }
            letter if letter.is_ascii_alphanumeric() => letters.push(letter),
            _ => {}
        }
    }
    Some(tree)
}

/// Old files spell keys out, as in `AddBlack`, where only the capitals count.
fn key_of(letters: &str) -> Option<&'static str> {
    let capitals = letters.replace(|c: char| c.is_ascii_lowercase(), "");
    let named = |name: &str| KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(name));
    named(letters).or_else(|| named(&capitals))
}

fn read_value(chars: &mut Chars) -> Option<String> {
    let mut value = String::new();
    loop {
        match chars.next()? {
            ']' => return Some(value),
            '\\' => value.extend(chars.next().filter(|&escaped| escaped != '\n')),
            c => value.push(c),
        }
    }
}
