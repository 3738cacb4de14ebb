//! Reviews of finished games, worked out a position at a time.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use parlor_protocol::{
    self as wire, Error, ErrorCode, Message, Mistake, RoomCode, Severity, State,
};
use tokio_util::task::AbortOnDropHandle;

use crate::{
    bots::{Analyse, Line, Observation, Query, SearchContext, TimeBudget},
    games::SeatId,
    pubsub::{Outbox, Topic},
    room::FinishedGame,
    workers::{Requester, Work, Workers},
};

const MAX_CACHED: usize = 256;
/// The least drop in expected result for each severity, the worst first.
const SEVERITIES: [(f32, Severity); 3] =
    [(0.35, Severity::Blunder), (0.22, Severity::Mistake), (0.12, Severity::Inaccuracy)];
/// Any of them is a blunder if it leaves less than this.
const HOPELESS: f32 = 0.01;

/// By ply, the best line. Whoever follows a review fills it in, so nothing is worked out for nobody.
type Evaluations = Arc<Mutex<Vec<Option<Line>>>>;

/// The latest last.
#[derive(Default)]
pub(super) struct Cache(Mutex<VecDeque<(RoomCode, Evaluations)>>);

impl Cache {
    fn get(&self, room: RoomCode, positions: usize) -> Evaluations {
        let mut cached = self.0.lock();
        let at = cached.iter().position(|(code, _)| *code == room);
        let (_, evaluations) = (at.and_then(|at| cached.remove(at)))
            .unwrap_or_else(|| (room, Arc::new(Mutex::new(vec![None; positions]))));
        if cached.len() == MAX_CACHED {
            cached.pop_front();
        }
        cached.push_back((room, Arc::clone(&evaluations)));
        evaluations
    }
}

pub(crate) struct ReviewedGame {
    end: State,
    /// By ply; `None` where nobody had a choice.
    positions: Vec<Option<Arc<Observation>>>,
    analyse: Analyse,
}

impl ReviewedGame {
    /// Replays the game, so it belongs on a worker.
    pub fn of(game: &FinishedGame) -> Result<Self, Error> {
        let engine = game.game().engine().map_err(|why| ErrorCode::NotAllowed.because(why))?;
        let positions =
            game.observations().into_iter().map(|observation| observation.map(Arc::new)).collect();
        Ok(Self { end: game.state().clone(), positions, analyse: engine.analyse })
    }

    pub fn name(&self) -> &str {
        &self.end.game
    }
}

/// One follower's review.
pub(crate) struct Review {
    game: ReviewedGame,
    evaluations: Evaluations,
    /// The plies where the engine failed. They are not cached, so the next follower tries again.
    failed: Vec<usize>,
    workers: Arc<Workers>,
    budget: TimeBudget,
}

impl Review {
    pub(super) fn new(
        game: ReviewedGame,
        cache: &Cache,
        workers: Arc<Workers>,
        budget: TimeBudget,
    ) -> Self {
        let evaluations = cache.get(game.end.room, game.positions.len());
        Self { game, evaluations, failed: Vec::new(), workers, budget }
    }

    pub fn positions_left(&self) -> usize {
        (0..self.game.positions.len()).filter_map(|ply| self.unjudged_position(ply)).count()
    }

    /// Sends the review again as it grows, until the handle is dropped.
    pub fn follow(mut self, requester: Requester, outbox: Arc<Outbox>) -> AbortOnDropHandle<()> {
        AbortOnDropHandle::new(tokio::spawn(async move {
            // From the end, so that what the engine has seen of later positions helps with earlier ones.
            for ply in (0..self.game.positions.len()).rev() {
                if self.judge(ply, &requester).await {
                    outbox.send_latest(Topic::Review, Message::Review(self.report()));
                }
            }
            // Somebody else may have filled in the last of it.
            outbox.send_latest(Topic::Review, Message::Review(self.report()));
        }))
    }

    fn unjudged_position(&self, ply: usize) -> Option<&Arc<Observation>> {
        self.game.positions[ply].as_ref().filter(|_| self.evaluations.lock()[ply].is_none())
    }

    /// `false` if there was nothing to do.
    async fn judge(&mut self, ply: usize, requester: &Requester) -> bool {
        let Some(observation) = self.unjudged_position(ply).cloned() else { return false };
        let analyse = self.game.analyse;
        let search = move |context: &mut SearchContext| {
            analyse(&observation, Query::BEST_LINE, context, &mut drop)?.into_best()
        };
        match self.workers.think(Work::Review, requester.clone(), self.budget, search).await {
            Ok(Some(evaluation)) => self.evaluations.lock()[ply] = Some(evaluation),
            Ok(None) | Err(_) => self.failed.push(ply),
        }
        true
    }

