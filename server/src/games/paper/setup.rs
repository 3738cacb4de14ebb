//! A generated level, secrets included. This is a stored format.

use parlor_protocol::games::{
    Point,
    paper::{Direction, Paper},
};
use rand::{Rng, RngExt, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use super::Floor;

/// By level: the side, the boxes and the papers.
pub(super) const LEVELS: [(u8, usize, usize); 5] =
    [(5, 4, 2), (6, 6, 2), (7, 8, 2), (8, 10, 3), (9, 12, 3)];

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LevelSetup {
    side: u8,
    boxes: Vec<Point>,
    papers: Vec<(Point, Direction)>,
    player: Point,
    pub(super) goal: Point,
    pub(super) lucky_box: Point,
}

impl LevelSetup {
    /// Every cell and every box is reachable, so the visible layout gives no secret away.
    pub(super) fn generate((side, boxes, papers): (u8, usize, usize), rng: &mut impl Rng) -> Self {
        let mut cells: Vec<Point> = Floor::cells(side).collect();
        loop {
            cells.shuffle(rng);
            let (boxes, rest) = cells[2..].split_at(boxes);
            let mut setup = Self {
                side,
                boxes: boxes.to_vec(),
                papers: rest[..papers]
                    .iter()
                    .map(|&at| (at, Direction::ALL[rng.random_range(0..4)]))
                    .collect(),
                player: cells[0],
                goal: cells[1],
                lucky_box: boxes[0],
            };
            setup.boxes.sort();
            if is_all_in_reach(&setup.floor()) {
                return setup;
            }
        }
    }

    pub(super) fn floor(&self) -> Floor {
        let papers = self
            .papers
            .iter()
            .map(|&(at, heading)| Paper::builder().at(at).heading(heading).build());
        Floor {
            side: self.side,
            boxes: self.boxes.clone(),
            papers: papers.collect(),
            player: self.player,
        }
    }
}

fn is_all_in_reach(floor: &Floor) -> bool {
    let has_open_side = |&cell: &Point| {
        Direction::ALL
            .into_iter()
            .filter_map(|direction| floor.neighbour(cell, direction))
            .any(|next| !floor.has_box(next))
    };
    floor.shortest_paths().len() + floor.boxes.len() == usize::from(floor.side).pow(2)
        && floor.boxes.iter().all(has_open_side)
}
