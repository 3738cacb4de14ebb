//! RenLib's `.lib`: a heading of 20 bytes, then a tree in depth-first order, two bytes a move.

use parlor_protocol::{Text, games::Point};

use super::{
    GOMOKU,
    moves::{Moves, PASS},
    parsed::{self, ParsedRecord},
};

const MAGIC: &[u8] = b"\xFFRenLib\xFF";
const HEADER: usize = 20;

/// A node's flags.
const HAS_LABEL: u8 = 0x01;
const HAS_COMMENT: u8 = 0x08;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_LEAF: u8 = 0x40;
const HAS_SIBLING: u8 = 0x80;

pub(super) fn detect(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The main line is each node's first child, and so comes first.
pub(super) fn read(bytes: &[u8]) -> Result<ParsedRecord, Text> {
    let mut pairs = bytes.get(HEADER..).unwrap_or_default().as_chunks().0.iter();
    let (mut moves, mut has_variations) = (Moves::default(), false);
    loop {
        let &[point, flags] = pairs.next().ok_or_else(parsed::unreadable)?;
        match (point % 16, 14_u8.checked_sub(point / 16)) {
            // Old files begin with a root that is no move.
            (0, Some(14)) if moves.is_empty() => {}
            (0, Some(14)) => moves.push(PASS),
            (column @ 1.., Some(row)) => moves.push(&Point { column: column - 1, row }.to_string()),
            _ => return Err(parsed::unreadable()),
        }
        has_variations |= flags & HAS_SIBLING != 0;
        if flags & IS_LEAF != 0 {
            break;
        }
        let has_label = flags & HAS_LABEL != 0;
        if has_label {
            pairs.next();
        }
        // Each text ends with the pair that holds a zero.
        for _ in 0..u8::from(flags & (HAS_COMMENT | HAS_OLD_COMMENT) != 0) + u8::from(has_label) {
            pairs.find(|pair| pair.contains(&0));
        }
    }
    let mut record = ParsedRecord::of(GOMOKU, moves).likely_under("renju");
    record.warnings.extend(has_variations.then(parsed::variations_left_out));
    Ok(record)
}
