//! Parlor's own record: the game's last state, as a spectator sees it.

use std::cmp::Reverse;

use parlor_protocol::{Outcome, Rules, State, Text};
use serde::Deserialize;
use serde_json::{Deserializer, value::RawValue};

use super::sheet::{self, Sheet};
use crate::text::text;

const LONGEST_NONCE: usize = 64;

/// The little that must be there. The rest is worked out again.
#[derive(Deserialize)]
struct Written {
    game: String,
    #[serde(default)]
    rules: Rules,
    #[serde(default)]
    seats: Vec<Option<Seat>>,
    moves: Vec<String>,
    result: Option<Outcome>,
    deal: Option<Deal>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Seat {
    name: String,
    resigned: bool,
}

#[derive(Deserialize)]
struct Deal {
    seed: Option<String>,
    nonces: Vec<String>,
}

pub(super) fn write(state: &State) -> String {
    // Serializing fails only for a map whose keys are not strings, and there is none.
    serde_json::to_string(state).unwrap_or_default() + "\n"
}

pub(super) fn is_one(text: &str) -> bool {
    let text = text.trim_start();
    let object = text.strip_prefix('[').unwrap_or(text).trim_start().strip_prefix('{');
    object.is_some_and(|fields| fields.trim_start().starts_with('"'))
}

/// One game, an array of them, or one after another.
pub(super) fn read(text: &str) -> impl Iterator<Item = Result<Sheet, Text>> {
    let values = Deserializer::from_str(text).into_iter::<&RawValue>();
    let games = values.flat_map(|value| match value {
        Ok(value) => match serde_json::from_str::<Vec<&RawValue>>(value.get()) {
            Ok(games) => games.into_iter().map(Ok).collect(),
            Err(_) => vec![Ok(value)],
        },
        Err(fault) => vec![Err(fault)],
    });
    games.map(|game| {
        let written = game.and_then(|game| serde_json::from_str(game.get())).map_err(|fault| {
            let cause: String = fault.to_string().chars().take(200).collect();
            text!("record.bad_json", "It is not a game in Parlor's JSON: {cause}.", cause = cause)
        });
        sheet_of(written?)
    })
}

fn sheet_of(Written { game, rules, seats, moves, result, deal }: Written) -> Result<Sheet, Text> {
    let is_nonce = |nonce: &String| {
        nonce.len() <= LONGEST_NONCE && nonce.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    if seats.len() > 4 || deal.as_ref().is_some_and(|deal| !deal.nonces.iter().all(is_nonce)) {
        return Err(sheet::unreadable());
    }
    let seats: Vec<Seat> = seats.into_iter().map(Option::unwrap_or_default).collect();
    // Whoever resigned first ranks last.
    let mut resigned: Vec<_> = (0..seats.len()).filter(|&seat| seats[seat].resigned).collect();
    resigned.sort_by_key(|&seat| Reverse(result.as_ref().and_then(|it| it.ranks.get(seat))));
    Ok(Sheet {
        game,
        rules,
        names: seats.into_iter().map(|seat| seat.name).collect(),
        by_seat: true,
        moves,
        stated: result,
        chance: deal.and_then(|deal| Some((deal.seed?.parse().ok()?, deal.nonces))),
        resigned,
    })
}
