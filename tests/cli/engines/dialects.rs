//! What each protocol is sent, and the ways that real engines answer.

use super::*;

/// Black has no move after these.
const BEFORE_A_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1";

#[tokio::test]
async fn gomocup_is_told_the_rule_the_clock_and_the_board() {
    let fixture = Fixture::open().await;
    let (five, aimless) = (fixture.gomocup("a", FIVE, ""), fixture.gomocup("b", AIMLESS, ""));
    let flags = "gomoku --variant renju --clock 5+0 --move-time 250ms";
    let (shown, results) = fixture.pair(flags, "h8 i9", &[&five, &aimless]).await;
    assert_eq!(counts(&results, 0), [2, 0, 0, 0]);
    assert!(shown.contains("Scripted against Scripted #2: 2 won"), "{shown}");
    let as_black = "\nBOARD\n7,7,1\n8,6,2\nDONE\n";
    let as_white = "\nBOARD\n7,7,2\n8,6,1\n0,14,2\nDONE\n";
    let settings = "INFO rule 4\nINFO timeout_match 300000\nINFO timeout_turn 250\nINFO time_left ";
    let heard =
        ["START 15", settings, as_black, "TURN 0,14", "RESTART", as_white, "TURN 2,14", "END"];
    assert_in_order(&fixture.read("a.log"), &heard);
    assert_eq!(fixture.all_ended("a").await, 1);
}

#[tokio::test]
async fn a_gomocup_engine_may_be_noisy_terse_and_unable_to_restart() {
    let fixture = Fixture::open().await;
    let quirks = r#"
        ABOUT) ;;
        RESTART) echo UNKNOWN command ;;
        INFO*) echo UNKNOWN info ;;
        START*) set -- $MOVES; printf 'Loading 1,2 nets\n\033[32m\000ok\033[0m\r\n' ;;
        DONE) printf 'MESSAGE 9,9\r\nDEBUG 8,8\r\nbest 7,7\r\nSUGGEST %s\r\n' "$1" ;;
        PLAY*|TURN*) printf ' %s \r' "$1" | sed 's/,/, /'; shift ;;"#;
    let players = [fixture.gomocup("a", FIVE, quirks), fixture.gomocup("b", AIMLESS, "")];
    let (shown, results) = fixture.pair("gomoku", "h8 i9", &[&players[0], &players[1]]).await;
    assert_eq!(counts(&results, 0), [2, 0, 0, 0]);
    assert!(shown.contains("sh against Scripted"), "{shown}");
    assert_eq!(fixture.all_ended("a").await, 2);
}

#[tokio::test]
async fn a_reply_far_past_its_budget_still_counts() {
    let fixture = Fixture::open().await;
    // It counts for far longer than ten of its budgets.
    let slow = "DONE) i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done; echo $1; shift ;;";
    let players = [fixture.gomocup("a", FIVE, slow), fixture.gomocup("b", AIMLESS, "")];
    let (_, results) =
        fixture.pair("gomoku --move-time 1ms", "h8 i9", &[&players[0], &players[1]]).await;
    assert_eq!(counts(&results, 0), [2, 0, 0, 0]);
}

#[tokio::test]
async fn swap2_is_played_by_its_own_command_or_else_by_ordinary_moves() {
    let fixture = Fixture::open().await;
    let swap2 = r#"
        SWAP2BOARD) stones=0
            while read -r line && [ "${line#DONE}" = "$line" ]; do stones=$((stones+1)); done
            case $stones in 0) echo 7,7 9,9 11,11 ;; 3) echo 13,7 13,9 ;; *) echo SWAP ;; esac ;;"#;
    let unaware = "SWAP2BOARD) echo UNKNOWN ;; DONE|TURN*|BEGIN) n=$(grep -c '^DONE\\|^TURN\\|^BEGIN' $0.log); \
                   echo $((n % 7 * 2)),$((n / 7 + 12)) ;;";
    let knows = fixture.gomocup("a", FIVE, swap2);
    let flags = "gomoku --opening swap2 --games 2";
    let (_, results) = fixture.play(flags, &[&knows, &fixture.gomocup("b", AIMLESS, swap2)]).await;
    assert_eq!(counts(&results, 0), [2, 0, 0, 0]);
    let moves = fixture.moves_of(&results["games"][0]).await;
    assert!(moves.starts_with("h8 j6 l4 two n8 n6 black a1 a15"), "{moves}");

    let (_, results) = fixture.play(flags, &[&fixture.gomocup("c", "", unaware), &knows]).await;
    assert_eq!(counts(&results, 0), [0, 0, 2, 0]);
    let moves = fixture.moves_of(&results["games"][1]).await;
    assert!(moves.starts_with("h8 j6 l4 white "), "{moves}");
}