    /// The review as it stands.
    pub fn report(&self) -> wire::Review {
        let (evaluations, end) = (self.evaluations.lock(), &self.game.end);
        let turn = |ply: usize| Some(self.game.positions[ply].as_ref()?.seat);
        let for_seat = |seat, score: f32| if seat == SeatId::FIRST { score } else { 1.0 - score };
        // A position with no choice is worth what follows it, which at the end is the result. One
        // that failed repeats what follows it too, since older clients wait for every score.
        let mut score = match end.result.as_ref().map(|outcome| &outcome.ranks[..]) {
            Some([1, 2]) => Some(1.0),
            Some([2, 1]) => Some(0.0),
            _ => Some(0.5),
        };
        let (mut scores, mut unjudged) = (vec![None; evaluations.len()], Vec::new());
        let mut is_judged = true;
        for ply in (0..evaluations.len()).rev() {
            match (turn(ply), &evaluations[ply]) {
                (None, _) => {}
                (Some(_), None) if self.failed.contains(&ply) => is_judged = false,
                (Some(seat), found) => {
                    let exact = found.as_ref().map(|found| for_seat(seat, found.chances));
                    (score, is_judged) = (exact.map(|score| (score * 1e3).round() / 1e3), true);
                }
            }
            scores[ply] = score;
            unjudged.extend((!is_judged).then_some(ply));
        }
        unjudged.reverse();
        // The result is certain where the engine's scores are not, so the last move is not set against it.
        let last_choice = self.game.positions.iter().rposition(Option::is_some).unwrap_or(0);
        let mistakes =
            (0..last_choice).filter(|ply| !unjudged.contains(&(ply + 1))).filter_map(|ply| {
                let (seat, found) = (turn(ply)?, evaluations[ply].as_ref()?);
                let left = for_seat(seat, scores[ply + 1]?);
                let &(_, severity) =
                    SEVERITIES.iter().find(|(least, _)| found.chances - left >= *least)?;
                let severity = if left < HOPELESS { Severity::Blunder } else { severity };
                let mistake =
                    Mistake::builder().ply(ply).better(found.first.clone()).severity(severity);
                (end.moves[ply] != found.first).then(|| mistake.build())
            });
        let review = wire::Review::builder().room(end.room).mistakes(mistakes.collect());
        review.scores(scores).unjudged(unjudged).build()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use parlor_protocol::Move;

    use super::*;
    use crate::{
        bots::{Evaluation, Score},
        journal::StateMachine,
        records::RecordFile,
        room::{Names, Room, imported},
        time,
    };

    /// The mover should have played a1, with these chances.
    fn found(chances: f32) -> Option<Evaluation> {
        let line =
            Line { first: Move::new("a1"), rest: Vec::new(), chances, score: Score::Unproven };
        Some(Evaluation { lines: vec![line], depth: 1, nodes: 1 })
    }

    async fn review(cache: &Cache, analyse: Analyse) -> wire::Review {
        let mut file = RecordFile::open(b"f5d6c3d3c4".to_vec(), None, 1).unwrap();
        while file.count_step().unwrap().is_none() {}
        let record = file.check(0).record.unwrap();
        let room = Room::replay(&imported(&record).journal, time::now()).unwrap();
        let game = FinishedGame::of(room, &Names::new(), None, time::now()).unwrap();
        let game = ReviewedGame { analyse, ..ReviewedGame::of(&game).unwrap() };
        let workers = Arc::new(Workers::start(1).unwrap());
        let review = Review::new(game, cache, workers, TimeBudget::of(Duration::ZERO));
        let outbox = Arc::<Outbox>::default();
        review.follow(Requester::default(), Arc::clone(&outbox)).await.unwrap();
        serde_json::from_str(&outbox.pop().unwrap().0).unwrap()
    }

    #[tokio::test]
    async fn a_position_where_the_engine_fails_is_named_marks_no_mistake_and_is_tried_again() {
        let cache = Cache::default();
        let failing = review(&cache, |observation, _, _, _| match observation.moves.len() {
            1 => None,
            3 => panic!("a planted fault"),
            _ => found(if observation.seat == SeatId::FIRST { 0.9 } else { 0.1 }),
        })
        .await;
        assert_eq!((failing.unjudged, failing.mistakes), (vec![1, 3], vec![]));
        assert_eq!(failing.scores, [Some(0.9); 6]);

        let again = review(&cache, |observation, _, _, _| match observation.moves.len() {
            1 | 3 => found(0.2),
            _ => None,
        })
        .await;
        assert_eq!(again.unjudged, [0; 0]);
        assert_eq!(again.scores, [0.9, 0.8, 0.9, 0.8, 0.9, 0.9].map(Some));
    }
}
