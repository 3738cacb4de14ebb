//! Rows of text, lined up.

use unicode_width::UnicodeWidthStr;

use crate::printable;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_names_keep_their_column() {
        let rows = [["あき", "", "1"], ["Bo", "", "2"]].map(|row| row.map(String::from));
        assert_eq!(align(rows), ["  あき  1", "  Bo    2"]);
    }
}
