//! Sevens: four rows of cards on green felt, and the hand below them.

mod card;
mod spread;

use parlor_protocol::{
    State,
    games::sevens::{Card, SevensMove, SevensView},
};
use ratatui::layout::Position;

use self::{card::Look, spread::Spread};
use super::{
    canvas::Canvas,
    choices::{self, Buttons},
    game::{Game, Gesture, Reaction, Scene},
    palette,
};
use crate::{locale::t, screen::theme::Theme};

impl Game for SevensView {
    fn draw(&self, scene: Scene, canvas: &mut Canvas) {
        let theme = scene.theme;
        let spread = Spread::fit(self, scene.area);
        let plays = plays(scene.state);
        let chosen = plays.get(scene.cursor.choice).copied();
        let last = scene.state.moves.iter().rev().find_map(|text| place_of(text.parse().ok()?));
        canvas.fill(scene.area, theme.ink_on(palette::ON_FELT, palette::FELT));
        for (card, area) in spread.places() {
            let look = match self.table.contains(&card) {
                true if self.stranded.contains(&card) => Look::Stranded,
                true if last == Some(card) => Look::Last,
                true => Look::Laid,
                false if chosen.and_then(place_of) == Some(card) => Look::Target,
                false if self.open.contains(&card) => Look::Open,
                false => Look::Vacant,
            };
            card::draw(canvas, theme, card, area, look);
        }
        for (card, mut area) in spread.hand() {
            let is_playable = plays.iter().any(|&play| card_of(play) == Some(card));
            let look = match is_playable {
                _ if chosen.and_then(card_of) == Some(card) => Look::Chosen,
                false if scene.is_my_turn() => Look::Idle,
                _ => Look::Held,
            };
            area.y -= u16::from(is_playable);
            card::draw(canvas, theme, card, area, look);
        }
        buttons(scene, &spread, &plays).draw(canvas, theme);
    }

    fn react(&self, scene: Scene, gesture: Gesture) -> Option<Reaction> {
        let spread = Spread::fit(self, scene.area);
        let plays = plays(scene.state);
        let under = |at: Position| {
            let using = |card| plays.iter().position(|&play| card_of(play) == Some(card));
            let filling = |card| plays.iter().position(|&play| place_of(play) == Some(card));
            (spread.held_under(at).and_then(using))
                .or_else(|| spread.place_under(at).and_then(filling))
                .or_else(|| buttons(scene, &spread, &plays).under(at))
        };
        let joker_plays = plays.iter().filter(|play| matches!(play, SevensMove::JokerFor(_)));
        match gesture {
            Gesture::RightClick(_) => Some(Reaction::Play(SevensMove::Pass.to_string())),
            // The joker alone does not say where it is to go.
            Gesture::Click(at)
                if spread.held_under(at) == Some(Card::JOKER) && joker_plays.count() > 1 =>
            {
                under(at).map(Reaction::Choose)
            }
            Gesture::Click(at) if under(at).is_none() => {
                Some(Reaction::Play(spread.held_under(at)?.to_string()))
            }
            _ => choices::react(scene, &plays, gesture, under),
        }
    }

    fn keys(&self, _: &State) -> Vec<(String, String)> {
        choices::keys()
    }

    fn more_keys(&self) -> Vec<(String, String)> {
        vec![
            ("h l".into(), t!("table.key.as_arrows")),
            ("8S QH JK:9H".into(), t!("table.key.type_card")),
            (t!("table.key.click"), t!("table.key.play")),
            (t!("table.key.right_click"), t!("table.key.pass")),
        ]
    }

    fn standing(&self, seat: usize) -> Vec<String> {
        let counts = self.counts.get(seat).zip(self.passes.get(seat));
        let line = |(cards, passes)| {
            t!("table.cards.standing", cards = format!("{cards:>2}"), passes = passes)
        };
        vec![counts.map(line).unwrap_or_default()]
    }

    fn remark(&self, seat: usize) -> Option<String> {
        let is = |flags: &[bool]| flags.get(seat) == Some(&true);
        match self.counts.get(seat) {
            _ if is(&self.out) => Some(t!("cards.out")),
            Some(0) => Some(t!("cards.finished")),
            _ if is(&self.passed) => Some(t!("table.cards.passed")),
            _ => (self.joker_taker == Some(seat)).then(|| t!("table.cards.joker")),
        }
    }

    fn hint(&self, scene: Scene) -> Option<String> {
        match (plays(scene.state).as_slice(), scene.cursor.choice) {
            ([SevensMove::Pass], _) => Some(t!("table.cards.only_pass")),
            (plays, chosen) => match *plays.get(chosen)? {
                SevensMove::JokerFor(place) => {
                    Some(t!("table.cards.joker_for", card = card::name(scene.theme, place)))
                }
                _ => None,
            },
        }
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
    hand.chunk_by(|a, b| a.suit() == b.suit()).filter_map(suit).collect::<Vec<_>>().join("   ")
}

/// A move as the move list shows it.
pub(super) fn spelling(theme: &Theme, play: SevensMove) -> String {
    match play {
        SevensMove::Lay(card) => card::name(theme, card),
        SevensMove::JokerFor(place) => format!("{}:{}", Card::JOKER, card::name(theme, place)),
        SevensMove::Pass => t!("table.key.pass"),
    }
}

/// The legal moves from left to right: the hand's cards, the joker's places, and the pass.
fn plays(state: &State) -> Vec<SevensMove> {
    let mut plays: Vec<SevensMove> = state.legal.iter().filter_map(|it| it.parse().ok()).collect();
    plays.sort_by_key(|&play| (play == SevensMove::Pass, card_of(play), place_of(play)));
    plays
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
fn buttons(scene: Scene, spread: &Spread, plays: &[SevensMove]) -> Buttons {
    let others = plays.iter().enumerate().filter(|(_, play)| !matches!(play, SevensMove::Lay(_)));
    let labels = others.map(|(choice, &play)| (choice, spelling(scene.theme, play)));
    Buttons::arrange(labels, scene.cursor.choice, spread.buttons())
}
