//! A level of Paper chase, in ASCII.

use parlor_protocol::games::paper::PaperView;

use super::board::{MAX_SIDE, grid};
use crate::text::{describe, locale, t};

pub(super) fn level(view: &PaperView) -> Vec<String> {
    let mut lines = grid(&view.grid, 0..MAX_SIDE, |cell, symbol| {
        let paper = view.papers.iter().find(|paper| paper.at == cell);
        let symbol = paper.map_or(symbol, |paper| ['^', '>', 'v', '<'][paper.heading as usize]);
        if view.goal == Some(cell) { format!("({symbol})") } else { format!(" {symbol} ") }
    });
    if let Some(message) = &view.message {
        lines.extend([String::new(), locale::said(message)]);
    }
    lines
}

pub(super) fn score(view: &PaperView) -> String {
    let PaperView { level, levels, turn, turns, points, .. } = view;
    let progress = t!(
        "paper.standing",
        level = level,
        levels = levels,
        turn = turn,
        turns = turns,
        points = points
    );
    let goal =
        view.goal.zip(view.stays).map(|(goal, stays)| t!("paper.goal", goal = goal, stays = stays));
    describe::list([progress].into_iter().chain(goal))
}
