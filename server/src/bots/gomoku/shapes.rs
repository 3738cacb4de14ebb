//! What a stone would make on one line, and on its four lines together.

use std::sync::LazyLock;

use crate::games::{Colour, gomoku::Variant};

/// How far a line is read to either side. The fifth point tells a five from an overline.
pub(super) const REACH: usize = 5;
/// A shape's key has a digit in base three for each point but the middle.
pub(super) const OWN: usize = 1;
pub(super) const BLOCKED: usize = 2;
const KEYS: usize = 3_usize.pow(2 * REACH as u32);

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
    /// Two fours on the one line, which is a foul in renju.
    DoubleFour,
    /// Four in a row that can become five at either end.
    OpenFour,
    Five,
}

use Shape::*;

pub(super) const SHAPES: [Shape; 15] = [
    Dead, Overline, One, OpenOne, Two, OpenTwo, WideTwo, FreeTwo, Three, OpenThree, WideThree,
    Four, DoubleFour, OpenFour, Five,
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

impl Shape {
    #[inline]
    pub fn is_open_three(self) -> bool {
        matches!(self, OpenThree | WideThree)
    }

    /// A number such that the sum for a point's four lines tells its threat.
    #[inline]
    pub fn tally(self) -> u8 {
        match self {
            OpenThree | WideThree => 1,
            Four => FOUR_TALLY,
            DoubleFour | OpenFour => 2 * FOUR_TALLY,
            Five => FIVE_TALLY,
            _ => 0,
        }
    }
}

/// Each is more than any four lesser ones together.
const FOUR_TALLY: u8 = 5;
const FIVE_TALLY: u8 = 41;

impl Threat {
    #[inline]
    pub fn of(tally: u8) -> Self {
        const BY_TALLY: [Threat; 256] = {
            let (mut threats, mut tally) = ([Threat::Five; 256], 0);
            while tally < FIVE_TALLY {
                threats[tally as usize] = match (tally / FOUR_TALLY, tally % FOUR_TALLY) {
                    (0, 0) => Threat::None,
                    (0, 1) => Threat::Three,
                    (0, _) => Threat::TwoThrees,
                    (1, 0) => Threat::Four,
                    (1, _) => Threat::FourAndThree,
                    _ => Threat::Unstoppable,
                };
                tally += 1;
            }
            threats
        };
        BY_TALLY[usize::from(tally)]
    }
}

/// By key, the shapes of that colour.
pub(super) fn table(variant: Variant, colour: Colour) -> &'static [Shape] {
    static AT_LEAST_FIVE: LazyLock<Vec<Shape>> = LazyLock::new(|| classify(Five, false));
    static EXACTLY_FIVE: LazyLock<Vec<Shape>> = LazyLock::new(|| classify(Overline, false));
    static WITH_FOULS: LazyLock<Vec<Shape>> = LazyLock::new(|| classify(Overline, true));
    match () {
        () if variant.has_fouls(colour) => &WITH_FOULS,
        () if variant.wins(colour, 6) => &AT_LEAST_FIVE,
        () => &EXACTLY_FIVE,
    }
}

/// The place value in a key of the point that many steps from the middle.
pub(super) const fn power(steps: isize) -> usize {
    const POWERS: [usize; 2 * REACH + 1] = [1, 3, 9, 27, 81, 0, 243, 729, 2187, 6561, 19683];
    POWERS[(steps + REACH as isize) as usize]
}

/// A shape is classified by what one more stone makes of it. That has a higher key, so the table is
/// filled from the top.
fn classify(six_or_more: Shape, has_fouls: bool) -> Vec<Shape> {
    let mut table = vec![Dead; KEYS];
    for key in (0..KEYS).rev() {
        let digit = |steps| key / power(steps) % 3;
        let run = |way: isize| (1..=5).take_while(|step| digit(way * step) == OWN).count();
        let mut ways = [0; SHAPES.len()];
        for steps in [-4, -3, -2, -1, 1, 2, 3, 4] {
            if digit(steps) == 0 {
                ways[table[key + power(steps) * OWN] as usize] += 1;
            }
        }
        let to = |shape: Shape| ways[shape as usize];
        let to_unstoppable = to(OpenFour) + if has_fouls { 0 } else { to(DoubleFour) };
        let to_open_three = to(OpenThree) + to(WideThree);
        table[key] = match 1 + run(-1) + run(1) {
            5 => Five,
            6.. => six_or_more,
            4 if to(Five) > 1 => OpenFour,
            _ if to(Five) > 1 => DoubleFour,
            _ if to(Five) > 0 => Four,
            _ if to_unstoppable > 1 => WideThree,
            _ if to_unstoppable > 0 => OpenThree,
            _ if to(Four) > 0 => Three,
            _ if to_open_three > 3 => FreeTwo,
            _ if to_open_three > 2 => WideTwo,
            _ if to_open_three > 0 => OpenTwo,
            _ if to(Three) > 0 => Two,
            _ if to(OpenTwo) + to(WideTwo) + to(FreeTwo) > 0 => OpenOne,
            _ if to(Two) > 0 => One,
            _ => Dead,
        };
    }
    table
}
