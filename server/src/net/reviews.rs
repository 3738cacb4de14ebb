//! Reviews of finished games, worked out a position at a time whenever no game needs the bots.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use parking_lot::Mutex;
use parlor_protocol::{Message, Mistake, Review, RoomCode, Severity, State};
use tokio_util::task::AbortOnDropHandle;

use crate::{
    bots::{Allowance, Analyst, Appraisal, Sight},
    room::{Outbox, Topic},
    workers::{Requester, Work, Workers},
};

/// A game's bot may have to wait this long behind a review.
const TIME_A_POSITION: Duration = Duration::from_millis(150);
const MOST_KEPT: usize = 256;
/// The least that a move of each kind takes from the result to expect, the worst first.
const SEVERITIES: [(f32, Severity); 3] =
    [(0.35, Severity::Blunder), (0.22, Severity::Mistake), (0.12, Severity::Inaccuracy)];
/// Any of them is a blunder if it leaves less than this.
const HOPELESS: f32 = 0.01;

/// By position. Whoever follows a review fills it in, so nothing is worked out for nobody.
type Findings = Arc<Mutex<Vec<Option<Appraisal>>>>;

pub(crate) struct Reviews {
    bots: Arc<Workers>,
    allowance: Allowance,
    /// The latest last.
    kept: Mutex<VecDeque<(RoomCode, Findings)>>,
}

struct Study {
    end: State,
    /// The seat to move in each position, or `None` where nobody had a choice.
    turns: Vec<Option<usize>>,
    findings: Findings,
}

impl Reviews {
    pub fn new(bots: Arc<Workers>, bot_time: Duration) -> Self {
        Self {
            bots,
            allowance: Allowance::of(bot_time.min(TIME_A_POSITION)),
            kept: Mutex::default(),
        }
    }

    /// Sends the review as it stands, and again as it grows until the handle is dropped.
    pub(super) fn follow(
        &self,
        requester: Requester,
        end: State,
        sights: Vec<Option<Sight>>,
        analyst: &Analyst,
        outbox: Arc<Outbox>,
    ) -> AbortOnDropHandle<()> {
        let study = Study {
            turns: sights.iter().map(|sight| Some(sight.as_ref()?.seat)).collect(),
            findings: self.findings(end.room, sights.len()),
            end,
        };
        let report =
            move |study: &Study| outbox.send_latest(Topic::Review, Message::Review(study.review()));
        report(&study);
        let (bots, allowance, appraise) =
            (Arc::clone(&self.bots), self.allowance, analyst.appraise);
        AbortOnDropHandle::new(tokio::spawn(async move {
            // From the end, so that what the engine has seen of later positions helps with earlier ones.
            for (ply, sight) in sights.into_iter().enumerate().rev() {
                let Some(sight) = sight.filter(|_| study.findings.lock()[ply].is_none()) else {
                    continue;
                };
                let fallback = undecided(&sight);
                let found = bots
                    .think(Work::Review, requester.clone(), allowance, move |desk| {
                        appraise(&sight, desk)
                    })
                    .await;
                study.findings.lock()[ply] = found.ok().flatten().or(fallback);
                report(&study);
            }
            // Somebody else may have filled in the last of it.
            report(&study);
        }))
    }

    fn findings(&self, room: RoomCode, positions: usize) -> Findings {
        let mut kept = self.kept.lock();
        let known = kept.iter().position(|(code, _)| *code == room).and_then(|at| kept.remove(at));
        let (_, findings) =
            known.unwrap_or_else(|| (room, Arc::new(Mutex::new(vec![None; positions]))));
        if kept.len() == MOST_KEPT {
            kept.pop_front();
        }
        kept.push_back((room, Arc::clone(&findings)));
        findings
    }
}

/// In place of a thought that failed, so that the review still ends.
fn undecided(sight: &Sight) -> Option<Appraisal> {
    Some(Appraisal { best: sight.legal.first()?.clone(), score: 0.5 })
}

impl Study {
    fn review(&self) -> Review {
        let findings = self.findings.lock();
        let for_seat = |seat, score: f32| if seat == 0 { score } else { 1.0 - score };
        // A position with no choice is worth what follows it, which at the end is the result.
        let mut later = match self.end.result.as_ref().map(|outcome| &outcome.ranks[..]) {
            Some([1, 2]) => Some(1.0),
            Some([2, 1]) => Some(0.0),
            _ => Some(0.5),
        };
        let mut scores = vec![None; findings.len()];
        for ply in (0..findings.len()).rev() {
            if let Some(seat) = self.turns[ply] {
                later = findings[ply]
                    .as_ref()
                    .map(|found| (for_seat(seat, found.score) * 1e3).round() / 1e3);
            }
            scores[ply] = later;
        }
        // The result is certain where the engine's scores are not, so the last move is not set against it.
        let judged = self.turns.iter().rposition(Option::is_some).unwrap_or(0);
        let mistakes = (0..judged).filter_map(|ply| {
            let (seat, found) = (self.turns[ply]?, findings[ply].as_ref()?);
            let left = for_seat(seat, scores[ply + 1]?);
            let &(_, severity) =
                SEVERITIES.iter().find(|(least, _)| found.score - left >= *least)?;
            let severity = if left < HOPELESS { Severity::Blunder } else { severity };
            let mistake = Mistake::builder().ply(ply).better(found.best.clone()).severity(severity);
            (self.end.moves[ply] != found.best).then(|| mistake.build())
        });
        Review::builder().room(self.end.room).mistakes(mistakes.collect()).scores(scores).build()
    }
}
