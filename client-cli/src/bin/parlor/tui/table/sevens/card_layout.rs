//! Where each card lies on the screen.

use parlor_protocol::games::sevens::{Card, SevensView};
use ratatui::layout::{Position, Rect};

use crate::tui::table::{cells, centred};

/// A card's columns and rows, from the smallest.
const SIZES: [(u16, u16); 6] = [(2, 2), (3, 2), (4, 3), (5, 3), (5, 4), (7, 5)];
/// A hand that holds the joker.
const WIDEST_ROW: u16 = 14;
/// Under the hand: the cursor's row, and two of buttons.
const FOOTER_ROWS: u16 = 3;

pub(super) struct CardLayout {
    held: Vec<Card>,
    card_width: u16,
    card_height: u16,
    /// From the top of one suit to the next.
    row_height: u16,
    area: Rect,
}

impl CardLayout {
    /// With the largest cards that fit.
    pub(super) fn fit(view: &SevensView, area: Rect) -> Self {
        let width = |card_width| WIDEST_ROW * (card_width + 1) - 1;
        let height = |card_height, gap| match view.hand.as_deref() {
            Some([_, ..]) => 4 * (card_height + gap) + 2 + card_height + FOOTER_ROWS,
            _ => 4 * (card_height + gap) + 1,
        };
        let is_smallest = |down| down == SIZES[0].1;
        let fits = |&(across, down): &(u16, u16)| {
            width(across) <= area.width && (height(down, 1) < area.height || is_smallest(down))
        };
        let (card_width, card_height) = SIZES.into_iter().rfind(fits).unwrap_or(SIZES[0]);
        // The suits close up before anything is cut off.
        let gap = u16::from(height(card_height, 1) <= area.height);
        let mut held = view.hand.clone().unwrap_or_default();
        held.sort();
        held.dedup();
        Self {
            held,
            card_width,
            card_height,
            row_height: card_height + gap,
            area: centred(area, width(card_width), height(card_height, gap)),
        }
    }

    /// With the row of margin that all but the smallest cards need.
    pub(super) fn height(&self) -> u16 {
        self.area.height + u16::from(self.card_height > SIZES[0].1)
    }

    pub(super) fn places(&self) -> impl Iterator<Item = (Card, Rect)> {
        Card::deck(true, false).into_iter().map(|card| {
            let (row, place) = (u16::from(card.index() / 13), u16::from(card.index() % 13));
            (card, self.in_row(self.area.y + row * self.row_height, place, 13))
        })
    }

    /// Each has a free row above it, to be raised into.
    pub(super) fn hand(&self) -> impl Iterator<Item = (Card, Rect)> {
        let (y, count) = (self.area.y + 4 * self.row_height + 2, cells(self.held.len()));
        self.held.iter().zip(0..).map(move |(&card, place)| (card, self.in_row(y, place, count)))
    }

    /// The row between the table and the hand.
    pub(super) fn last_round(&self) -> Rect {
        // A raised card would touch it, so above a hand it closes up with the table.
        let last_suit = if self.held.is_empty() { self.row_height } else { self.card_height };
        Rect { y: self.area.y + 3 * self.row_height + last_suit, height: 1, ..self.area }
    }

    pub(super) fn buttons(&self) -> Rect {
        Rect { y: self.area.bottom() - (FOOTER_ROWS - 1), height: FOOTER_ROWS - 1, ..self.area }
    }

    pub(super) fn place_under(&self, at: Position) -> Option<Card> {
        self.places().find(|(_, area)| area.contains(at)).map(|(card, _)| card)
    }

    pub(super) fn held_under(&self, at: Position) -> Option<Card> {
        let lower = Position { y: at.y.saturating_add(1), ..at };
        self.hand()
            .find(|(_, area)| area.contains(at) || area.contains(lower))
            .map(|(card, _)| card)
    }

    fn in_row(&self, y: u16, place: u16, count: u16) -> Rect {
        let pitch = self.card_width + 1;
        let left = centred(self.area, count * pitch - 1, 1).x;
        Rect::new(left + place * pitch, y, self.card_width, self.card_height)
    }
}
