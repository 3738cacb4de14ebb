//! Writing a game as SGF.

use std::fmt::Write;

use parlor_protocol::{Reason, State, games::Point};

use crate::{
    games::{Colour, othello::SetPosition},
    records::{
        ByColour, GOMOKU, OTHELLO, black_seat, date, first_position, moves::PASS, opening_rule,
        timed_moves, times,
    },
};

pub(in crate::records) fn write(state: &State) -> String {
    let game = ByColour::of(state);
    let escaped = |name: &str| name.replace('\\', "\\\\").replace(']', "\\]");
    let mut record = "(;FF[4]CA[UTF-8]".to_owned();
    let _ = match state.rules.get("variant").and_then(|variant| variant.as_str()) {
        Some(variant) => write!(record, "GM[4]SZ[15]RU[{variant}]"),
        None => write!(record, "GM[2]SZ[8]{}", discs(first_position(state))),
    };
    record.extend(opening_rule(state).map(|rule| format!("OPENING[{rule}]")));
    record.extend(state.tournament.as_ref().map(|event| {
        format!("EV[{}]RO[{} (board {})]", escaped(&event.name), event.round, event.board)
    }));
    record.extend(state.finished_ms.map(|ms| format!("DT[{}]", date::write(ms, "-").0)));
    if let Some(clock) = &state.clock {
        let [initial, increment] = [clock.initial_ms, clock.increment_ms].map(times::seconds);
        let _ = write!(record, "TM[{initial}]");
        record.extend((clock.increment_ms > 0).then(|| format!("OT[{increment} fischer]")));
    }
    // The format has no way to say that of a win.
    record.extend(matches!(game.result, Some((Some(_), Reason::Agreement))).then_some("AGREED[]"));
    let (black, white, result) = (escaped(game.black), escaped(game.white), result(&game));
    let _ = writeln!(record, "PC[Parlor]GN[{}]\nPB[{black}]PW[{white}]RE[{result}]", state.room);
    record + &nodes(state) + ")\n"
}

fn nodes(state: &State) -> String {
    let (mut nodes, mut colour) = (String::new(), first_position(state).mover);
    let mut left_ms = [state.clock.as_ref().map_or(0, |clock| clock.initial_ms); 2];
    for ((mv, time_ms), &seat) in timed_moves(state).zip(&state.movers) {
        // Other programs must see the stone that was kept, and can do without the other steps.
        let stone = mv.strip_prefix("keep:").unwrap_or(mv).parse().ok();
        if stone.is_some() || mv == PASS {
            let letters = stone.map(|point| letters(point, &state.game)).unwrap_or_default();
            let _ = write!(nodes, ";{}[{letters}]", initial(colour));
            colour = !colour;
        } else {
            let _ = write!(nodes, ";CHOICE[{mv}]");
        }
        // A clock is its player's, whatever stone they have just placed.
        let own =
            if seat == black_seat(&state.view).index() { Colour::Black } else { Colour::White };
        if let Some((clock, time_ms)) = state.clock.as_ref().zip(time_ms) {
            let left = &mut left_ms[own as usize];
            *left = left.saturating_sub(time_ms) + clock.increment_ms;
            let _ = write!(nodes, "{}L[{}]", initial(own), times::seconds(*left));
        }
    }
    nodes
}

fn discs(SetPosition { board, mover }: SetPosition) -> String {
    let of = |colour| -> String {
        let squares = board.discs(colour).iter();
        squares.map(|square| format!("[{}]", letters(square.point(), OTHELLO))).collect()
    };
    format!("AB{}AW{}PL[{}]", of(Colour::Black), of(Colour::White), initial(mover))
}

fn letters(Point { column, row }: Point, game: &str) -> String {
    let row = if game == GOMOKU { 14 - row } else { row };
    String::from_iter([column, row].map(|line| char::from(b'a' + line)))
}

fn initial(colour: Colour) -> char {
    if colour == Colour::Black { 'B' } else { 'W' }
}

fn result(game: &ByColour) -> String {
    let Some((winner, reason)) = game.result else { return "Void".to_owned() };
    let Some(winner) = winner else { return "0".to_owned() };
    let how = match reason {
        Reason::NoMoves => game.discs[0].abs_diff(game.discs[1]).to_string(),
        Reason::Resignation => "R".to_owned(),
        Reason::Timeout => "T".to_owned(),
        Reason::Forfeit => "F".to_owned(),
        _ => String::new(),
    };
    format!("{}+{how}", initial(winner))
}
