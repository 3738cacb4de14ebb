//! Sevens: four rows of cards on green felt, and the hand below them.

mod card;
mod card_layout;

use parlor_protocol::{
    State,
    games::sevens::{Card, SevensMove, SevensView},
};
use ratatui::{
    layout::{Position, Rect},
    text::Span,
};
use unicode_width::UnicodeWidthStr;

pub(super) use self::card::suit_symbol;
use self::{card::CardRole, card_layout::CardLayout};
use super::{Buttons, Canvas, GameUi, Gesture, Reaction, Scene, cells, choices, palette};
use crate::{room_state, text::t, tui::Theme};

impl GameUi for SevensView {
    fn draw(&self, scene: Scene, canvas: &mut Canvas) {
        let theme = scene.theme;
        let card_layout = CardLayout::fit(self, scene.area);
        let legal_moves = legal_moves(scene.state);
        let chosen = legal_moves.get(scene.cursor.choice).copied();
        let last = scene.state.moves.iter().rev().find_map(|text| place_of(text.parse().ok()?));
        canvas.fill(scene.area, theme.fg_bg(palette::ON_FELT, palette::FELT));
        for (card, area) in card_layout.places() {
            let role = match self.table.contains(&card) {
                true if self.stranded.contains(&card) => CardRole::Stranded,
                true if last == Some(card) => CardRole::Last,
                true => CardRole::Laid,
                false if chosen.and_then(place_of) == Some(card) => CardRole::Target,
                false if self.open.contains(&card) => CardRole::Open,
                false => CardRole::Vacant,
            };
            card::draw(canvas, theme, card, area, role);
            if let Some(seat) = room_state::laid_by(scene.state, card) {
                card::mark(canvas, theme, area, seat);
            }
        }
        draw_last_round(scene, canvas, card_layout.last_round());
        for (card, mut area) in card_layout.hand() {
            let is_playable = legal_moves.iter().any(|&play| card_of(play) == Some(card));
            let role = match is_playable {
                _ if chosen.and_then(card_of) == Some(card) => CardRole::Chosen,
                false if scene.is_my_turn() => CardRole::Unplayable,
                _ => CardRole::Held,
            };
            area.y -= u16::from(is_playable);
            card::draw(canvas, theme, card, area, role);
        }
        buttons(scene, &card_layout, &legal_moves).draw(canvas, theme);
    }

    fn react(&self, scene: Scene, gesture: Gesture) -> Option<Reaction> {
        let card_layout = CardLayout::fit(self, scene.area);
        let legal_moves = legal_moves(scene.state);
        let under = |at: Position| {
            let using = |card| legal_moves.iter().position(|&play| card_of(play) == Some(card));
            let filling = |card| legal_moves.iter().position(|&play| place_of(play) == Some(card));
            (card_layout.held_under(at).and_then(using))
                .or_else(|| card_layout.place_under(at).and_then(filling))
                .or_else(|| buttons(scene, &card_layout, &legal_moves).under(at))
        };
        let joker_plays = legal_moves.iter().filter(|play| matches!(play, SevensMove::JokerFor(_)));
        match gesture {
            Gesture::RightClick(_) => Some(Reaction::Play(SevensMove::Pass.to_string())),
            // The joker alone does not say where it is to go.
            Gesture::Click(at)
                if card_layout.held_under(at) == Some(Card::JOKER) && joker_plays.count() > 1 =>
            {
                under(at).map(Reaction::Choose)
            }
            Gesture::Click(at) if under(at).is_none() => {
                Some(Reaction::Play(card_layout.held_under(at)?.to_string()))
            }
            _ => choices::react(scene, &legal_moves, gesture, under),
        }
    }

    fn height(&self, scene: Scene) -> u16 {
        CardLayout::fit(self, scene.area).height()
    }

    fn choice_of(&self, state: &State, text: &str) -> Option<usize> {
        legal_moves(state).into_iter().position(|play| text.parse() == Ok(play))
    }

    fn more_keys(&self) -> Vec<(String, String)> {
        vec![
            ("h l".into(), t!("table.key.as_arrows")),
            ("8S QH JK:9H".into(), t!("table.key.type_card")),
            (t!("table.key.click"), t!("table.key.play")),
            (t!("table.key.right_click"), t!("table.key.pass")),
        ]
    }

    fn score_lines(&self, seat: usize) -> Vec<String> {
        let counts = self.counts.get(seat).zip(self.passes.get(seat));
        let line = |(cards, passes)| {
            t!("table.cards.standing", cards = format!("{cards:>2}"), passes = passes)
        };
        vec![counts.map(line).unwrap_or_default()]
    }

    fn tally(&self, seat: usize) -> Option<usize> {
        self.counts.get(seat).copied()
    }

