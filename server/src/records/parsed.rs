//! A game as parsed from a file, and its validation against the rules.

use std::cmp::Ordering;

use parlor_protocol::{Move, Outcome, Reason, Rules, Seed, Text, is_invisible_control};
use serde_json::Value;

use super::{
    GOMOKU, black_seat,
    moves::{MAX_MOVES, Moves, PASS, SWAP2_CHOICES},
};
use crate::{
    catalog::{self, CatalogEntry},
    games::{
        BySeat, Colour, GameKind, Position, SeatId, demote_resigned, gomoku::OpeningRule,
        othello::SetPosition,
    },
    text::{excerpt, text},
};

const MAX_NAME_CHARS: usize = 40;

/// What a file says, none of which is trusted.
#[derive(Default)]
pub(super) struct ParsedRecord {
    pub game: String,
    /// Without a variant, gomoku is played under the first that allows all of the moves.
    pub rules: Rules,
    /// In any form that the game reads.
    pub set_position: Option<String>,
    /// Black's and white's, unless `by_seat`; and the same for the ranks in `stated`.
    pub names: Vec<String>,
    pub by_seat: bool,
    /// Forced passes may be left out, or put anywhere.
    pub moves: Moves,
    /// It counts only if the moves do not end the game.
    pub stated: Option<Outcome>,
    /// The seed, and a nonce for each seat.
    pub deal: Option<(Seed, Vec<String>)>,
    /// The seats that left their hands to a bot, the earliest first.
    pub resigned: Vec<SeatId>,
}

/// A game that the rules allow.
pub(crate) struct Record {
    pub game: &'static CatalogEntry,
    pub rules: Rules,
    pub set_position: Option<String>,
    /// Safe to show.
    pub names: BySeat<String>,
    pub seed: Seed,
    pub nonces: Vec<String>,
    pub setup: Value,
    pub resigned: Vec<SeatId>,
    /// Each move, with its seat.
    pub plies: Vec<(SeatId, Move)>,
    pub outcome: Outcome,
}

/// A parsed record's moves, played under one set of rules.
struct Playthrough {
    rules: Rules,
    set_position: Option<String>,
    setup: Value,
    position: Box<dyn Position>,
    plies: Vec<(SeatId, Move)>,
    /// Its last move was illegal, as in a game that was forfeited for that, and is left out.
    drops_last_move: bool,
}

impl ParsedRecord {
    pub fn of(game: &str, moves: Moves) -> Self {
        let is_swap2 = game == GOMOKU && moves.get(3).is_some_and(|mv| is_swap2_choice(mv));
        let rules = is_swap2.then(|| ("opening".to_owned(), "swap2".into())).into_iter().collect();
        Self { game: game.to_owned(), rules, moves, ..Self::default() }
    }

    pub fn starting_from(self, position: SetPosition) -> Self {
        let set_position = (position != SetPosition::USUAL).then(|| position.to_string());
        Self { set_position, ..self }
    }

    pub fn set_opening(&mut self, rule: Option<&str>) {
        self.rules.extend(rule.map(|rule| ("opening".to_owned(), excerpt(rule).into())));
    }

    /// Takes gomoku's variant from words such as `Renju` or `Standard2`, if they name one.
    pub fn set_variant_from(&mut self, words: &str) {
        let words = words.to_ascii_lowercase();
        if let Some(variant) = VARIANTS.into_iter().find(|variant| words.contains(variant)) {
            self.rules.insert("variant".to_owned(), variant.into());
        }
    }

    /// Raises `work` to that of playing the moves through, whether or not they are legal.
    pub fn check(mut self, work: &mut usize) -> Result<Record, Text> {
        let game = catalog::find(&self.game)?;
        let seats = game.meta.seats;
        let (seed, nonces) = match self.deal.take() {
            Some((seed, nonces)) if nonces.len() == seats => (seed, nonces),
            _ if game.meta.kind == GameKind::Board => {
                (Seed::new([0; 32]), vec![String::new(); seats])
            }
            _ => return Err(text!("record.no_deal", "It does not say how the game was dealt.")),
        };
        let Playthrough { rules, set_position, setup, position, plies, .. } =
            self.play_fitting_variant(game, &seed, &nonces, work)?;
        if self.moves.is_truncated {
            return Err(text!(
                "record.too_long",
                "It has more than {most} moves, which no game does.",
                most = MAX_MOVES
            ));
        }
        if !self.by_seat && black_seat(&position.view(None)) == SeatId::SECOND {
            self.names.resize(seats, String::new());
            self.names.reverse();
            self.stated.iter_mut().for_each(|stated| stated.ranks.reverse());
        }
        let outcome = match position.outcome() {
            Some(it) => outcome(demote_resigned(&it.ranks, &self.resigned), it.reason),
            None => (self.stated.filter(|stated| is_valid_early_end(stated, seats)))
                .unwrap_or_else(|| outcome(Vec::new(), Reason::Unfinished)),
        };
        let names = SeatId::all(seats)
            .map(|seat| display_name(self.names.get(seat.index()), seat))
            .collect();
        Ok(Record {
            game,
            rules,
            set_position,
            names,
            seed,
            nonces,
            setup,
            resigned: self.resigned,
            plies,
            outcome,
        })
    }

