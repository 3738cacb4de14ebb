//! The wall in lines: what happens in each of its games, under that game's code.

use parlor_protocol::State;

use crate::text::{changes, describe, t};

/// With no `old`, the game has just been put on the wall.
pub(super) fn change(old: Option<&State>, new: &State) -> Vec<String> {
    let mut lines = match old {
        Some(old) => changes::between(old, new),
        None => {
            let names = describe::list((0..new.seats.len()).map(|seat| describe::name(new, seat)));
            vec![t!(
                "wall.game_line",
                game = describe::game_in(new),
                names = names,
                count = new.ply
            )]
        }
    };
    if old.is_none_or(|old| old.result.is_none()) {
        lines.extend(changes::result_lines(new));
    }
    lines.iter().map(|line| format!("{}  {line}", new.room)).collect()
}
