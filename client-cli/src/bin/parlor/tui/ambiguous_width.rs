//! Symbols such as ● and ─ take one column in most terminals, and two in many East Asian ones.

use std::{collections::VecDeque, io, num::NonZeroU16};

use crossterm::{
    cursor::{self, MoveTo},
    event::Event,
    execute,
    style::Print,
    terminal::{Clear, ClearType},
};
use ratatui::buffer::{Buffer, Cell, CellDiffOption};
use unicode_width::UnicodeWidthStr;

/// One of each kind that is drawn, since a terminal may widen only some kinds.
const SAMPLE: &str = "●─♠▄·→";

/// Prints some symbols, and asks where that has left the cursor. A terminal that does not answer
/// counts as narrow. Input that comes meanwhile is added to `typed`.
pub(super) fn is_wide(typed: &mut VecDeque<Event>) -> io::Result<bool> {
    execute!(io::stdout(), MoveTo(0, 0), Print(SAMPLE))?;
    let column = if answers(typed)? { cursor::position().ok().map(|(x, _)| x) } else { None };
    execute!(io::stdout(), Clear(ClearType::All))?;
    Ok(column.is_some_and(|column| usize::from(column) > SAMPLE.width()))
}

/// `cursor::position` would wait two seconds for a terminal that never answers, so this asks first.
#[cfg(unix)]
fn answers(typed: &mut VecDeque<Event>) -> io::Result<bool> {
    use std::time::{Duration, Instant};

    use crossterm::event;
    use rustix::event::{PollFd, PollFlags, poll};

    const TIMEOUT: Duration = Duration::from_millis(500);
    let (stdin, deadline) = (io::stdin(), Instant::now() + TIMEOUT);
    while let Some(left) = deadline.checked_duration_since(Instant::now()) {
        execute!(io::stdout(), Print("\x1b[6n"))?;
        let mut input = [PollFd::new(&stdin, PollFlags::IN)];
        if poll(&mut input, left.try_into().ok().as_ref()).is_err() {
            continue;
        }
        if input[0].revents() != PollFlags::IN {
            break;
        }
        // crossterm keeps the answer to itself, so input that is no event is the answer.
        if !event::poll(Duration::ZERO)? {
            return Ok(true);
        }
        while event::poll(Duration::ZERO)? {
            typed.push_back(event::read()?);
        }
    }
    Ok(false)
}

#[cfg(not(unix))]
fn answers(_: &mut VecDeque<Event>) -> io::Result<bool> {
    Ok(true)
}

/// Gives each such symbol in a name or in chat its second column, from the next spare space before
/// the pane's border, so that all beyond stays in place. With no space, the text loses its end.
pub(super) fn widen(buffer: &mut Buffer) {
    const TWO: NonZeroU16 = NonZeroU16::new(2).unwrap();
    let width = usize::from(buffer.area.width).max(1);
    for row in buffer.content.chunks_mut(width) {
        for at in 0..row.len() {
            if (row[at].symbol().width(), row[at].symbol().width_cjk()) != (1, 2) {
                continue;
            }
            let border = row[at..].iter().position(|cell| cell.symbol() == "|");
            let end = border.map_or(row.len(), |border| at + border);
            let text = &mut row[at..end];
            let Some(spare) = spare_cell(text) else {
                text[0].set_symbol(" ");
                continue;
            };
            text[spare].set_symbol(" ");
            text[1..=spare].rotate_right(1);
            text[0].set_diff_option(CellDiffOption::ForcedWidth(TWO));
        }
    }
}

/// The first of two spaces in a row, or else where the last character begins; never the first cell.
fn spare_cell(text: &[Cell]) -> Option<usize> {
    let is_blank = |at: usize| text.get(at).is_none_or(|cell| cell.symbol() == " ");
    // The cell after a wide character is blank too, but is covered by it.
    let mut starts = (1..text.len()).filter(|&at| text[at - 1].symbol().width() < 2);
    starts.clone().find(|&at| is_blank(at) && is_blank(at + 1)).or(starts.next_back())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_widened_symbol_moves_nothing_beyond_its_pane() {
        for (drawn, shown) in [
            ("☆a☆ b   you|x", "☆a☆ b you|x"),
            ("…あ  |x", "…あ |x"),
            ("…abc|x", "…ab|x"),
            ("…aあ|x", "…a |x"),
            ("ab…|x", "ab |x"),
        ] {
            let mut buffer = Buffer::with_lines([drawn]);
            widen(&mut buffer);
            let mut line = String::new();
            while let Some(cell) = buffer.content.get(line.width_cjk()) {
                line += cell.symbol();
            }
            assert_eq!((line.as_str(), line.width_cjk()), (shown, drawn.width()));
        }
    }
}
