//! Undoing a wrap at a fixed column, which can fall inside a move.

/// No line of a list is as long.
const NARROWEST: usize = 32;

/// If some line is cut inside a move, every line of that very length goes on with the next.
pub(super) fn unfolded(text: String) -> String {
    let mut pairs = text.split('\n').zip(text.split('\n').skip(1));
    let Some((cut, _)) = pairs.find(|(line, next)| is_cut_inside_a_move(line, next)) else {
        return text;
    };
    let joined = |line| {
        if str::len(line) == cut.len() + 1 { str::trim_end_matches(line, '\n') } else { line }
    };
    text.split_inclusive('\n').map(joined).collect()
}

fn is_cut_inside_a_move(line: &str, next: &str) -> bool {
    let is_letter = |byte: &u8| matches!(byte.to_ascii_lowercase(), b'a'..=b'o');
    let (line, next) = (line.as_bytes(), next.as_bytes());
    let digits = next.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
    let is_a_row =
        matches!(digits, 1 | 2) && next.get(digits).is_none_or(|it| *it == b' ' || is_letter(it));
    line.len() >= NARROWEST
        && is_a_row
        && match line {
            [.., b'0'..=b'9', b' ', letter] | [.., b'0'..=b'9', letter] => is_letter(letter),
            // A line that begins with a number is followed by another such, and by no digit of a row.
            [first, .., letter, b'1'] => {
                is_letter(letter) && !first.is_ascii_digit() && digits == 1 && next[0] <= b'5'
            }
            _ => false,
        }
}