    fn play_fitting_variant(
        &self,
        game: &CatalogEntry,
        seed: &Seed,
        nonces: &[String],
        work: &mut usize,
    ) -> Result<Playthrough, Text> {
        let first = self.play(game, &self.rules, seed, nonces, work);
        let is_whole = |playthrough: &Playthrough| !playthrough.drops_last_move;
        if first.as_ref().is_ok_and(is_whole)
            || self.game != GOMOKU
            || self.rules.contains_key("variant")
        {
            return first;
        }
        let others = VARIANTS[1..].iter().filter_map(|&variant| {
            let rules =
                self.rules.clone().into_iter().chain([("variant".to_owned(), variant.into())]);
            self.play(game, &rules.collect(), seed, nonces, work).ok()
        });
        let drops_last_move = first.is_ok();
        others
            .filter(|other| is_whole(other) || !drops_last_move)
            .min_by_key(|it| it.drops_last_move)
            .map_or(first, Ok)
    }

    fn play(
        &self,
        game: &CatalogEntry,
        rules: &Rules,
        seed: &Seed,
        nonces: &[String],
        max_work: &mut usize,
    ) -> Result<Playthrough, Text> {
        let rules = game.meta.complete_rules(rules)?;
        let mut position = game.position(&rules);
        let set_position = self.set_position.as_deref().map(|it| position.set_position(it));
        let set_position = set_position.transpose()?;
        let setup = position.generate_setup(seed, nonces).unwrap_or_default();
        position.set_up(&setup).map_err(|_| unreadable())?;
        // Othello's passes are recomputed. In gomoku, dropping one would swap every later colour.
        let mut from_a_pass = self.moves.iter().skip_while(|mv| *mv != PASS);
        let has_passes = game.meta.kind != GameKind::Board || OpeningRule::of(&rules).is_renju();
        if game.meta.name == GOMOKU && !has_passes && from_a_pass.any(|mv| mv != PASS) {
            return Err(out_of_turn());
        }
        let is_chosen = |mv: &&String| has_passes || *mv != PASS;
        let mut typed = self.moves.iter().filter(is_chosen).zip(1_usize..).peekable();
        let (mut plies, mut drops_last_move, mut work) = (Vec::new(), false, 0);
        if let Some(pass) = position.forced() {
            plies.push((position.turn(), pass.clone()));
            position.play(&pass)?;
        }
        while let Some((mv, number)) = typed.next() {
            work += position.work();
            // Only the costliest attempt counts, so that a game costs no more for naming no
            // variant.
            *max_work = work.max(*max_work);
            let mut next = match position.validate(mv) {
                Ok(mv) => Some(mv),
                Err(_) if typed.peek().is_none() && number > 1 => None,
                Err(why) => {
                    return Err(text!(
                        "record.illegal",
                        "Move {number}, {mv}, cannot be played. {why}",
                        number = number,
                        mv = excerpt(mv),
                        why = why,
                    ));
                }
            };
            drops_last_move = next.is_none();
            while let Some(mv) = next {
                plies.push((position.turn(), mv.clone()));
                position.play(&mv)?;
                next = position.forced();
            }
        }
        Ok(Playthrough { rules, set_position, setup, position, plies, drops_last_move })
    }
}

/// The default first.
const VARIANTS: [&str; 3] = ["freestyle", "standard", "renju"];

pub(super) fn out_of_turn() -> Text {
    text!("record.out_of_turn", "Its colours do not take turns.")
}

pub(super) fn is_swap2_choice(word: &str) -> bool {
    SWAP2_CHOICES.contains(&word)
}

fn outcome(ranks: Vec<usize>, reason: Reason) -> Outcome {
    Outcome::builder().ranks(ranks).reason(reason).build()
}

/// A result by colour, with `None` for a draw.
pub(super) fn stated(winner: Option<Colour>, reason: Reason) -> Outcome {
    let rank = |colour: Colour| if winner == Some(!colour) { 2 } else { 1 };
    let reason = if winner.is_some() { reason } else { Reason::Agreement };
    outcome([Colour::Black, Colour::White].map(rank).into(), reason)
}

/// From how black's score compares with white's.
pub(super) fn winner_by(order: Ordering) -> Option<Colour> {
    order.is_ne().then_some(if order.is_gt() { Colour::Black } else { Colour::White })
}

/// Whether `stated` is a possible result for a game that its moves did not end.
fn is_valid_early_end(stated: &Outcome, seats: usize) -> bool {
    match (stated.reason, &stated.ranks[..]) {
        (Reason::Abandoned, []) => true,
        (Reason::Agreement, [1, 1]) => seats == 2,
        (Reason::Resignation | Reason::Timeout | Reason::Forfeit, [1, 2] | [2, 1] | [2]) => {
            stated.ranks.len() == seats
        }
        _ => false,
    }
}

fn display_name(name: Option<&String>, seat: SeatId) -> String {
    let words = name.iter().flat_map(|name| name.split_whitespace());
    let visible =
        words.flat_map(|word| word.chars().chain([' '])).filter(|&c| !is_invisible_control(c));
    match visible.take(MAX_NAME_CHARS).collect::<String>().trim() {
        "" | "?" => format!("Player {}", seat.index() + 1),
        name => name.to_owned(),
    }
}

pub(super) fn unreadable() -> Text {
    text!("record.damaged", "It is cut short or damaged.")
}

pub(super) fn other_size(size: &str, side: u8) -> Text {
    text!(
        "record.other_size",
        "Its board's size is {size}, and here the game is played on {side}.",
        size = excerpt(size),
        side = side,
    )
}

pub(super) fn set_position() -> Text {
    text!("record.set_position", "It does not begin from the usual position.")
}
