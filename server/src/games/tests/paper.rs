use parlor_protocol::{
    Reason, Seed, View,
    games::{Point, paper::PaperView},
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::TestGame;

/// Five levels alike, from a drawing: `@` the player, `G` the goal, `#` a box, `L` the lucky box,
/// and `^>v<` papers.
fn drawn(drawing: &str) -> TestGame {
    let rows: Vec<&str> = drawing.split_whitespace().collect();
    let cells = || {
        rows.iter().zip(0..).flat_map(|(line, row)| {
            line.chars().zip(0..).map(move |(sign, column)| (sign, Point { column, row }))
        })
    };
    let with = |signs: &'static str| {
        cells().filter(|(sign, _)| signs.contains(*sign)).map(|(_, cell)| cell)
    };
    let papers: Vec<_> = cells()
        .filter_map(|(sign, cell)| Some((cell, ["n", "e", "s", "w"]["^>v<".find(sign)?])))
        .collect();
    let nowhere = Point { column: 25, row: 25 };
    let level = json!({
        "side": rows.len(),
        "boxes": with("#L").collect::<Vec<_>>(),
        "papers": papers,
        "player": with("@").next(),
        "goal": with("G").next().unwrap_or(nowhere),
        "lucky_box": with("L").next().unwrap_or(nowhere),
    });
    set_up(&json!(vec![level; 5]))
}

fn set_up(levels: &Value) -> TestGame {
    let mut table = TestGame::new("paper");
    table.position.set_up(levels).unwrap();
    table
}

fn generated(rng: &mut StdRng) -> Value {
    TestGame::new("paper")
        .position
        .generate_setup(&Seed::new(rng.random()), &[String::new()])
        .unwrap()
}

fn view(table: &TestGame) -> PaperView {
    let View::Paper(view) = table.view(Some(0)) else { unreachable!() };
    view
}

fn papers(table: &TestGame) -> String {
    view(table)
        .papers
        .iter()
        .map(|paper| format!("{}{} ", paper.at, paper.heading))
        .collect::<String>()
        .trim()
        .to_owned()
}

fn message_key(table: &TestGame) -> String {
    view(table).message.unwrap().key
}

#[test]
fn a_paper_drifts_turns_back_at_the_edge_and_clockwise_at_a_box() {
    let mut table = drawn(".>. >#. ..@");
    assert_eq!(papers(table.play("stay")), "c1e a2s");
    assert_eq!(papers(table.play("stay")), "c1w a3s");
    assert_eq!(papers(table.play("stay")), "b1w a3n");
}

#[test]
fn a_paper_waits_for_the_player_and_for_a_paper_that_has_yet_to_drift() {
    assert_eq!(papers(drawn(">>.. .<<. .... >@..").play("stay")), "a1e c1e a2w b2w a4e");
}

#[test]
fn a_step_costs_a_point_unless_a_paper_has_drifted_into_the_way() {
    let mut table = drawn("@.< ... ...");
    table.play("move:e");
    assert_eq!(
        (view(&table).grid[0].as_str(), view(&table).points, message_key(&table).as_str()),
        ("@*.", 10, "paper.blocked")
    );
    table.play("move:s");
    assert_eq!(
        (view(&table).grid[1].as_str(), view(&table).points, view(&table).turn),
        ("@..", 9, 3)
    );
}

#[test]
fn a_strike_is_free_and_hits_what_is_there_after_the_drift() {
    let mut table = drawn("@.< >.. ...");
    assert_eq!(
        (message_key(table.play("strike:s")), view(&table).points),
        ("paper.missed".into(), 10)
    );
    assert_eq!(
        (message_key(table.play("strike:e")), view(&table).points),
        ("paper.struck".into(), 20)
    );
    assert_eq!(papers(&table), "c2e");
}

#[test]
fn walls_and_boxes_limit_what_is_legal() {
    let table = drawn("@#. ... ...");
    assert_eq!(table.legal(), "move:s look:e strike:n strike:e strike:s strike:w stay");
    let keys = ["move:n", "move:e", "look:s", "look:n"].map(|typed| table.refusal(typed).key);
    assert_eq!(keys, ["paper.wall", "paper.box", "paper.no_box", "paper.no_box"]);
}

#[test]
fn the_lucky_box_reveals_the_goal_and_the_others_tell_a_story() {
    let mut table = drawn(".#. #@L .G.");
    let lines = ["look:w", "look:n", "look:w"].map(|look| message_key(table.play(look)));
    assert_eq!(lines, ["paper.story.1", "paper.story.2", "paper.story.1"]);
    table.play("move:s stay move:n");
    assert_eq!(
        (view(&table).goal, view(&table).stays, view(&table).grid[1].as_str()),
        (None, None, "=@#")
    );
    table.play("look:e");
    assert_eq!(
        (view(&table).goal, view(&table).stays, view(&table).points),
        ("b3".parse().ok(), Some(1), 7)
    );
}

