//! Real games and published counts, from the folder that `PARLOR_CORPUS` names.

use std::{cmp::Ordering, env, fs, path::Path};

use parlor_protocol::{Move, Reason, games::Point};

use super::{TestGame, gomoku, othello};

fn read(file: &str) -> String {
    let folder = env::var_os("PARLOR_CORPUS").expect("PARLOR_CORPUS must name the corpus folder");
    let path = Path::new(&folder).join(file);
    fs::read_to_string(&path).unwrap_or_else(|why| panic!("{}: {why}", path.display()))
}

/// The rows of a tab-separated file, without its heading.
pub(crate) fn rows<const COLUMNS: usize>(file: &str) -> Vec<[String; COLUMNS]> {
    let text = read(file);
    let cells = |line: &str| line.split('\t').map(String::from).collect::<Vec<_>>();
    let rows: Vec<_> = text.lines().skip(1).map(|line| cells(line).try_into().unwrap()).collect();
    assert!(!rows.is_empty(), "{file} has no rows");
    rows
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn othello_move_counts_match_under_both_conventions() {
    for row in &rows("othello/perft.tsv")[..9] {
        let [depth, pass_is_a_ply, pass_is_free] = row;
        let counts = [1, 0].map(|plies| othello::perft(depth.parse().unwrap(), plies).to_string());
        assert_eq!(counts.each_ref(), [pass_is_a_ply, pass_is_free], "depth {depth}");
    }
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn othello_tournament_games_replay_to_their_scores() {
    let games = rows("othello/games.tsv");
    for [moves, black, white, recorded] in &games {
        let mut table = TestGame::new("othello");
        for at in (0..moves.len()).step_by(2) {
            if let Some(pass) = table.position.forced() {
                table.play(&pass);
            }
            table.play(&moves[at..at + 2]);
        }
        let discs = [black, white].map(|count| count.parse::<u32>().unwrap());
        assert_eq!(othello::view(&table).discs, discs, "{moves}");
        let ranks = match recorded.parse::<u32>().unwrap().cmp(&32) {
            Ordering::Greater => vec![1, 2],
            Ordering::Equal => vec![1, 1],
            Ordering::Less => vec![2, 1],
        };
        assert_eq!(table.result(), Some((ranks, Reason::NoMoves)), "{moves}");
    }
    println!("{} othello games", games.len());
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn gomoku_games_replay_to_their_winners() {
    let games = rows("gomoku/games.tsv");
    for [variant, moves, winner] in &games {
        let ranks = if winner == "black" { vec![1, 2] } else { vec![2, 1] };
        let result = gomoku::under(variant, "none").play(moves).result();
        assert_eq!(result, Some((ranks, Reason::Five)), "{variant}: {moves}");
    }
    for variant in ["freestyle", "standard", "renju"] {
        let count = games.iter().filter(|[rule, _, _]| rule == variant).count();
        assert!(count > 0);
        println!("{count} {variant} gomoku games");
    }
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn renju_positions_have_exactly_the_listed_foul_points() {
    let positions = rows("gomoku/renju-forbidden.tsv");
    for [moves, forbidden, _, _] in &positions {
        let mut table = gomoku::under("renju", "none");
        // Unjudged, since a generated position need not have arisen by legal play.
        moves.split(' ').for_each(|stone| table.position.play(&Move::new(stone)).unwrap());
        let points = forbidden.split(' ').filter(|&word| word != "-");
        let mut listed: Vec<Point> = points.map(|word| word.parse().unwrap()).collect();
        listed.sort_by_key(|point| (point.row, point.column));
        assert_eq!(gomoku::view(&table).forbidden, listed, "{moves}");
    }
    println!("{} renju positions", positions.len());
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn real_gomoku_games_are_ordinary_work_and_one_built_to_be_costly_is_not() {
    // A replay counts each move's event, and the position after it.
    let work = |variant: &str, moves: &str| -> usize {
        let mut table = gomoku::under(variant, "none");
        moves.split_whitespace().map(|mv| 1 + table.play(mv).position.work()).sum()
    };
    let games = rows("gomoku/games.tsv");
    let most = games.iter().map(|[variant, moves, _]| work(variant, moves)).max().unwrap();
    let costly = work("renju", &read("gomoku/costly-renju.txt"));
    println!("{most} at most, and {costly}");
    assert!(most < 900 && (3000..10_000).contains(&costly));
}
