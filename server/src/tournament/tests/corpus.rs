//! Real events and their published standings, from the folder that `PARLOR_CORPUS` names.

use super::*;
use crate::games::tests::corpus::rows;

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn corpus_events_end_in_their_published_points_and_quotients() {
    let (games, published) =
        (rows::<6>("tournaments/games.tsv"), rows::<5>("tournaments/standings.tsv"));
    let mut quotients = 0;
    for games in games.chunk_by(|one, next| one[0] == next[0]) {
        let published = Vec::from_iter(published.iter().filter(|line| line[0] == games[0][0]));
        let names = Vec::from_iter(published.iter().map(|line| &*line[1])).join(" ");
        let mut event = Harness::swiss("othello", games[0][1].parse().unwrap(), &names);
        for round in games.chunk_by(|one, next| one[2] == next[2]) {
            let seats = Vec::from_iter(round.iter().map(|game| format!("{} {}", game[3], game[4])));
            let result = |game: &[String; 6]| {
                game[5].parse().map_or(Value::Null, |own| discs(own, 64 - own))
            };
            event.play_round(&Vec::from_iter(
                seats.iter().map(|it| it.trim()).zip(round.iter().map(result)),
            ));
            for line in published.iter().filter(|line| line[4] == round[0][2]) {
                event.direct("remove", json!({"name": line[1]}));
            }
        }
        let end = event.view();
        assert_eq!(
            (end.listing.status, end.standings.len()),
            (wire::Status::Finished, published.len())
        );
        for [_, name, points, quotient, _] in published {
            let own = end.standings.iter().find(|line| line.name == *name).unwrap();
            assert_eq!(own.points.to_string(), *points, "{name}");
            if !quotient.is_empty() {
                assert_eq!(own.tiebreak.to_string(), *quotient, "{name}");
                quotients += 1;
            }
        }
    }
    assert_eq!(quotients, 45);
}
