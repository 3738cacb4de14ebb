//! How a result moves ratings: Glicko-2 for two players, and Weng and Lin's method for more.

use std::time::Duration;

use skillratings::{
    MultiTeamOutcome, Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2_rating_period},
    weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team},
};

use crate::store::Skill;

pub(crate) const NEWCOMER: Skill = Skill { rating: 1500.0, deviation: 350.0, volatility: 0.06 };
/// Each time this passes with no game, a rating grows less certain.
const IDLE_PERIOD: Duration = Duration::from_hours(7 * 24);
/// So many bring any rating back to a newcomer's uncertainty.
const MAX_IDLE_PERIODS: u64 = 1200;
/// The rating lead at which one player finishes above another about three times in four.
const WENG_LIN_BETA: f64 = 250.0;
/// Weng and Lin's uncertainty only ever shrinks, and without a floor ratings would freeze.
const MIN_DEVIATION: f64 = 80.0;

/// By seat, each skill before and after a game. `before` has each with the time since its last
/// game, or `None` for a newcomer.
pub(crate) fn after_game(
    before: &[Option<(Skill, Duration)>],
    ranks: &[usize],
) -> Vec<(Skill, Skill)> {
    let before: Vec<_> = before
        .iter()
        .map(|it| it.map_or(NEWCOMER, |(skill, idle)| after_idle(skill, idle)))
        .collect();
    let after = match (&before[..], ranks) {
        (&[first, second], &[first_rank, second_rank]) => {
            let outcome = |own: usize, other: usize| match own.cmp(&other) {
                std::cmp::Ordering::Less => Outcomes::WIN,
                std::cmp::Ordering::Equal => Outcomes::DRAW,
                std::cmp::Ordering::Greater => Outcomes::LOSS,
            };
            vec![
                glicko2_period(first, &[(second, outcome(first_rank, second_rank))]),
                glicko2_period(second, &[(first, outcome(second_rank, first_rank))]),
            ]
        }
        _ => weng_lin(&before, ranks),
    };
    before.into_iter().zip(after).collect()
}

/// One of Glickman's rating periods. Here each game is one, so that it shows at once.
fn glicko2_period(own: Skill, games: &[(Skill, Outcomes)]) -> Skill {
    let games: Vec<_> = games.iter().map(|&(other, outcome)| (to_glicko(other), outcome)).collect();
    from_glicko(glicko2_rating_period(&to_glicko(own), &games, &Glicko2Config::new()))
}

fn weng_lin(before: &[Skill], ranks: &[usize]) -> Vec<Skill> {
    let teams: Vec<_> = before
        .iter()
        .map(|it| [WengLinRating { rating: it.rating, uncertainty: it.deviation }])
        .collect();
    let placed: Vec<_> = teams
        .iter()
        .zip(ranks)
        .map(|(team, &rank)| (&team[..], MultiTeamOutcome::new(rank)))
        .collect();
    let config = WengLinConfig { beta: WENG_LIN_BETA, ..WengLinConfig::new() };
    let skill = |it: WengLinRating| Skill {
        rating: it.rating,
        deviation: it.uncertainty.max(MIN_DEVIATION),
        ..NEWCOMER
    };
    weng_lin_multi_team(&placed, &config).into_iter().flatten().map(skill).collect()
}

fn after_idle(skill: Skill, idle: Duration) -> Skill {
    let periods = (idle.as_secs() / IDLE_PERIOD.as_secs()).min(MAX_IDLE_PERIODS);
    from_glicko((0..periods).fold(to_glicko(skill), |rating, _| decay_deviation(&rating)))
}

fn to_glicko(Skill { rating, deviation, volatility }: Skill) -> Glicko2Rating {
    Glicko2Rating { rating, deviation, volatility }
}

fn from_glicko(Glicko2Rating { rating, deviation, volatility }: Glicko2Rating) -> Skill {
    Skill { rating, deviation, volatility }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skill(rating: f64, deviation: f64) -> Skill {
        Skill { rating, deviation, ..NEWCOMER }
    }

    fn changes(before: &[Option<(Skill, Duration)>], ranks: &[usize]) -> Vec<f64> {
        after_game(before, ranks)
            .iter()
            .map(|(old, new)| (new.rating - old.rating).round())
            .collect()
    }

    #[test]
    fn glickmans_worked_example_comes_out_right() {
        let games = [
            (skill(1400.0, 30.0), Outcomes::WIN),
            (skill(1550.0, 100.0), Outcomes::LOSS),
            (skill(1700.0, 300.0), Outcomes::LOSS),
        ];
        let Skill { rating, deviation, volatility } = glicko2_period(skill(1500.0, 200.0), &games);
        // The paper rounds as it goes, and gets 1464.06, 151.52 and 0.05999.
        assert!((rating - 1464.06).abs() < 0.02, "{rating}");
        assert!((deviation - 151.52).abs() < 0.01, "{deviation}");
        assert!((volatility - 0.05999).abs() < 0.00001, "{volatility}");
    }

    #[test]
    fn a_result_moves_the_uncertain_and_the_long_absent_most() {
        assert_eq!(changes(&[None, None], &[2, 1]), [-162.0, 162.0]);
        assert_eq!(changes(&[None, None], &[1, 1]), [0.0, 0.0]);
        let settled = |weeks| Some((skill(1500.0, 60.0), IDLE_PERIOD * weeks));
        let [regular, absentee] = changes(&[settled(0), settled(100)], &[1, 2])[..] else {
            panic!()
        };
        assert!(0.0 < regular && 3.0 * regular < -absentee, "{regular} {absentee}");
    }

    #[test]
    fn four_move_by_their_places_and_a_tie_moves_both_alike() {
        let [first, second, also_second, last] = changes(&[None; 4], &[1, 2, 2, 4])[..] else {
            panic!()
        };
        assert!(first > 100.0, "{first}");
        assert_eq!([second, also_second, last], [0.0, 0.0, -first]);
    }
}
