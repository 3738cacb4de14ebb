//! The engines' speed, with the vector path beside the portable one: `cargo bench --bench engines`.
//!
//! With `PARLOR_CORPUS` it also solves FFO positions 40 to 44, and `PARLOR_PEER` may name another
//! NBoard engine's command to solve them in the same run.

use std::{
    env, fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};

const SERVER: &str = env!("CARGO_BIN_EXE_parlor-server");
const OTHELLO_GAME: &str =
    "d3 c5 e6 f5 f6 e3 d6 f7 g4 c6 e7 c4 c7 e8 d7 c8 b3 f4 b6 a6 b5 a5 a4 f3";
const GOMOKU_GAME: &str = "7,7 9,6 10,9 6,9 8,9 9,9 9,8 8,7";

struct Engine {
    process: Child,
    output: BufReader<ChildStdout>,
}

fn main() -> Result<()> {
    println!("| million nodes a second | vector | portable | ratio |\n|---|---|---|---|");
    for (name, rule) in [("othello", None), ("gomoku", Some(0)), ("renju", Some(4))] {
        let speed = |flags| rule.map_or_else(|| othello_speed(flags), |it| gomoku_speed(it, flags));
        let (vector, portable) = (speed("")?, speed("--portable")?);
        println!("| {name} | {vector:.2} | {portable:.2} | {:.2} |", vector / portable);
    }
    let Some(corpus) = env::var_os("PARLOR_CORPUS") else { return Ok(()) };
    let endings = fs::read_to_string(Path::new(&corpus).join("othello/endgames.tsv"))?;
    println!("\n| FFO 40 to 44 | seconds |\n|---|---|");
    println!("| vector | {:.2} |", solve(Engine::own("othello")?, &endings)?);
    println!("| portable | {:.2} |", solve(Engine::own("othello --portable")?, &endings)?);
    if let Ok(peer) = env::var("PARLOR_PEER") {
        println!(
            "| peer | {:.2} |",
            solve(Engine::start(Command::new("sh").args(["-c", &peer]))?, &endings)?
        );
    }
    Ok(())
}

fn othello_speed(flags: &str) -> Result<f64> {
    let mut engine = Engine::own(&format!("othello --move-time 300ms {flags}"))?;
    let (mut nodes, began) = (0.0, Instant::now());
    for mv in OTHELLO_GAME.split(' ') {
        let stats = engine.ask(&format!("move {mv}\ngo"), "nodestats ")?;
        nodes += stats.split(' ').next().unwrap_or_default().parse::<f64>()?;
    }
    Ok(nodes / began.elapsed().as_secs_f64() / 1e6)
}

fn gomoku_speed(rule: u8, flags: &str) -> Result<f64> {
    let mut engine = Engine::own(&format!("gomoku --move-time 1s {flags}"))?;
    let stones: Vec<_> = GOMOKU_GAME.split(' ').collect();
    let (mut nodes, began) = (0.0, Instant::now());
    for count in 3..=stones.len() {
        let line = |at: usize| format!("{},{}\n", stones[at], 1 + (count - at) % 2);
        let board: String = (0..count).map(line).collect();
        let message = engine.ask(&format!("INFO rule {rule}\nBOARD\n{board}DONE"), "MESSAGE ")?;
        let field = message.split(", ").find_map(|field| field.strip_prefix("nodes "));
        nodes += field.context("no nodes")?.parse::<f64>()?;
    }
    Ok(nodes / began.elapsed().as_secs_f64() / 1e6)
}

/// The seconds that the five take. Each score is checked.
fn solve(mut engine: Engine, endings: &str) -> Result<f64> {
    engine.ask("nboard 2\nset depth 60\nping 0", "pong")?;
    let mut seconds = 0.0;
    for row in endings.lines().map(|row| row.split('\t').collect::<Vec<_>>()) {
        let ["40" | "41" | "42" | "43" | "44", squares, side, _, score, ..] = row[..] else {
            continue;
        };
        let board = format!("{squares} {side}").replace('X', "*");
        engine.ask(&format!("set game (;GM[Othello]TY[8]BO[8 {board}];)\nping 1"), "pong")?;
        let began = Instant::now();
        let reply = engine.ask("go", "=== ")?;
        seconds += began.elapsed().as_secs_f64();
        // A score of 0 may be left out.
        let written = reply.split('/').nth(1).filter(|score| !score.is_empty());
        let found: f64 = written.unwrap_or("0").parse()?;
        ensure!(found == score.parse()?, "position {} was given {found}, not {score}", row[0]);
    }
    Ok(seconds)
}

impl Engine {
    fn own(flags: &str) -> Result<Self> {
        Self::start(Command::new(SERVER).arg("engine").args(flags.split_whitespace()))
    }

    fn start(command: &mut Command) -> Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Self { output: BufReader::new(process.stdout.take().context("no output")?), process })
    }

    /// The rest of the next line that begins so.
    fn ask(&mut self, commands: &str, start: &str) -> Result<String> {
        writeln!(self.process.stdin.as_ref().context("no input")?, "{commands}")?;
        let mut lines = (&mut self.output).lines().map_while(Result::ok);
        lines
            .find_map(|line| Some(line.strip_prefix(start)?.to_owned()))
            .context("the engine ended")
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // At the end of its input an engine ends by itself.
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
