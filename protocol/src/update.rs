//! The shorter spelling of a room's next state.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Move, RoomCode, State, View};

/// What has changed since the room's last state, for a client that said `hello` with `updates`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Update {
    /// The room's code.
    pub room: RoomCode,
    /// The next state's.
    pub rev: u64,
    /// The next state's.
    pub ply: usize,
    /// The moves to append. After any, `turn` is the seat after the last mover's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
    /// Who made them; absent if it was the seat that had the turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub movers: Option<Vec<usize>>,
    /// The cells of `view.board` that now show each symbol, numbered from 0 in reading order.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub board: BTreeMap<String, Vec<usize>>,
    /// Fields that replace those of `view`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub view: Map<String, Value>,
    /// Builds `legal` from the last one that was not empty since the last whole state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub legal: Vec<LegalStep>,
    /// The clock's `left_ms`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<Vec<u64>>,
    /// Fields that replace those of the state, after all of the above.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub set: Map<String, Value>,
}

/// One step through an earlier `legal`. What no step reaches is left out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum LegalStep {
    /// Copies so many of its moves or, if negative, skips them.
    Run(isize),
    /// Adds these moves, which have spaces between.
    Add(String),
}

impl Update {
    /// The state that follows `last`, or `None` if this update does not fit it. `last_legal` is
    /// the last `legal` that was not empty since the last whole state.
    pub fn apply(&self, last: &State, last_legal: &[Move]) -> Option<State> {
        let mut next = State { rev: self.rev, ply: self.ply, ..last.clone() };
        next.moves.extend_from_slice(&self.moves);
        if !self.moves.is_empty() {
            next.movers.extend(self.movers.clone().or_else(|| Some(vec![last.turn?]))?);
            next.turn = next.movers.last()?.checked_add(1)?.checked_rem(next.seats.len());
        }
        next.legal = self.legal_after(last_legal)?;
        if let Some(left_ms) = &self.clock {
            next.clock.as_mut()?.left_ms.clone_from(left_ms);
        }
        if !(self.board.is_empty() && self.view.is_empty()) {
            next.view = View::Unknown(self.view_after(&last.view)?);
            next.view.decode_as(&next.game);
        }
        if !self.set.is_empty() {
            let mut fields = serde_json::to_value(&next).ok()?;
            fields.as_object_mut()?.extend(self.set.clone());
            next = serde_json::from_value(fields).ok()?;
        }
        (next.room == self.room && [next.moves.len(), next.movers.len()] == [self.ply; 2])
            .then_some(next)
    }

    fn legal_after(&self, mut rest: &[Move]) -> Option<Vec<Move>> {
        let mut legal = Vec::new();
        for step in &self.legal {
            match step {
                LegalStep::Add(moves) => legal.extend(moves.split(' ').map(Move::new)),
                LegalStep::Run(length) => {
                    let run = rest.split_off(..length.unsigned_abs())?;
                    legal.extend_from_slice(if *length > 0 { run } else { &[] });
                }
            }
        }
        Some(legal)
    }

    fn view_after(&self, last: &View) -> Option<Value> {
        let mut view = serde_json::to_value(last).ok()?;
        for (symbol, cells) in &self.board {
            let rows = view.get_mut("board")?.as_array_mut()?;
            let width = rows.first()?.as_str()?.len();
            for cell in cells {
                let Value::String(row) = rows.get_mut(cell.checked_div(width)?)? else {
                    return None;
                };
                let column = cell % width..cell % width + 1;
                row.get(column.clone())?;
                row.replace_range(column, symbol);
            }
        }
        view.as_object_mut()?.extend(self.view.clone());
        Some(view)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn applied(changes: &Value) -> Option<Value> {
        let last = json!({
            "room": "K7Q2M9XD", "rev": 4, "game": "later", "rules": {}, "private": false,
            "status": "playing", "seats": [null, null], "owner": 0, "you": 0, "turn": 1, "ply": 0,
            "moves": [], "legal": [], "view": {"board": ["..é", "...."], "n": 1}, "spectators": 0,
            "clock": null, "result": null,
        });
        let mut update = json!({"room": "K7Q2M9XD", "rev": 5, "ply": 1, "moves": ["b2"]});
        update.as_object_mut()?.extend(changes.as_object()?.clone());
        let update: Update = serde_json::from_value(update).unwrap();
        let last_legal = ["a1", "b1", "a2", "b2"].map(Move::new);
        let next = update.apply(&serde_json::from_value(last).unwrap(), &last_legal)?;
        serde_json::to_value(next).ok()
    }

    #[test]
    fn an_update_fits_a_game_that_this_release_does_not_know() {
        let changes = json!({"board": {"o": [5]}, "view": {"n": 2}, "legal": [1, -1, "c1 d1", 1]});
        let next = applied(&changes).unwrap();
        assert_eq!(next["view"], json!({"board": ["..é", ".o.."], "n": 2}));
        assert_eq!(next["legal"], json!(["a1", "c1", "d1", "a2"]));
        assert_eq!((&next["movers"], &next["turn"]), (&json!([1]), &json!(0)));
    }

    #[test]
    fn an_update_that_does_not_fit_gives_no_state() {
        for changes in [
            json!({"ply": 2}),
            json!({"room": "AAAAAAAA"}),
            json!({"movers": [usize::MAX]}),
            json!({"legal": [5]}),
            json!({"legal": [isize::MIN]}),
            json!({"board": {"x": [2]}}),
            json!({"board": {"x": [8]}}),
            json!({"clock": [1, 1]}),
            json!({"set": {"seats": 3}}),
        ] {
            assert_eq!(applied(&changes), None, "{changes}");
        }
    }
}
