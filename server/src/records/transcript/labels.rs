//! Colours in plain text: before a player's name, before a move, and as swap2's choices.

use crate::{
    games::Colour,
    records::{
        GOMOKU,
        moves::{Moves, PASS},
        parsed::is_swap2_choice,
        words::{Lexer, Token},
    },
};

const MAX_NAME_LINE_BYTES: usize = 256;
const NAME_LABELS: [(Colour, [&str; 5]); 2] = [
    (Colour::Black, ["black", "黒", "黒番", "黑", "黑方"]),
    (Colour::White, ["white", "白", "白番", "白", "白方"]),
];

/// From a line such as `Black: Ann Reed`, with its length.
pub(super) fn name_at(text: &str) -> Option<(Colour, &str, usize)> {
    let line = text[..text.floor_char_boundary(MAX_NAME_LINE_BYTES)].split('\n').next()?;
    let (label, name) = line.split_once(':').filter(|_| line.len() + 4 < MAX_NAME_LINE_BYTES)?;
    let is_label = |word: &&str| word.eq_ignore_ascii_case(label.trim());
    let (colour, _) = NAME_LABELS.iter().find(|(_, words)| words.iter().any(is_label))?;
    let mut tokens = Lexer::default().tokens(name);
    let first = tokens.find(|token| matches!(token, Token::Word(_) | Token::Moves(_)))?;
    matches!(first, Token::Word(_)).then_some((*colour, name.trim(), line.len()))
}

/// The moves among a run's items. In gomoku a colour that is named twice running has followed a pass.
pub(super) fn without_labels(items: &[String], game: &str) -> Moves {
    let is_move = |item: &&String| colour_of(item).is_none() && *item != "two";
    let items = &items[items.iter().take_while(|item| *item == PASS).count()..];
    if game != GOMOKU {
        return items.iter().filter(is_move).collect();
    }
    // Swap2 has no choice before its third stone, so a colour there is a label.
    let early = items.iter().take(3).any(|item| is_swap2_choice(item));
    let has_both = [Colour::Black, Colour::White]
        .map(|colour| items.iter().any(|item| colour_of(item) == Some(colour)));
    let is_labelled = has_both == [true; 2] && items.first().and_then(|it| colour_of(it)).is_some();

    let (mut moves, mut last_colour, mut label) = (Moves::default(), None, None);
    for item in items {
        let is_time_to_choose =
            matches!(&moves[..], [_, _, _]) || moves.len() == 6 && moves[3] == "two";
        if is_move(&item) {
            if is_labelled && label.is_some() && label == last_colour {
                moves.push(PASS);
            }
            last_colour = label.take();
            moves.push(item);
        } else if is_swap2_choice(item) && is_time_to_choose && !early {
            moves.push(item);
        } else {
            label = colour_of(item);
        }
    }
    moves
}

fn colour_of(item: &str) -> Option<Colour> {
    match item {
        "black" | "x" => Some(Colour::Black),
        "white" | "o" => Some(Colour::White),
        _ => None,
    }
}
