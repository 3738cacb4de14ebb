//! `parlor verify`: rechecks a finished game's deal against what the player saw before and during it.

mod hands;

use anyhow::{Result, anyhow, bail, ensure};
use parlor_protocol::{Deal, Rules, Seed, State, Status, View};

use self::hands::Hands;
use super::{Args, with_login};
use crate::{
    profile::{
        Login,
        deals::{self, DealRecord, FirstHand},
    },
    room_state,
    session::rooms,
    text::{RoomName, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_name = "CODE", value_parser = parse::room, help = t!("usage.finished_room"))]
    pub(super) room: RoomName,

    #[arg(long, value_name = "HEX", value_parser = parse::commitment)]
    #[arg(help = t!("usage.commitment"))]
    commitment: Option<String>,

    #[arg(long, value_name = "WORD", value_parser = parse::nonce, help = t!("usage.nonce"))]
    nonce: Option<String>,
}

/// What is known of the deal from the player's own record or flags.
#[derive(Default)]
struct Evidence {
    commitment: Option<String>,
    nonce: Option<String>,
    seat: Option<usize>,
    rules: Option<Rules>,
    hand: Option<FirstHand>,
}

impl Evidence {
    fn from_record(record: DealRecord, end: &State) -> Self {
        let seat = record.hand.as_ref().map(|hand| hand.seat);
        let seat = seat.or_else(|| room_state::seat_of(&record.player, end));
        Self {
            commitment: Some(record.commitment),
            // A player who left before the deal has no seat, and their nonce was dropped.
            nonce: record.nonce.filter(|_| seat.is_some()),
            seat,
            rules: Some(record.rules),
            hand: record.hand,
        }
    }
}

pub(super) async fn run(args: &Args, flags: &Flags) -> Result<()> {
    with_login(args, async |login, console| {
        Ok(verify(login, flags).await?.into_iter().try_for_each(|line| console.note(line))?)
    })
    .await
}

/// The lines that tell what was checked and what that proves. A mismatch is an error.
async fn verify(login: &Login, flags: &Flags) -> Result<Vec<String>> {
    let end = rooms::watch(&login.client, &flags.room.name).await?;
    let room = end.room;
    let (Some(deal), View::Sevens(view)) = (&end.deal, &end.view) else {
        bail!(t!("verify.no_deal", room = room, game = end.game));
    };
    ensure!(end.status == Status::Finished, t!("verify.unfinished", room = room));
    let was_dealt = !end.moves.is_empty() || view.counts.iter().any(|&count| count > 0);
    ensure!(was_dealt, t!("verify.never_dealt", room = room));

    let evidence = match (flags.commitment.clone(), flags.nonce.clone()) {
        (None, None) => (deals::find(login, room)?)
            .map_or_else(Evidence::default, |record| Evidence::from_record(record, &end)),
        (commitment, nonce) => Evidence { commitment, nonce, ..Evidence::default() },
    };
    let mismatch = |what| anyhow!(t!("verify.mismatch", room = room, what = what));
    let seed = check_seed(deal, &evidence).map_err(mismatch)?;
    check_nonces(&end, deal, &evidence).map_err(mismatch)?;
    if evidence.rules.as_ref().is_some_and(|rules| *rules != end.rules) {
        return Err(mismatch(t!("verify.other_rules")));
    }
    let hands = Hands::deal(&seed, deal, &end.rules);
    if let Some(seen) = &evidence.hand {
        hands.check_seen(seen, &end).map_err(mismatch)?;
    }
    hands.check_play(&end, view).map_err(mismatch)?;

    let heading = t!("verify.heading", room = room);
    Ok([vec![heading], hands.lines(&end), findings(deal, &evidence)].concat())
}

fn check_seed(deal: &Deal, evidence: &Evidence) -> Result<Seed, String> {
    let seed: Option<Seed> = deal.seed.as_ref().and_then(|hex| hex.parse().ok());
    let seed = seed.ok_or_else(|| t!("verify.no_seed"))?;
    let hash = seed.commitment();
    let other = evidence.commitment.iter().chain([&deal.commitment]).find(|&given| *given != hash);
    match other {
        Some(commitment) => Err(t!("verify.other_seed", hash = hash, commitment = commitment)),
        None => Ok(seed),
    }
}

fn check_nonces(end: &State, deal: &Deal, evidence: &Evidence) -> Result<(), String> {
    // With a nonce of its own, for a bot or for no seat at all, the server could pick the deal.
    let is_human = |seat| room_state::seat(end, seat).is_some_and(|seat| seat.bot.is_none());
    let mut given = deal.nonces.iter().enumerate().filter(|(_, nonce)| !nonce.is_empty());
    if deal.nonces.len() != hands::SEATS || given.any(|(seat, _)| !is_human(seat)) {
        return Err(t!("verify.stray_nonce"));
    }
    let Some(nonce) = &evidence.nonce else { return Ok(()) };
    let is_used = match evidence.seat {
        Some(seat) => deal.nonces.get(seat) == Some(nonce),
        None => deal.nonces.contains(nonce),
    };
    is_used.then_some(()).ok_or_else(|| t!("verify.nonce_dropped", nonce = nonce))
}

fn findings(deal: &Deal, evidence: &Evidence) -> Vec<String> {
    let others_gave_nonces = deal.nonces.iter().filter(|nonce| !nonce.is_empty()).count() > 1;
    let verdict = match (&evidence.commitment, &evidence.nonce) {
        (Some(_), Some(_)) if others_gave_nonces => t!("verify.proven_with_others"),
        (Some(_), Some(_)) => t!("verify.proven"),
        (Some(_), None) => t!("verify.no_nonce"),
        (None, Some(_)) => t!("verify.no_commitment"),
        (None, None) => t!("verify.no_record"),
    };
    let lines = [
        Some(match evidence.commitment {
            Some(_) => t!("verify.seed_as_seen"),
            None => t!("verify.seed_as_shown"),
        }),
        evidence.nonce.as_ref().map(|_| t!("verify.nonce_used")),
        Some(match &evidence.hand {
            Some(hand) => t!("verify.hand_agrees", seat = hand.seat + 1),
            None => t!("verify.no_hand"),
        }),
        Some(t!("verify.play_agrees")),
        Some(verdict),
    ];
    lines.into_iter().flatten().collect()
}
