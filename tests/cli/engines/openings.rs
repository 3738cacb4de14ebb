//! Engines under rules and from positions that their protocols have no words for.

use serde_json::json;

use super::*;

#[tokio::test]
async fn the_bridge_plays_renjus_opening_and_hides_a_pass_from_the_engine() {
    let fixture = Fixture::open().await;
    let person = fixture.server.client("bo").await;
    let rules = json!({"variant": "renju", "opening": "soosyrv8"});
    let create = json!({"type": "create", "game": "gomoku", "rules": rules, "seat": 1});
    let room = ask(&person, request(create)).await.room;
    // Its second stone is in the square and its third is not. Its offer follows.
    let answers = "RESTART) echo OK ;; DONE|TURN*) echo $1; shift ;;";
    let _engine = fixture.seat(room.as_str(), "7,6 0,0 9,5 10,4 11,3", answers);
    for (ply, mv) in [(3, "white"), (4, "g7"), (5, "n:2"), (9, "j10"), (10, "f6"), (12, "pass")] {
        let now = state(&person, |now| now.ply == ply && !now.legal.is_empty()).await;
        person.play(&now, mv).await.unwrap();
    }
    let end = state(&person, |now| now.ply == 14).await;
    let moves = Vec::from_iter(end.moves.iter().map(|mv| &**mv)).join(" ");
    assert_eq!(moves, "h8 h9 g8 white g7 n:2 black offer:j10 offer:h7 keep:j10 f6 k11 pass l12");
    let four_stones = "BOARD\n7,7,1\n7,6,2\n6,7,1\n6,8,2\nDONE";
    assert_in_order(&fixture.read("a.log"), &[four_stones, "TURN 5,9", "TURN 0,14"]);
}

#[tokio::test]
async fn nboard_is_given_a_set_position_and_gtp_takes_no_seat_in_one() {
    let fixture = Fixture::open().await;
    let person = fixture.server.client("bo").await;
    // Black has no move, and white has c1.
    let squares = format!("OX{}", "-".repeat(62));
    let create = json!({"type": "create", "game": "othello", "setup": format!("{squares} X")});
    let room = ask(&person, request(create)).await.room;
    let engine = |protocol, cases| {
        let script = fixture.script(protocol, "", cases);
        fixture.home.spawn(&format!("engine {room} --protocol {protocol} -- {script}"))
    };

    let refusal = engine("gtp", r"quit) exit ;; *) printf '=\n\n' ;;").exit().await.failure();
    assert!(refusal.contains("a set position, which a GTP engine cannot be given"), "{refusal}");
    let cases = r#"ping*) echo "pong ${line#ping }" ;; go) echo === C1 ;; quit) exit ;;"#;
    assert!(engine("nboard", cases).exit().await.success().contains("you win"));
    let game = format!("BO[8 {} *]B[PA];)", squares.replace('X', "*"));
    assert_in_order(&fixture.read("nboard.log"), &[&game, "go"]);
}