#[test]
fn three_stays_on_the_goal_clear_a_level_and_five_levels_win() {
    let mut table = drawn("@G. ... ^..");
    table.play("strike:s move:e stay move:e stay move:w stay");
    assert_eq!(view(&table).level, 1);
    table.play("stay");
    assert_eq!((view(&table).level, view(&table).turn, view(&table).points), (2, 1, 13));
    (0..4).for_each(|_| _ = table.play("strike:s move:e stay stay stay"));
    assert_eq!(table.result(), Some((vec![1], Reason::Cleared)));
}

#[test]
fn with_no_points_the_game_lasts_only_while_a_paper_can_come() {
    let ten_stays = "stay ".repeat(10);
    assert_eq!(
        drawn("@.. ... ..<").play(&ten_stays).result(),
        Some((vec![2], Reason::OutOfPoints))
    );

    let mut table = drawn("@.. ..< ...");
    assert_eq!(table.play(&ten_stays).legal(), "strike:n strike:e strike:s strike:w");
    assert_eq!(table.refusal("stay").key, "paper.no_points");
    table.play(&"strike:s ".repeat(6));
    assert_eq!((view(&table).points, table.result()), (10, None));
}

#[test]
fn a_level_allows_eighty_turns() {
    let mut table = drawn("@.. ... ...");
    assert_eq!(table.play(&"strike:e ".repeat(79)).result(), None);
    assert_eq!(table.play("strike:e").result(), Some((vec![2], Reason::OutOfTurns)));
}

#[test]
fn levels_have_their_stated_contents_on_separate_cells() {
    let mut rng = StdRng::seed_from_u64(0);
    for _ in 0..50 {
        let levels = generated(&mut rng);
        for (index, (boxes, papers)) in
            [(4, 2), (6, 2), (8, 2), (10, 3), (12, 3)].into_iter().enumerate()
        {
            let level = &levels[index];
            let grid = view(&set_up(&json!(vec![level; 5]))).grid;
            let count = |sign| grid.concat().matches(sign).count();
            assert_eq!(
                (grid.len(), count('#'), count('*'), count('@')),
                (5 + index, boxes, papers, 1)
            );
            let sign_at = |secret: &str| {
                let Point { column, row } = level[secret].as_str().unwrap().parse().unwrap();
                grid[usize::from(row)].as_bytes()[usize::from(column)]
            };
            assert_eq!((sign_at("goal"), sign_at("lucky_box")), (b'.', b'#'));
        }
    }
}

#[test]
fn nothing_shown_depends_on_a_goal_or_lucky_box_that_has_not_been_found() {
    let mut compared = 0;
    for seed in 0..100 {
        let mut rng = StdRng::seed_from_u64(seed);
        let (levels, mut others) = (generated(&mut rng), generated(&mut rng));
        let (goal, lucky_box) =
            (others[0]["goal"].clone(), levels[0]["boxes"][rng.random_range(0..4)].clone());
        others[0] = levels[0].clone();
        (others[0]["goal"], others[0]["lucky_box"]) = (goal, lucky_box);

        let mut tables = [set_up(&levels), set_up(&others)];
        let is_goal_hidden =
            |table: &TestGame| view(table).goal.is_none() && view(table).level == 1;
        while tables.iter().all(is_goal_hidden) {
            let [real, other] = tables
                .each_ref()
                .map(|table| (table.view(None), view(table), table.legal(), table.result()));
            assert_eq!(real, other, "seed {seed}");
            compared += 1;
            let Some(mv) = tables[0].position.legal().choose(&mut rng).cloned() else { break };
            tables.iter_mut().for_each(|table| _ = table.play(&mv));
        }
    }
    assert!(compared > 1000);
}

#[test]
fn random_play_never_wins_and_the_bots_usually_do() {
    let wins = |choose: fn(&TestGame, &mut StdRng) -> parlor_protocol::Move| {
        let mut rng = StdRng::seed_from_u64(0);
        let mut wins = 0;
        for _ in 0..200 {
            let mut table = set_up(&generated(&mut rng));
            while table.result().is_none() {
                table.play(&choose(&table, &mut rng));
            }
            wins += usize::from(table.result().unwrap().0 == [1]);
        }
        wins
    };
    assert_eq!(wins(|table, rng| table.position.legal().choose(rng).unwrap().clone()), 0);
    assert!(wins(TestGame::easy_move) > 120);
    assert!(
        wins(|table, rng| table.instant_move(
            parlor_protocol::Level::Normal,
            &mut Default::default(),
            rng
        )) > 165
    );
}
