//! `parlor-server engine` and `parlor-server train`.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
};

use crate::harness::{TIMEOUT, command, failure, folder};

/// Twelve squares are left empty.
const ENDING: &str = "d3 c5 e6 f5 f6 e3 d6 f7 g4 c6 e7 c4 c7 e8 d7 c8 b3 f4 b6 a6 b5 a5 a4 f3 g5 \
    d8 a7 g6 f8 g8 h6 h3 h4 b4 g3 d2 c2 e2 f1 e1 c1 d1 f2 c3 b2 a3 a2 h2";

struct Engine {
    process: Child,
    lines: Receiver<String>,
}

impl Engine {
    fn start(flags: &str) -> Self {
        let flags: Vec<_> = ["engine"].into_iter().chain(flags.split(' ')).collect();
        let mut command = command(Path::new("."), &flags);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), channel());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { process, lines }
    }

    fn send(&mut self, text: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{text}").unwrap();
    }

    /// The lines up to the first that begins so, which is the last of them.
    fn until(&mut self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(start)) {
            let line = self.lines.recv_timeout(TIMEOUT);
            lines.push(line.unwrap_or_else(|_| panic!("no {start} in {lines:?}")));
        }
        lines
    }

    /// Gomocup's answer.
    fn ask(&mut self, text: &str) -> String {
        self.send(text);
        let mut lines = std::iter::repeat_with(|| self.lines.recv_timeout(TIMEOUT).unwrap());
        lines.find(|line| !line.starts_with("MESSAGE")).unwrap()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn ggf(moves: &str) -> String {
    let tags = moves.split_whitespace().zip(['B', 'W'].into_iter().cycle());
    let tags: String = tags.map(|(mv, colour)| format!("{colour}[{mv}//0.1]")).collect();
    format!("set game (;GM[Othello]PB[B[x]TY[8]{tags};)")
}

#[test]
fn nboard_gives_exact_lines_and_plays_the_best_of_them() {
    let mut engine = Engine::start("othello");
    engine.send(&format!("nboard 2\nset depth 4\n{}\nhint 2\ngo", ggf(ENDING)));
    let lines = engine.until("===");
    assert_eq!(lines[0], "set myname Parlor");
    let exact: Vec<Vec<_>> =
        lines.iter().filter(|it| it.ends_with("100%")).map(|it| it.split(' ').collect()).collect();
    let [best, second] = &exact[..] else { panic!("{lines:?}") };
    assert!(best[2].parse::<f32>().unwrap() >= second[2].parse().unwrap());
    assert!(best[1].len() >= 2 * 12, "{best:?}");
    assert_eq!(lines.last().unwrap().split('/').nth(1), Some(best[2]));
}

#[test]
fn nboard_is_stopped_by_a_ping_and_names_a_bad_game() {
    let mut engine = Engine::start("othello --portable");
    engine.send("set depth 60\nmove F5/0/1\nhint 1");
    engine.until("search");
    engine.send("ping 7");
    engine.until("pong 7");
    for (game, why) in [(ggf("f5 f5"), "illegal move: f5"), ("set game BO[8 --]".into(), "BO must")]
    {
        engine.send(&format!("{game}\ngo"));
        assert!(engine.until("status").concat().contains(why));
    }
    let no_move = format!("set game (;BO[8 O*{} *];)", "-".repeat(62));
    engine.send(&format!("{no_move}\nset depth 1\ngo\nmove PA\ngo\nquit"));
    assert_eq!(engine.until("===").concat(), "=== PA");
    assert!(engine.until("===").pop().unwrap().starts_with("=== C1/"));
}

#[test]
fn gomocup_plays_by_the_rule_that_it_is_given_and_names_what_is_wrong() {
    let mut engine = Engine::start("gomoku");
    assert!(engine.ask("ABOUT").starts_with(r#"name="Parlor""#));
    assert_eq!(engine.ask("start 15\r"), "OK");
    assert_eq!(engine.ask("INFO timeout_turn 20\nBEGIN"), "7,7");
    // Its own stones would make six at 3,0, and the opponent has four.
    let own = ["0,0", "1,0", "2,0", "4,0", "5,0"].map(|it| format!("{it},1\n")).concat();
    let other = ["0,9", "1,9", "2,9", "3,9", "9,5"].map(|it| format!("{it},2\n")).concat();
    for (rule, reply) in [(0, "3,0"), (1, "4,9"), (4, "4,9")] {
        assert_eq!(engine.ask(&format!("INFO rule {rule}\nBOARD\n{own}{other}DONE")), reply);
    }
    for (command, answer) in [
        ("TURN 4,9", "ERROR e6 is already taken"),
        ("TURN 15,0", "ERROR \"15,0\" is no point"),
        ("TAKEBACK 0,0", "ERROR Only the last"),
        ("TAKEBACK 4,9", "OK"),
        ("BOARD\n1,1,1\nDONE", "ERROR The opponent must"),
        ("START 19", "ERROR The board must be 15"),
        ("RECTSTART 3,4", "UNKNOWN"),
    ] {
        let got = engine.ask(command);
        assert!(got.starts_with(answer), "{command}: {got}");
    }
    engine.send("END");
    assert!(engine.process.wait().unwrap().success());
}

#[test]
fn gomocup_plays_each_stage_of_swap2() {
    let mut engine = Engine::start("gomoku --move-time 20ms");
    assert_eq!(engine.ask("SWAP2BOARD\nDONE").split(' ').count(), 3);
    assert_eq!(engine.ask("SWAP2BOARD\n7,7\n0,0\n8,7\nDONE"), "SWAP");
    let as_white = engine.ask("SWAP2BOARD\n0,0,2\n7,7,1\n14,0,2\n8,7,1\n0,14,2\nDONE");
    assert_eq!(as_white.split([' ', ',']).count(), 2, "{as_white}");
}

#[test]
fn only_a_game_with_an_engine_and_a_known_level_are_taken() {
    for (flags, why) in [
        (&["engine", "sevens"][..], "no engine"),
        (&["engine", "othello", "--level", "grand"], "--level must be"),
        (&["train", "gomoku", "no/such/folder", "--games", "1"], "cannot write no/such/folder"),
    ] {
        let line = failure(command(folder().path(), flags));
        assert!(line.contains(why), "{line}");
    }
}

#[test]
fn training_resumes_from_a_checkpoint_or_from_weights_and_refuses_damage() {
    let folder = folder();
    let train = |flags: &str| {
        let flags = format!("train {flags}");
        command(folder.path(), &Vec::from_iter(flags.split(' ')))
    };
    let run = |flags| {
        let output = train(flags).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let read = |file| fs::read(folder.path().join(file)).unwrap();
    assert!(run("othello first --games 1 --checkpoint run").starts_with("1 of 1 games, error "));
    assert_eq!(run("othello resumed --games 1 --checkpoint run"), "");
    assert!(read("first") == read("resumed"));
    assert!(run("othello second --games 2 --from first").starts_with("2 of 2 games"));
    assert!(read("first") != read("second"));

    assert!(
        failure(train("gomoku x --games 2 --checkpoint run"))
            .contains("no checkpoint of this game")
    );
    assert!(failure(train("gomoku x --games 2 --from first")).contains("this game's weights"));
    let mut damaged = read("run");
    damaged[1000] ^= 1;
    fs::write(folder.path().join("run"), damaged).unwrap();
    assert!(
        failure(train("othello x --games 2 --checkpoint run")).contains("from run: it is damaged")
    );
}
