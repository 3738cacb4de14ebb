//! Colours in plain text: before a player's name, before a move, and as swap2's choices.

use crate::{
    games::Colour,
    records::{
        GOMOKU,
        moves::{Moves, PASS},
        parsed::is_swap2_choice,
        words::{Lexer, Token, moves_of},
    },
};

const MAX_NAME_LINE_BYTES: usize = 256;
const NAME_LABELS: [(Colour, [&str; 5]); 2] = [
    (Colour::Black, ["black", "黒", "黒番", "黑", "黑方"]),
    (Colour::White, ["white", "白", "白番", "白", "白方"]),
];

/// From a line such as `Black: Ann Reed`, with its length up to any moves or the other name.
pub(super) fn name_at(text: &str) -> Option<(Colour, &str, usize)> {
    let line = text[..text.floor_char_boundary(MAX_NAME_LINE_BYTES)].split('\n').next()?;
    let (label, name) = line.split_once(':').filter(|_| line.len() + 4 < MAX_NAME_LINE_BYTES)?;
    let is_label = |word: &&str| word.eq_ignore_ascii_case(label.trim());
    let (colour, _) = NAME_LABELS.iter().find(|(_, words)| words.iter().any(is_label))?;
    let is_other_label =
        |word: &str| NAME_LABELS.iter().flat_map(|it| it.1).any(|it| it.eq_ignore_ascii_case(word));
    let (mut lexer, mut end, mut is_a_name) = (Lexer::default(), name.len(), false);
    while let (before, Some(token)) = (lexer.at, lexer.next(name)) {
        let written = name[before..lexer.at].trim_start_matches(|c: char| !c.is_alphabetic());
        let (moves, is_on_a_board) = match &token {
            Token::Moves(word) => {
                (moves_of(word).map_or(0, Iterator::count), !word.starts_with(|c| c > 'p'))
            }
            _ => (0, false),
        };
        if is_other_label(written) && name[lexer.at..].starts_with(':')
            || is_on_a_board && (moves >= 3 || !is_a_name)
        {
            end = lexer.at - written.len();
            break;
        }
        is_a_name |= matches!(token, Token::Word(_) | Token::Moves(_));
    }
    let length = label.len() + 1 + end;
    is_a_name.then_some((*colour, name[..end].trim_matches([' ', '\t', ',', ';']), length))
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

    // Dashes between all the moves only part them.
    let has_dashes = items.len() > 4 && items.iter().skip(1).step_by(2).all(|item| item == PASS);

    let (mut moves, mut label) = (Moves::default(), None);
    // With marks, either may be the first player's.
    let mut last_colour = items.first().filter(|first| *first == "white").map(|_| Colour::White);
    for item in items.iter().filter(|item| !has_dashes || *item != PASS) {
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