    fn badge(&self, seat: usize) -> Option<String> {
        let is = |flags: &[bool]| flags.get(seat) == Some(&true);
        match self.counts.get(seat) {
            _ if is(&self.out) => Some(t!("cards.out")),
            Some(0) => Some(t!("cards.finished")),
            _ if is(&self.passed) => Some(t!("table.cards.passed")),
            _ => (self.joker_taker == Some(seat)).then(|| t!("table.cards.joker")),
        }
    }

    fn instruction(&self, scene: Scene) -> Option<String> {
        match (legal_moves(scene.state).as_slice(), scene.cursor.choice) {
            ([SevensMove::Pass], _) if self.passes_left == Some(0) => {
                Some(format!("{} {}", t!("table.cards.only_pass"), t!("sevens.last_pass")))
            }
            ([SevensMove::Pass], _) => Some(t!("table.cards.only_pass")),
            (legal_moves, chosen) => match *legal_moves.get(chosen)? {
                SevensMove::JokerFor(place) => {
                    Some(t!("table.cards.joker_for", card = card::name(scene.theme, place)))
                }
                _ => None,
            },
        }
    }
}

/// The mark that a seat's cards bear, for beside its name.
pub(super) fn seat_mark(theme: &Theme, seat: usize) -> Span<'static> {
    // On a tile of its colour, a number can be of full size.
    let symbol = match theme.has_colour() && !theme.is_ascii() {
        true => (seat + 1).to_string(),
        false => card::seat_symbol(theme, seat).to_owned(),
    };
    Span::styled(symbol, theme.fg_bg(palette::WHITE, card::seat_colour(seat)).bold())
}

/// Each seat's latest play after its mark, the oldest first.
fn draw_last_round(scene: Scene, canvas: &mut Canvas, row: Rect) {
    let Scene { state, theme, .. } = scene;
    let play = |(seat, text): (usize, &str)| {
        Some([
            seat_mark(theme, seat),
            Span::raw(format!(" {}  ", move_text(theme, text.parse().ok()?))),
        ])
    };
    let mut spans: Vec<Span> =
        room_state::last_round(state).into_iter().filter_map(play).flatten().collect();
    let width = |spans: &[Span]| spans.iter().map(Span::width).sum::<usize>().saturating_sub(2);
    let label = format!("{} ", t!("cards.last_round_label"));
    if !spans.is_empty() && label.width() + width(&spans) <= row.width.into() {
        spans.insert(0, label.into());
    }
    let mut x = row.x + row.width.saturating_sub(cells(width(&spans))) / 2;
    for span in spans {
        canvas.write(x, row.y, &span.content, span.style);
        x = x.saturating_add(cells(span.width()));
    }
}

/// A hand on one line, with each suit's sign once.
pub(super) fn in_a_row(theme: &Theme, hand: &[Card]) -> String {
    let suit = |cards: &[Card]| {
        let (last, others) = cards.split_last()?;
        Some(
            others.iter().flat_map(|card| [card.face(), " "]).collect::<String>()
                + &card::name(theme, *last),
        )
    };
    hand.chunk_by(|a, b| a.suit() == b.suit()).filter_map(suit).collect::<Vec<_>>().join("  ")
}

/// A move as the move list shows it.
pub(super) fn move_text(theme: &Theme, play: SevensMove) -> String {
    match play {
        SevensMove::Lay(card) => card::name(theme, card),
        SevensMove::JokerFor(place) => format!("{}:{}", Card::JOKER, card::name(theme, place)),
        SevensMove::Pass => t!("table.key.pass"),
    }
}

/// The legal moves from left to right: the hand's cards, the joker's places, and the pass.
fn legal_moves(state: &State) -> Vec<SevensMove> {
    let mut legal_moves: Vec<SevensMove> =
        state.legal.iter().filter_map(|it| it.parse().ok()).collect();
    legal_moves.sort_by_key(|&play| (play == SevensMove::Pass, card_of(play), place_of(play)));
    legal_moves
}

fn card_of(play: SevensMove) -> Option<Card> {
    match play {
        SevensMove::Lay(card) => Some(card),
        SevensMove::JokerFor(_) => Some(Card::JOKER),
        SevensMove::Pass => None,
    }
}

fn place_of(play: SevensMove) -> Option<Card> {
    match play {
        SevensMove::Lay(card) | SevensMove::JokerFor(card) => Some(card),
        SevensMove::Pass => None,
    }
}

/// For the moves that are not simply a card.
fn buttons(scene: Scene, card_layout: &CardLayout, legal_moves: &[SevensMove]) -> Buttons {
    let others =
        legal_moves.iter().enumerate().filter(|(_, play)| !matches!(play, SevensMove::Lay(_)));
    let labels = others.map(|(choice, &play)| (choice, move_text(scene.theme, play)));
    Buttons::arrange(labels, scene.cursor.choice, card_layout.buttons())
}
