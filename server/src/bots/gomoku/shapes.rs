//! What a stone would make on one line, and on its four lines together.

use std::sync::LazyLock;

/// How far a line is read to either side. The fifth point tells a five from an overline.
pub(super) const REACH: usize = 5;
/// A line's key has a digit in base three for each point but the middle.
pub(super) const OWN: u16 = 1;
pub(super) const BLOCKED: u16 = 2;
const KEYS: usize = 3_usize.pow(2 * REACH as u32);

/// The combinations of four shapes, in any order.
pub(super) const CODES: usize = 2380;

/// Each is named for its stones, the new one included. An open shape can become the next open one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Dead,
    /// Six or more, where that is no win.
    Overline,
    One,
    OpenOne,
    Two,
    OpenTwo,
    /// With three ways to go on.
    WideTwo,
    /// With four.
    FreeTwo,
    Three,
    OpenThree,
    /// With two ways to go on.
    WideThree,
    Four,
    /// With two ways to make five.
    OpenFour,
    Five,
}

use Shape::*;

pub(super) const SHAPES: [Shape; 14] = [
    Dead, Overline, One, OpenOne, Two, OpenTwo, WideTwo, FreeTwo, Three, OpenThree, WideThree,
    Four, OpenFour, Five,
];

/// What a stone would force, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    None,
    Three,
    TwoThrees,
    Four,
    FourAndThree,
    /// An open four, or two fours.
    Unstoppable,
    Five,
}

pub(super) const THREATS: usize = 7;

/// The four shapes through a point, and the threat that they make together.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    pub code: u16,
    pub threat: Threat,
    /// Under renju black must check this point against the rules.
    pub may_be_foul: bool,
}

/// By key, where five or more win.
pub(super) static AT_LEAST_FIVE: LazyLock<Vec<Shape>> = LazyLock::new(|| shapes(Five));
/// By key, where only five win.
pub(super) static EXACTLY_FIVE: LazyLock<Vec<Shape>> = LazyLock::new(|| shapes(Overline));
/// By four shapes of four bits each.
pub(super) static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(patterns);

/// The place value in a key of the point that many steps from the middle.
pub(super) const fn power(steps: isize) -> u16 {
    3_u16.pow((steps + REACH as isize - (steps > 0) as isize) as u32)
}

/// The shapes of each code, in order.
pub(super) fn combinations() -> impl Iterator<Item = [Shape; 4]> {
    let up_to = |most: Shape| SHAPES.into_iter().take(most as usize + 1);
    up_to(Five).flat_map(move |a| {
        up_to(a).flat_map(move |b| up_to(b).flat_map(move |c| up_to(c).map(move |d| [a, b, c, d])))
    })
}

/// A shape is classified by what one more stone makes of it. That has a higher key, so the table is
/// filled from the top.
fn shapes(six_or_more: Shape) -> Vec<Shape> {
    let mut table = vec![Dead; KEYS];
    for key in (0..KEYS).rev() {
        let digit = |steps| key as u16 / power(steps) % 3;
        let run = |way: isize| (1..=5).take_while(|step| digit(way * step) == OWN).count();
        let mut ways = [0; SHAPES.len()];
        for steps in (-4..=4).filter(|&steps| steps != 0 && digit(steps) == 0) {
            ways[table[key + usize::from(power(steps) * OWN)] as usize] += 1;
        }
        let to = |shapes: &[Shape]| shapes.iter().map(|&shape| ways[shape as usize]).sum::<u8>();
        let to_open_three = to(&[OpenThree, WideThree]);
        table[key] = match 1 + run(-1) + run(1) {
            5 => Five,
            6.. => six_or_more,
            _ if to(&[Five]) > 1 => OpenFour,
            _ if to(&[Five]) > 0 => Four,
            _ if to(&[OpenFour]) > 1 => WideThree,
            _ if to(&[OpenFour]) > 0 => OpenThree,
            _ if to(&[Four]) > 0 => Three,
            _ if to_open_three > 3 => FreeTwo,
            _ if to_open_three > 2 => WideTwo,
            _ if to_open_three > 0 => OpenTwo,
            _ if to(&[Three]) > 0 => Two,
            _ if to(&[OpenTwo, WideTwo, FreeTwo]) > 0 => OpenOne,
            _ if to(&[Two]) > 0 => One,
            _ => Dead,
        };
    }
    table
}

fn patterns() -> Vec<Pattern> {
    let pack = |shapes: [usize; 4]| shapes.into_iter().fold(0, |packed, shape| packed << 4 | shape);
    let mut table = vec![Pattern { code: 0, threat: Threat::None, may_be_foul: false }; 1 << 16];
    for (shapes, code) in combinations().zip(0..) {
        let count = |kinds: &[Shape]| shapes.iter().filter(|shape| kinds.contains(shape)).count();
        let (fours, threes) =
            (count(&[Four]) + 2 * count(&[OpenFour]), count(&[OpenThree, WideThree]));
        let threat = match (fours, threes) {
            _ if shapes[0] == Five => Threat::Five,
            (2.., _) => Threat::Unstoppable,
            (1, 1..) => Threat::FourAndThree,
            (1, 0) => Threat::Four,
            (0, 2..) => Threat::TwoThrees,
            (0, 1) => Threat::Three,
            (0, 0) => Threat::None,
        };
        let may_be_foul =
            threat != Threat::Five && (fours > 1 || threes > 1 || count(&[Overline]) > 0);
        table[pack(shapes.map(|shape| shape as usize))] = Pattern { code, threat, may_be_foul };
    }
    for packed in 0..table.len() {
        let mut shapes = [0, 4, 8, 12].map(|shift| packed >> shift & 15);
        shapes.sort_unstable_by(|a, b| b.cmp(a));
        table[packed] = table[pack(shapes)];
    }
    table
}
