//! The names of the common openings.

use std::{collections::HashMap, sync::LazyLock};

use super::{Board, lines};

/// As Robert Gatliff's catalogue has them, with the rabbit, turned to begin with f5.
const OPENINGS: [(&str, &str); 41] = [
    ("diagonal", "f5f6"),
    ("perpendicular", "f5d6"),
    ("parallel", "f5f4"),
    ("snake", "f5f6e6f4g6"),
    ("heath", "f5f6e6f4g5"),
    ("heath_bat", "f5f6e6f4g5e7e3"),
    ("heath_chimney", "f5f6e6f4g5d6"),
    ("raccoon_dog", "f5f6e6f4g4"),
    ("cow", "f5f6e6f4e3"),
    ("chimney", "f5f6e6f4e3d6"),
    ("bat", "f5f6e6f4e3c5g5"),
    ("tanida", "f5f6e6f4e3c5c4e7"),
    ("aircraft", "f5f6e6f4e3c5c4e7g4"),
    ("sailboat", "f5f6e6f4e3c5c4e7b5e2"),
    ("maruoka", "f5f6e6f4e3c5c4d3f3e2"),
    ("landau", "f5f6e6f4e3c5c4d3c3"),
    ("buffalo", "f5f6e6f4c3"),
    ("wing", "f5f6d3f4"),
    ("rabbit", "f5d6c5f4e3"),
    ("mimura", "f5d6c5f4e3d3"),
    ("shaman", "f5d6c5f4e3c6f3"),
    ("inoue", "f5d6c5f4e3c6e6"),
    ("rose", "f5d6c5f4e3c6d3f6e6d7"),
    ("flat", "f5d6c5f4e3c6d3f6e6d7g4"),
    ("greenberg", "f5d6c5f4e3c6d3f6e6d7e7"),
    ("ralle", "f5d6c5f4e3c6d3f3"),
    ("horse", "f5d6c5f4d3"),
    ("no_cat", "f5d6c4g5"),
    ("swallow", "f5d6c4g5c6"),
    ("italian", "f5d6c4d3e6"),
    ("cat", "f5d6c4d3c5"),
    ("tiger", "f5d6c3d3c4"),
    ("stephenson", "f5d6c3d3c4f4f6"),
    ("no_kung", "f5d6c3d3c4f4f6g5"),
    ("compoth", "f5d6c3d3c4f4f6f3"),
    ("kung", "f5d6c3d3c4f4f6b4"),
    ("leaders_tiger", "f5d6c3d3c4f4e6"),
    ("brightwell", "f5d6c3d3c4f4e3"),
    ("rose_bill", "f5d6c3d3c4f4c5b3c2"),
    ("tamenori", "f5d6c3d3c4f4c5b3c2e6"),
    ("aubrey", "f5d6c3d3c4b3"),
];

/// By position, so that any order of moves counts.
static NAMES: LazyLock<HashMap<Board, &str>> = LazyLock::new(|| {
    let images = |(name, line)| lines::images(line).map(|it| (lines::board_after(&it), name));
    OPENINGS.into_iter().flat_map(images).collect()
});
/// No named position has more.
const MOST_DISCS: u32 = 15;

/// What this very position is called, in any turn or mirror image.
pub(super) fn opening_name(board: Board) -> Option<&'static str> {
    (board.disc_count() <= MOST_DISCS).then(|| NAMES.get(&board).copied())?
}

#[test]
fn each_line_is_legal_and_names_a_position_of_its_own() {
    for (name, line) in OPENINGS {
        for image in lines::images(line) {
            assert!(lines::is_legal(&image), "{name}");
            assert_eq!(opening_name(lines::board_after(&image)), Some(name));
        }
    }
}
