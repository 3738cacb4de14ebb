//! The sevens table and hand, in ASCII.

use parlor_protocol::{
    State,
    games::sevens::{Card, SevensView, Suit},
};

use crate::{
    room_state,
    text::{columns, describe, t},
};

/// A row for each suit.
pub(super) fn table(view: &SevensView) -> Vec<String> {
    let place = |card: Card| match card {
        _ if view.stranded.contains(&card) => format!("{:>4}", format!("({})", card.face())),
        _ if view.table.contains(&card) => format!("{:>3} ", card.face()),
        _ if view.open.contains(&card) => "  * ".to_owned(),
        _ => "  . ".to_owned(),
    };
    let row = |suit| (1..=13).filter_map(|rank| Card::new(suit, rank)).map(place).collect();
    columns::align(Suit::ALL.map(|suit| [suit_name(suit), row(suit)]))
}

/// The cards that each seat has laid, in the deck's order.
pub(super) fn laid(state: &State, view: &SevensView) -> Vec<String> {
    let of_seat = |seat| {
        let laid =
            view.table.iter().copied().filter(|&it| room_state::laid_by(state, it) == Some(seat));
        [describe::name(state, seat), in_a_row(&laid.collect::<Vec<_>>())]
    };
    [vec![t!("cards.laid_by")], columns::align((0..state.seats.len()).map(of_seat))].concat()
}

pub(super) fn last_round(state: &State) -> Option<String> {
    let play = |(seat, text)| t!("cards.play", name = describe::name(state, seat), played = text);
    let plays = describe::list(room_state::last_round(state).into_iter().map(play));
    (!plays.is_empty()).then(|| t!("cards.last_round", plays = plays))
}

pub(super) fn hand(cards: &[Card]) -> String {
    if cards.is_empty() {
        return t!("cards.no_hand");
    }
    t!("cards.hand", cards = in_a_row(cards))
}

/// The cards in the deck's order, with a gap between suits.
pub(super) fn in_a_row(cards: &[Card]) -> String {
    let suits: Vec<String> = (cards.chunk_by(|a, b| a.suit() == b.suit()))
        .map(|suit| suit.iter().map(Card::to_string).collect::<Vec<_>>().join(" "))
        .collect();
    suits.join("   ")
}

/// What everyone may know of a seat's hand.
pub(super) fn score(view: &SevensView, seat: usize) -> String {
    let is = |flags: &[bool]| flags.get(seat) == Some(&true);
    let notes = [
        view.counts.get(seat).map(|count| t!("cards.count", count = format!("{count:>2}"))),
        view.passes.get(seat).map(|count| t!("cards.passes", count = count)),
        match view.counts.get(seat) {
            _ if is(&view.out) => Some(t!("cards.out")),
            Some(0) => Some(t!("cards.finished")),
            _ => is(&view.passed).then(|| t!("cards.passed")),
        },
        (view.joker_taker == Some(seat) && !is(&view.out)).then(|| t!("cards.joker")),
    ];
    describe::list(notes.into_iter().flatten())
}

fn suit_name(suit: Suit) -> String {
    match suit {
        Suit::Spades => t!("cards.spades"),
        Suit::Hearts => t!("cards.hearts"),
        Suit::Diamonds => t!("cards.diamonds"),
        Suit::Clubs => t!("cards.clubs"),
    }
}