#[tokio::test]
async fn an_engine_that_reads_swap2_only_with_owners_is_given_them() {
    let fixture = Fixture::open().await;
    let with_owners = r#"
        SWAP2BOARD) stones=0
            while read -r line && [ "${line#DONE}" = "$line" ]; do
                echo "$line" >>$0.stones
                case $line in *,*,[12]*) stones=$((stones+1)) ;; *) echo ERROR no colour ;; esac
            done
            case $stones in 0) echo 7,7 9,9 11,11 ;; *) echo SWAP ;; esac ;;"#;
    let players =
        [fixture.gomocup("a", FIVE, with_owners), fixture.gomocup("b", AIMLESS, with_owners)];
    let (_, results) =
        fixture.play("gomoku --opening swap2 --games 4", &[&players[0], &players[1]]).await;
    assert_eq!([counts(&results, 0), counts(&results, 1)], [[4, 0, 0, 0], [0, 0, 4, 0]]);
    let stones = fixture.read("a.stones");
    let owned = "7,7,2 9,9,1 11,11,2";
    assert_eq!(
        Vec::from_iter(stones.split_whitespace()).join(" "),
        format!("7,7 9,9 11,11 {owned} {owned}")
    );
}

#[tokio::test]
async fn gtp_is_told_no_passes_and_may_shout_chatter_or_resign() {
    let fixture = Fixture::open().await;
    let cases = r#"
        name) printf '===== Welcome =====\r\n= Shouter\r\n\r\n' ;;
        *pass|time_*) printf '? no\n\n' ;;
        clear_board) set -- E3 resign; printf '=\n\n' ;;
        'genmove black') printf '= resign\n\n' ;;
        genmove*) printf 'depth 3\n= %s\n\n' "$1"; shift ;;
        quit) exit ;;
        *) printf '=\n\n' ;;"#;
    let engine = format!("gtp:{}", fixture.script("a", "", cases));
    let (shown, results) =
        fixture.pair("othello --clock 1+0", BEFORE_A_PASS, &["easy", &engine]).await;
    assert!(shown.contains("easy against Shouter: 2 won"), "{shown}");
    assert_eq!(counts(&results, 1), [0, 0, 2, 0]);
    assert!(fixture.moves_of(&results["games"][0]).await.contains("c1 pass e3"));
    let heard = ["boardsize 8", "time_settings 60 0 0", "play white c1\ntime_left white ", "quit"];
    assert_in_order(&fixture.read("a.log"), &heard);
}

#[tokio::test]
async fn nboard_is_sent_the_game_and_may_split_its_reply_either_way() {
    let fixture = Fixture::open().await;
    for (name, reply) in [("a", "=== E3/-1.5/0.2"), ("b", "=== e3 -1.5 0.2")] {
        let cases = format!(
            r#"nboard*) echo set myname Boardie ;;
            ping*) echo status; echo "pong ${{line#ping }}" ;;
            go) echo 'search F5 1 0 3'; echo ======; echo '{reply}' ;;"#
        );
        let engine = format!("nboard:{}", fixture.script(name, "", &cases));
        let (shown, results) =
            fixture.pair("othello --depth 3", BEFORE_A_PASS, &["easy", &engine]).await;
        assert!(fixture.moves_of(&results["games"][0]).await.contains("c1 pass e3"));
        assert!(shown.to_lowercase().contains("boardie forfeits: it played e3,"), "{shown}");
        let game = "*]B[D3]W[C3]B[B3]W[B2]B[F5]W[A3]B[A1]W[C1]B[PA];)";
        assert_in_order(
            &fixture.read(&format!("{name}.log")),
            &["nboard 2\nset depth 3", game, "go"],
        );
    }
}

impl Fixture {
    async fn moves_of(&self, game: &Value) -> String {
        let reader = self.server.guest().await;
        let end = ask(&reader, watch(game["room"].as_str().unwrap())).await;
        end.moves.iter().map(|mv| &**mv).collect::<Vec<_>>().join(" ")
    }
}
