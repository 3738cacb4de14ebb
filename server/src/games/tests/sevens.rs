mod japanese;
mod joker;
mod properties;
mod western;
mod wrap;

use parlor_protocol::{
    Reason, Seed, View,
    games::sevens::{Card, SevensView},
};
use rand::{rngs::StdRng, seq::SliceRandom};
use serde_json::{Value, json};

use super::{TestGame, spaced};

pub(crate) type Hands = [Vec<Card>; 4];

/// The same deal, with the hidden cards shuffled among all hands but the observer's.
pub(crate) fn shuffle_hidden(
    dealt: &Hands,
    observer: Option<usize>,
    is_hidden: impl Fn(&Card) -> bool,
    rng: &mut StdRng,
) -> Hands {
    let mut hands = dealt.clone();
    let others = hands.iter_mut().enumerate().filter(|(seat, _)| Some(*seat) != observer);
    let places: Vec<&mut Card> =
        others.flat_map(|(_, hand)| hand).filter(|card| is_hidden(card)).collect();
    let mut cards: Vec<Card> = places.iter().map(|card| **card).collect();
    cards.shuffle(rng);
    places.into_iter().zip(cards).for_each(|(place, card)| *place = card);
    hands
}

impl TestGame {
    fn copy(&self) -> Self {
        Self {
            entry: self.entry,
            rules: self.rules.clone(),
            position: self.position.boxed_clone(),
            history: self.history.clone(),
        }
    }
}

fn under(rules: Value) -> TestGame {
    TestGame::under("sevens", &serde_json::from_value(rules).unwrap())
}

/// Short hands keep the cases short; the rules never count on full ones.
fn dealt_under(rules: Value, hands: [&str; 4]) -> TestGame {
    let mut table = under(rules);
    let hands = hands.map(|hand| hand.split(' ').collect::<Vec<_>>());
    table.position.set_up(&json!(hands)).unwrap();
    table
}

fn dealt(hands: [&str; 4]) -> TestGame {
    dealt_under(json!({}), hands)
}

fn usual() -> TestGame {
    dealt(["10D 8S 6H 10S", "9S KC", "AH 2H", "8D 5H QC"])
}

fn view(table: &TestGame, seat: Option<usize>) -> SevensView {
    let View::Sevens(view) = table.view(seat) else { panic!("another game's view") };
    view
}

#[test]
fn a_waiting_table_shows_the_sevens_and_no_cards() {
    let table = TestGame::new("sevens");
    let seated = view(&table, Some(2));
    assert_eq!(spaced(&seated.table), "7S 7H 7D 7C");
    assert_eq!((seated.hand, seated.counts), (Some(vec![]), vec![0; 4]));
    assert_eq!(table.result(), None);
}

#[test]
fn the_setup_is_the_checkable_deal_as_card_names() {
    let nonces = ["aki7", "", "Zed", ""].map(String::from);
    let seed = Seed::new(std::array::from_fn(|at| at as u8));
    let mut table = TestGame::new("sevens");
    let setup = table.position.generate_setup(&seed, &nonces).unwrap();
    assert_eq!([&setup[0][0], &setup[1][0], &setup[3][11]], ["5D", "10D", "10C"]);

    table.position.set_up(&setup).unwrap();
    assert_eq!((table.turn(), view(&table, None).counts), (0, vec![12; 4]));
    assert!(table.position.set_up(&json!([["8X"], [], [], []])).is_err());
}

#[test]
fn a_seat_sees_its_own_hand_and_a_spectator_none() {
    let table = usual();
    assert_eq!(spaced(&view(&table, Some(0)).hand.unwrap()), "8S 10S 6H 10D");
    assert_eq!(spaced(&view(&table, Some(1)).hand.unwrap()), "9S KC");
    assert_eq!(view(&table, None).hand, None);
}

#[test]
fn runs_grow_outward_one_card_at_a_time() {
    let mut table = usual();
    assert_eq!(table.legal(), "8S 6H pass");
    assert_eq!(table.play("8S").legal(), "9S pass");
    let view = view(table.play("9S"), None);
    assert_eq!(spaced(&view.table), "7S 8S 9S 7H 7D 7C");
    assert_eq!(spaced(&view.open), "6S 10S 6H 8H 6D 8D 6C 8C");
    assert_eq!(view.counts, [3, 1, 2, 3]);
}

#[test]
fn a_run_stops_at_the_king_and_at_the_ace() {
    let mut table = dealt(["8S QS 4D 8C 9C", "9S KS 3D 2C", "10S 6D 2D 3C", "JS 5D AD 4C"]);
    table.play("8S 9S 10S JS QS KS 6D 5D 4D 3D 2D AD");
    assert_eq!(spaced(&view(&table, None).open), "6S 6H 8H 8D 6C 8C");
}

#[test]
fn moves_are_read_as_people_type_them() {
    for (typed, spelling) in [("s8", "8S"), ("8♠", "8S"), (" ６ｈ ", "6H"), ("Pass\r", "pass")]
    {
        assert_eq!(&*usual().position.validate(typed).unwrap(), spelling);
    }
}

#[test]
fn a_refusal_says_why() {
    let table = usual();
    for (typed, key) in [
        ("f5", "sevens.unreadable"),
        ("7S", "sevens.on_table"),
        ("8D", "sevens.not_held"),
        ("JK", "sevens.not_held"),
        ("10S", "sevens.not_open"),
    ] {
        assert_eq!(table.refusal(typed).key, key, "{typed}");
    }
    assert_eq!(
        table.refusal("td").message,
        "10D is not next to its suit's run, which takes 6D, 8D."
    );
}

#[test]
fn passes_are_counted_and_even_a_forced_one_is_the_players() {
    let mut table = usual();
    table.play("pass");
    assert_eq!((table.legal().as_str(), table.position.forced()), ("pass", None));
    let view = view(table.play("pass pass 8D 8S pass"), None);
    assert_eq!(view.passes, [1, 2, 1, 0]);
    assert_eq!(view.passed, [false, true, true, false]);
}

#[test]
fn after_four_passes_whoever_can_play_must() {
    let mut table = usual();
    assert_eq!(table.play("6H pass pass pass").legal(), "8S pass");
    // The next two seats cannot play, so the duty passes on to the third.
    assert_eq!(table.play("pass").legal(), "pass");
    assert_eq!(table.play("pass pass").legal(), "5H 8D");
    let refusal = table.refusal("pass");
    assert_eq!((&*refusal.key, &*refusal.args["cards"]), ("sevens.must_play", "5H, 8D"));
    assert_eq!(table.play("8D").legal(), "8S pass");

    assert_eq!(usual().play("pass pass pass pass").legal(), "8S 6H");
}

#[test]
fn the_first_empty_hand_wins_and_the_rest_rank_by_cards_left() {
    let mut table = dealt(["8S KS KH", "9S", "AH 2H", "AC 2C 3C"]);
    assert_eq!(table.play("8S").result(), None);
    assert_eq!(table.play("9S").result(), Some((vec![2, 1, 2, 4], Reason::EmptyHand)));
    assert_eq!(table.refusal("pass").key, "game.over");
}

#[test]
fn the_easy_bot_lays_any_playable_card_and_passes_only_when_it_must() {
    assert_eq!(usual().easy_moves(), "6H 8S");
    assert_eq!(usual().play("6H").easy_moves(), "pass");
}
