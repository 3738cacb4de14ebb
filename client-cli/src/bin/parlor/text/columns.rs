//! Rows of text, lined up.

use unicode_width::UnicodeWidthStr;

use super::printable;

/// Pads each column to its widest cell, by the width that a terminal gives it.
pub(crate) fn align<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| printable::text(&cell))).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).filter(|&(_, width)| width > 0);
        cells.map(|(cell, width)| format!("  {cell}{}", " ".repeat(width - cell.width()))).collect()
    };
    rows.iter().map(line).collect()
}

/// The text made safe to print, and cut or padded to exactly that many columns.
pub(crate) fn fit(text: &str, width: usize) -> String {
    let mut text = printable::text(text);
    if text.width() > width {
        let mark = if width > 4 { ".." } else { "" };
        let ends = text.char_indices().map(|(end, _)| end);
        let end = ends.take_while(|&end| text[..end].width() + mark.len() <= width).last();
        text.replace_range(end.unwrap_or(0).., mark);
    }
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

/// The text made safe to print, and cut to at most that many columns.
pub(crate) fn cut(text: &str, width: usize) -> String {
    fit(text, width).trim_end().to_owned()
}

/// Pads a column of numbers and their heading on the left, so that their ends line up.
pub(crate) fn right_aligned(cells: impl IntoIterator<Item = String>) -> Vec<String> {
    let cells = Vec::from_iter(cells);
    let width = widest(&cells);
    cells.into_iter().map(|cell| " ".repeat(width - cell.width()) + &cell).collect()
}

pub(crate) fn widest(cells: &[String]) -> usize {
    cells.iter().map(|cell| cell.width()).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_names_keep_their_column() {
        let rows = [["あき", "", "1"], ["Bo", "", "2"]].map(|row| row.map(String::from));
        assert_eq!(align(rows), ["  あき  1", "  Bo    2"]);
    }

    #[test]
    fn text_is_fitted_by_the_columns_that_it_takes() {
        assert_eq!(fit("あき", 6), "あき  ");
        assert_eq!(fit("あいうえお", 7), "あい.. ");
        assert_eq!(fit("あき", 1), " ");
        assert_eq!(fit("a\x1bb", 3), "a\u{FFFD}b");
    }
}
