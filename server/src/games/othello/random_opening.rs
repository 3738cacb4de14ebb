//! The `opening` option, and the level starts that it draws from.

use parlor_protocol::{Rules, Seed};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use sha2::{Digest, Sha256};

use super::{Square, lines};
use crate::games::{OptionValue::Word, RuleOption};

pub(super) const OPTION: RuleOption = RuleOption {
    name: "opening",
    default: Word("none"),
    others: &[Word("random")],
    requires: None,
    choice_requires: &[],
};

/// What `parlor-server level-openings` wrote: one a line, each beginning with f5. They are judged
/// beforehand, so that no room waits for a search.
const LEVEL_OPENINGS: &str = include_str!("level-openings.txt");
const LINE_BYTES: usize = "f5d6c3d3c4f4f6f3\n".len();

/// Eight moves if the rules ask for them, and otherwise none.
pub(super) fn draw(rules: &Rules, seed: &Seed) -> Vec<Square> {
    if rules.get(OPTION.name).is_none_or(|opening| opening != "random") {
        return Vec::new();
    }
    let mut rng = StdRng::from_seed(Sha256::digest(format!("opening {}", seed.reveal())).into());
    let start = rng.random_range(0..LEVEL_OPENINGS.len() / LINE_BYTES) * LINE_BYTES;
    let mut images = lines::images(&LEVEL_OPENINGS[start..start + LINE_BYTES]);
    std::mem::take(&mut images[rng.random_range(0..4)])
}

#[test]
fn there_are_thousands_of_legal_starts_and_no_two_are_images_of_each_other() {
    let mut boards = std::collections::HashSet::new();
    for line in LEVEL_OPENINGS.split_inclusive('\n') {
        let images = lines::images(line);
        assert!(line.len() == LINE_BYTES && images[0].len() == 8 && lines::is_legal(&images[0]));
        assert!(!boards.contains(&lines::board_after(&images[0])), "{line}");
        boards.extend(images.map(|image| lines::board_after(&image)));
    }
    assert!(boards.len() > 4 * 2000, "{}", boards.len());
}
