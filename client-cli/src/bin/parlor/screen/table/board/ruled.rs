//! A board of ruled lines with a character for each piece, which any terminal can show.

use parlor_protocol::games::Point;
use ratatui::{
    layout::{Position, Rect},
    style::Style,
};

use super::{Board, Cell, Piece, stone_sign};
use crate::screen::table::{canvas::Canvas, palette};

const JOINTS: [[&str; 3]; 3] = [["┌", "┬", "┐"], ["├", "┼", "┤"], ["└", "┴", "┘"]];

pub(super) fn draw(
    board: &Board,
    canvas: &mut Canvas,
    cursor: Option<Point>,
    contents: impl Iterator<Item = (Point, Cell)>,
) {
    let Board { make, theme, .. } = *board;
    canvas.fill(board.frame, theme.ink_on(make.line, make.grounds[0]));
    let has_lines = make.is_go_board || board.cell_height > 1;
    if has_lines {
        draw_lines(board, canvas);
    }
    // A thin letter shows its colour poorly, so it stands on a tile of it.
    let stone = |own, other| theme.sign(theme.ink(own), theme.ink_on(other, own));
    for (point, Cell { piece, mark }) in contents {
        let Position { x, y } = board.middle(point);
        let sign = match piece {
            Piece::None if has_lines => None,
            Piece::None => Some((".", theme.ink(make.line))),
            Piece::Black => Some((stone_sign(theme, true), stone(palette::BLACK, palette::WHITE))),
            Piece::White => Some((stone_sign(theme, false), stone(palette::WHITE, palette::BLACK))),
            Piece::Hint => Some((theme.sign("·", "*"), theme.ink(make.label).bold())),
            Piece::Foul => Some((theme.sign("×", "!"), theme.ink(palette::RED).bold())),
            Piece::Token { sign, ink, ground, .. } => {
                Some((sign, theme.ink_on(ink, ground).bold()))
            }
        };
        if let Some((sign, style)) = sign {
            canvas.write(x, y, sign, style.not_dim());
        }
        let surroundings = Rect::new(x - 1, y, 3, 1);
        if let (Piece::Token { ground, .. }, true) = (piece, has_lines) {
            canvas.tint(surroundings, Style::new().bg(theme.colour(ground)));
        }
        if let Some(mark) = mark {
            if theme.can_paint() {
                canvas.tint(surroundings, Style::new().bg(theme.colour(mark.ground)));
            }
            if !theme.can_paint() || piece == Piece::None {
                let style = theme.ink(make.label).not_dim().bold();
                canvas.write(x - 1, y, mark.brackets[0], style);
                canvas.write(x + 1, y, mark.brackets[1], style);
            }
        }
    }
    if let Some(Position { x, y }) = cursor.map(|cursor| board.middle(cursor)) {
        let style = match theme.has_colour() {
            true => Style::new().bg(theme.colour(palette::CURSOR)),
            false => Style::new().not_dim().reversed(),
        };
        canvas.tint(Rect::new(x - 1, y, 3, 1), style);
    }
}

/// Through the points of a go board, and around the cells of any other.
pub(super) fn draw_lines(board: &Board, canvas: &mut Canvas) {
    let Board { make, theme, cell_width, cell_height, .. } = *board;
    let corner = board.point(0, 0);
    let first =
        if make.is_go_board { board.middle(corner) } else { board.area_of(corner).as_position() };
    let spans = |count: u16| count.saturating_sub(make.is_go_board.into());
    let (width, height) = (spans(board.columns) * cell_width, spans(board.rows) * cell_height);
    let third = |at, end| usize::from(at > 0) + usize::from(at == end);
    let style = if theme.has_colour() { Style::new() } else { theme.dim() };
    for down in 0..=height {
        for across in 0..=width {
            let sign = match (across % cell_width, down % cell_height) {
                // A field of plus signs would drown the stones.
                (0, 0) if theme.is_ascii() && cell_height == 1 => ".",
                _ if theme.is_ascii() && cell_height == 1 => continue,
                (0, 0) => theme.sign(JOINTS[third(down, height)][third(across, width)], "+"),
                (0, _) => theme.sign("│", "|"),
                (_, 0) => theme.sign("─", "-"),
                _ => continue,
            };
            canvas.write(first.x + across, first.y + down, sign, style);
        }
    }
}
