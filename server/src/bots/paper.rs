//! A player of Paper chase, for people to watch.

use parlor_protocol::{
    Move, View,
    games::{
        Point,
        paper::{Action, Direction, PaperView},
    },
};

use super::{Desk, Sight};
use crate::games::paper::Floor;

/// How long it stands and waits for a paper that is coming its way.
const PATIENCE: u32 = 8;

/// Opens the nearest box, walks to the goal once it knows it, and strikes what drifts by. It never
/// goes out of its way for a paper.
pub(crate) fn easy(sight: &Sight, _: &mut Desk) -> Option<Move> {
    let View::Paper(view) = &sight.view else { return None };
    let floor = floor_of(view)?;
    let patience = if view.points == 0 { view.turns } else { PATIENCE };
    let action = match floor.next_catch(patience) {
        Some((_, way)) => Action::Strike(way),
        None => errand(view, &floor)?,
    };
    Some(Move::new(action))
}

/// The next step towards the goal, or towards a box that might show it.
fn errand(view: &PaperView, floor: &Floor) -> Option<Action> {
    let closed: Vec<Point> = cells_with(view, "#").collect();
    let task_at = |cell: Point| match view.goal {
        Some(goal) => (cell == goal).then_some(Action::Stay),
        None => (Direction::ALL.into_iter())
            .find(|&way| floor.beside(cell, way).is_some_and(|next| closed.contains(&next)))
            .map(Action::Look),
    };
    let (task, steps) =
        floor.walks().into_iter().find_map(|(cell, steps)| Some((task_at(cell)?, steps)))?;
    Some(steps.first().map_or(task, |&way| Action::Move(way)))
}

fn floor_of(view: &PaperView) -> Option<Floor> {
    Some(Floor {
        side: view.grid.len().try_into().ok()?,
        boxes: cells_with(view, "#=").collect(),
        papers: view.papers.clone(),
        player: cells_with(view, "@").next()?,
    })
}

fn cells_with(view: &PaperView, signs: &str) -> impl Iterator<Item = Point> {
    let cells = view.grid.iter().zip(0..).flat_map(|(line, row)| {
        line.chars().zip(0..).map(move |(sign, column)| (sign, Point { column, row }))
    });
    cells.filter(move |(sign, _)| signs.contains(*sign)).map(|(_, cell)| cell)
}
