//! Reading the parts of a game that could otherwise take many times their size in the file.

use std::{borrow::Cow, fmt, marker::PhantomData};

use parlor_protocol::Rules;
use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{MAX_SEATS, value_length};
use crate::records::moves::{MAX_MOVES, MAX_VALUE_BYTES, Moves};

/// In bytes, as in `\ud83d\ude00`.
const MAX_ESCAPE_BYTES: usize = 12;
/// The bytes of all names and values in `rules`. As a tree they can take a hundred times as many.
const MAX_RULES_BYTES: usize = 4096;

/// The same JSON, with its longest strings cut. An error about a string quotes all of it, escaped.
pub(super) fn strings(json: &str) -> Cow<'_, str> {
    if json.len() <= MAX_VALUE_BYTES {
        return json.into();
    }
    let (mut cut, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find('"')
        && let Some(length) = value_length(&rest[start..])
    {
        let (literal, after) = rest[start..].split_at(length);
        let short = (length > MAX_VALUE_BYTES).then(|| cut_string(literal)).flatten();
        cut.extend([&rest[..start], short.as_deref().unwrap_or(literal)]);
        rest = after;
    }
    (cut + rest).into()
}

/// Cut where that splits no escape, and marked so that what is left cannot be read as a move.
fn cut_string(literal: &str) -> Option<String> {
    let starts =
        (MAX_VALUE_BYTES - MAX_ESCAPE_BYTES..MAX_VALUE_BYTES).filter_map(|end| literal.get(..end));
    (starts.map(|start| format!("{start}{}\"", char::REPLACEMENT_CHARACTER)))
        .find(|cut| serde_json::from_str::<String>(cut).is_ok())
}

pub(super) fn moves<'de, D: Deserializer<'de>>(json: D) -> Result<Moves, D::Error> {
    let mut moves = Moves::default();
    json.deserialize_seq(EachItem(|mv: String| moves.push(&mv), PhantomData))?;
    Ok(moves)
}

pub(super) fn times<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<Option<u64>>, D::Error> {
    let mut times = Vec::new();
    let keep =
        |time: Option<u32>| times.extend((times.len() < MAX_MOVES).then_some(time.map(u64::from)));
    json.deserialize_seq(EachItem(keep, PhantomData))?;
    Ok(times)
}

/// Keeps at most one item more than any game has seats, so that a longer list is still refused.
pub(super) fn by_seat<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    json: D,
) -> Result<Vec<T>, D::Error> {
    let mut items = Vec::new();
    let keep = |item: T| {
        if items.len() <= MAX_SEATS {
            items.push(item);
        }
    };
    json.deserialize_seq(EachItem(keep, PhantomData))?;
    Ok(items)
}

pub(super) fn rules<'de, D: Deserializer<'de>>(json: D) -> Result<Rules, D::Error> {
    json.deserialize_map(SmallRules)
}

struct EachItem<T, F>(F, PhantomData<T>);

impl<'de, T: Deserialize<'de>, F: FnMut(T)> Visitor<'de> for EachItem<T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.0(item);
        }
        Ok(())
    }
}

struct SmallRules;

impl<'de> Visitor<'de> for SmallRules {
    type Value = Rules;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Rules, A::Error> {
        let (mut rules, mut size) = (Rules::new(), 0);
        while let Some((name, value)) = entries.next_entry::<String, &RawValue>()? {
            size += name.len() + value.get().len();
            if size > MAX_RULES_BYTES {
                return Err(A::Error::custom(format!(
                    "its rules take over {MAX_RULES_BYTES} bytes"
                )));
            }
            rules.insert(name, serde_json::from_str(value.get()).map_err(A::Error::custom)?);
        }
        Ok(rules)
    }
}
