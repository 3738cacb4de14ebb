//! The visible part of a level, and how its papers drift.

use std::collections::VecDeque;

use parlor_protocol::games::{
    Point,
    paper::{Direction, Paper},
};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Floor {
    pub side: u8,
    pub boxes: Vec<Point>,
    pub papers: Vec<Paper>,
    pub player: Point,
}

impl Floor {
    pub fn cells(side: u8) -> impl Iterator<Item = Point> {
        (0..side).flat_map(move |row| (0..side).map(move |column| Point { column, row }))
    }

    /// The next cell that way, unless that is over the edge.
    pub fn neighbour(&self, cell: Point, direction: Direction) -> Option<Point> {
        direction.step_from(cell).filter(|next| next.column < self.side && next.row < self.side)
    }

    pub fn has_box(&self, cell: Point) -> bool {
        self.boxes.contains(&cell)
    }

    pub fn has_paper(&self, cell: Point) -> bool {
        self.papers.iter().any(|paper| paper.at == cell)
    }

    /// Moves each paper one cell, or turns it, or leaves it waiting.
    pub fn drift(&mut self) {
        for index in 0..self.papers.len() {
            let Paper { at, heading, .. } = self.papers[index];
            let turned = |quarters| Direction::ALL[(heading as usize + quarters) % 4];
            match self.neighbour(at, heading) {
                None => self.papers[index].heading = turned(2),
                Some(next) if self.has_box(next) => self.papers[index].heading = turned(1),
                Some(next) if next == self.player || self.has_paper(next) => {}
                Some(next) => self.papers[index].at = next,
            }
        }
    }

    /// The first turn, up to `most`, on which a strike from here would hit, and its direction.
    pub fn next_catch(&self, most: u32) -> Option<(u32, Direction)> {
        let mut later = self.clone();
        (1..=most).find_map(|turns| {
            later.drift();
            let is_in_reach = |&direction: &Direction| {
                self.neighbour(self.player, direction).is_some_and(|cell| later.has_paper(cell))
            };
            Some((turns, Direction::ALL.into_iter().find(is_in_reach)?))
        })
    }

    /// Every cell that the player can walk to, nearest first, with the steps that lead there.
    pub fn shortest_paths(&self) -> Vec<(Point, Vec<Direction>)> {
        let (mut paths, mut frontier) = (Vec::new(), VecDeque::from([(self.player, Vec::new())]));
        let mut seen = vec![self.player];
        while let Some((cell, steps)) = frontier.pop_front() {
            for direction in Direction::ALL {
                if let Some(next) = self
                    .neighbour(cell, direction)
                    .filter(|next| !self.has_box(*next) && !seen.contains(next))
                {
                    seen.push(next);
                    frontier.push_back((next, [&steps[..], &[direction]].concat()));
                }
            }
            paths.push((cell, steps));
        }
        paths
    }
}
