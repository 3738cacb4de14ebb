//! Playing the steps of Soosyrv-8 and Taraguchi-10. Whoever offers gets only the worst of the
//! offers, and whoever lets the other side choose a colour does best to leave a level position.

use parlor_protocol::games::gomoku::{GomokuView, OpeningAction};
use rand::{rngs::StdRng, seq::IndexedRandom};

use super::{
    BALANCED, MAX_DEPTH, OpeningMove,
    board::SearchBoard,
    cells::Cell,
    network::Network,
    search::{Search, is_proven},
};
use crate::{
    bots::{root::RootMove, search_limit::SearchLimit, transposition::TranspositionTable},
    games::{
        Colour, Game,
        gomoku::{Board, Choice, Gomoku, Move, OpeningRule},
    },
};

/// White's best few, of which the fourth stone is the one that leaves the most level game.
const FOURTH_STONES_TRIED: usize = 5;
/// Black's best, of which Taraguchi-10's fifth stone is the most level.
const FIFTH_STONES_TRIED: usize = 16;

/// `None` once the opening is done. Not all need be legal.
pub(super) fn moves(
    rule: OpeningRule,
    view: &GomokuView,
    legal: &[parlor_protocol::Move],
    board: &mut SearchBoard,
    limit: &SearchLimit,
    rng: &mut StdRng,
) -> Option<Vec<OpeningMove>> {
    let step = view.step?;
    let points = legal.iter().filter_map(|mv| Gomoku::parse_move(mv).ok()?.point());
    let mut cells = Vec::from_iter(points.map(Cell::of));
    let offered = Vec::from_iter(view.offered.iter().copied().map(Cell::of));
    let (offers, stones) = (step.offers.map(usize::from), board.stones().len());
    if stones >= 3 && step.action != OpeningAction::Keep {
        cells.retain(|&cell| board.candidates().contains(cell));
    }
    let place = |cell: Cell, score| OpeningMove::scoring(Move::Place(cell.point()), score);
    Some(match (step.action, stones) {
        // The later steps can level any of the 26 openings.
        (OpeningAction::Place, ..3) => Vec::from_iter(cells.choose(rng).map(|&it| place(it, 0))),
        (OpeningAction::Place, 3) => {
            let share = || limit.divided(FOURTH_STONES_TRIED as u32 + 1);
            let tried = ranked(board, cells, FOURTH_STONES_TRIED, share());
            let judge = |RootMove { point, .. }| {
                let left = board.with_stone(Cell(point), |board| imbalance(rule, board, share()));
                place(Cell(point), -left)
            };
            tried.into_iter().map(judge).collect()
        }
        (OpeningAction::Place, _) => (ranked(board, cells, FIFTH_STONES_TRIED, limit.clone()))
            .iter()
            .map(|it| place(Cell(it.point), -it.score.abs()))
            .collect(),
        (OpeningAction::Declare, _) => (1..)
            .zip(fifth_stones(board, OpeningRule::MOST_DECLARED.into(), limit.clone()))
            .map(|(number, score)| OpeningMove::scoring(Move::Declare(number), -score.abs()))
            .collect(),
        (OpeningAction::Offer, _) => {
            let left = offers?.saturating_sub(offered.len());
            let best = ranked(board, distinct(board, cells), left, limit.divided(2));
            let earlier = ranked(board, offered, usize::MAX, limit.divided(2));
            let worst = best.iter().chain(&earlier).map(|it| it.score).min()?;
            let offer = |it: &RootMove| Move::Offer(Cell(it.point).point());
            best.iter().map(|it| OpeningMove::scoring(offer(it), worst)).collect()
        }
        (OpeningAction::Keep, _) => (ranked(board, offered, usize::MAX, limit.clone()).iter())
            .map(|it| OpeningMove::scoring(Move::Keep(Cell(it.point).point()), -it.score))
            .collect(),
        _ => choices(board, offers, limit.clone()),
    })
}

fn choices(board: &mut SearchBoard, offers: Option<usize>, limit: SearchLimit) -> Vec<OpeningMove> {
    let choose = |choice, score| OpeningMove::scoring(Move::Choose(choice), score);
    let colours = |black: i32| vec![choose(Choice::White, -black), choose(Choice::Black, black)];
    match (board.stones().len(), offers) {
        (4, Some(offers)) => colours(fifth_stones(board, offers, limit).pop().unwrap_or(0)),
        (4, None) => {
            let scores = fifth_stones(board, OpeningRule::TEN_OFFERS.into(), limit);
            // Whoever places the fifth stone will level the game, unless even the best one loses.
            let mut moves = colours(scores.first().map_or(0, |&best| best.min(0)));
            let ten =
                |&score| OpeningMove { preference: score - BALANCED, ..choose(Choice::Ten, score) };
            moves.extend(scores.last().map(ten));
            moves
        }
        (stones, _) => {
            let best = ranked(board, board.candidates().collect(), 1, limit).pop();
            let sign = if board.mover() == Colour::Black { 1 } else { -1 };
            let mut moves = colours(sign * best.map_or(0, |best| best.score));
            if stones < 4 {
                moves.iter_mut().for_each(|mv| mv.score = 0);
            }
            moves
        }
    }
}

/// What the other side can get from the four stones, by its choice of a colour or of `ten`.
fn imbalance(rule: OpeningRule, board: &mut SearchBoard, limit: SearchLimit) -> i32 {
    if rule == OpeningRule::Soosyrv8 {
        let scores = fifth_stones(board, OpeningRule::MOST_DECLARED.into(), limit);
        return scores.into_iter().map(i32::abs).min().unwrap_or(0);
    }
    let scores = fifth_stones(board, OpeningRule::TEN_OFFERS.into(), limit);
    scores.first().zip(scores.last()).map_or(0, |(&best, &tenth)| tenth.max(-best).max(0))
}

/// The scores of black's best fifth stones that can be offered together, the best first.
fn fifth_stones(board: &mut SearchBoard, count: usize, limit: SearchLimit) -> Vec<i32> {
    let cells = distinct(board, board.candidates().collect());
    ranked(board, cells, count, limit).iter().map(|it| it.score).collect()
}

/// Without any cell that is symmetric to an earlier one.
fn distinct(board: &SearchBoard, cells: Vec<Cell>) -> Vec<Cell> {
    let mut stones = Board::default();
    for (stone, colour) in board.stones().iter().zip([Colour::Black, Colour::White].iter().cycle())
    {
        stones.place(*colour, stone.point());
    }
    let mut kept: Vec<Cell> = Vec::new();
    for cell in cells {
        if !kept.iter().any(|earlier| stones.are_symmetric(earlier.point(), cell.point())) {
            kept.push(cell);
        }
    }
    kept
}

/// The best few of these moves, in order, with their scores for the colour to move.
fn ranked(
    board: &mut SearchBoard,
    cells: Vec<Cell>,
    count: usize,
    limit: SearchLimit,
) -> Vec<RootMove> {
    let (network, mut table) = (Network::built_in(board.variant()), TranspositionTable::small());
    let mut search = Search::new(board, network, &mut table, limit);
    let Some(mut root) = search.root_of(cells, count, || 0) else { return Vec::new() };
    search.run(&mut root, MAX_DEPTH, &mut |_, root, _| !is_proven(root));
    root.lines().to_vec()
}
