//! A tournament's standings as a table, and its top three.

use parlor_protocol::{PlayerId, Standing, Tiebreak, Tournament};

use super::{
    columns::{cut, right_aligned, widest},
    describe, fit, locale, t,
};
use crate::tournament::{is_over, standing_of};

/// Further columns are left out before names get less than this.
const MIN_NAME_WIDTH: usize = 22;
const PODIUM_RANKS: usize = 3;
/// With many level, naming them all would crowd the standings out.
const MAX_ON_PODIUM: usize = 6;

/// A heading, and then a line for each entrant. Each begins with two spaces.
pub(crate) fn table(tournament: &Tournament, player: &PlayerId, width: usize) -> Vec<String> {
    let standings = &tournament.standings;
    let column = |heading: String, cell: &dyn Fn(&Standing) -> String| {
        right_aligned([heading].into_iter().chain(standings.iter().map(cell)))
    };
    let names =
        [t!("tournament.name")].into_iter().chain(standings.iter().map(|it| name(it, player)));
    let names = Vec::from_iter(names);
    // Before the first round all are level, and a rank would say nothing.
    if tournament.listing.round == 0 {
        return names
            .iter()
            .map(|name| format!("  {}", cut(name, width.saturating_sub(2))))
            .collect();
    }
    let ranks = column("#".into(), &|it| it.rank.to_string());
    let mut totals = vec![
        column(t!("tournament.points"), &|it| number(it.points)),
        column(tiebreak(tournament.tiebreak), &|it| number(it.tiebreak)),
    ];
    let taken = |columns: &[Vec<String>]| columns.iter().map(|it| widest(it) + 2).sum::<usize>();
    let free = width.saturating_sub(widest(&ranks) + 4);
    let spare = free.saturating_sub(widest(&names).min(MIN_NAME_WIDTH));
    if standings.iter().any(|it| it.discs.is_some()) {
        let discs = |it: &Standing| it.discs.map(|discs| discs.to_string()).unwrap_or_default();
        totals.push(column(t!("tournament.discs"), &discs));
        totals.truncate(if taken(&totals) > spare { 2 } else { 3 });
    }
    // As many of the latest rounds as fit.
    let mut scores = Vec::new();
    for index in (0..tournament.listing.round.min(tournament.rounds.len())).rev() {
        let score =
            |it: &Standing| it.scores.get(index).copied().flatten().map_or("-".into(), number);
        scores.insert(0, column(t!("tournament.column.round", round = index + 1), &score));
        if taken(&totals) + taken(&scores) > spare {
            scores.remove(0);
            break;
        }
    }
    totals.extend(scores);
    let name_width = widest(&names).min(free.saturating_sub(taken(&totals)));
    let line = |row: usize| {
        let numbers: String = totals.iter().flat_map(|column| ["  ", &column[row]]).collect();
        format!("  {}  {}{numbers}", ranks[row], fit(&names[row], name_width))
    };
    (0..names.len()).map(line).collect()
}

/// The first three places, once it is over.
pub(crate) fn podium(tournament: &Tournament) -> Option<String> {
    let placed = tournament.standings.iter().take_while(|it| it.rank <= PODIUM_RANKS);
    let place =
        |it: &Standing| t!("result.place", rank = it.rank, name = describe::player(&it.name));
    let places = describe::list(placed.take(MAX_ON_PODIUM).map(place));
    (is_over(tournament) && tournament.listing.round > 0 && !places.is_empty())
        .then(|| t!("result.places", places = places))
}

/// Where the player finished.
pub(crate) fn own_place(tournament: &Tournament, player: &PlayerId) -> Option<String> {
    let own = standing_of(tournament, player).filter(|_| tournament.listing.round > 0)?;
    let (entrants, points) = (tournament.standings.len(), number(own.points));
    Some(t!("tournament.you.finished", rank = own.rank, entrants = entrants, points = points))
}

fn name(standing: &Standing, player: &PlayerId) -> String {
    let notes = [
        (standing.player.as_ref() == Some(player)).then(|| t!("seat.you")),
        standing.bot.map(|level| locale::name(&level.to_string())),
        standing.engine.then(|| locale::name("engine")),
        standing.withdrawn.then(|| t!("tournament.withdrawn")),
    ];
    describe::with_notes(&describe::player(&standing.name), notes.into_iter().flatten())
}

fn tiebreak(kind: Tiebreak) -> String {
    match kind {
        Tiebreak::Brightwell => t!("tournament.tiebreak.brightwell"),
        Tiebreak::Buchholz => t!("tournament.tiebreak.buchholz"),
        Tiebreak::SonnebornBerger => t!("tournament.column.sonneborn_berger"),
        _ => t!("tournament.column.tiebreak"),
    }
}

/// To two places at most. Adding zero turns the `-0` of an empty sum into `0`.
fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}
