//! The Gomocup protocol, for gomoku. A point is `X,Y`, from 0 at the top left.

use std::collections::VecDeque;

use parlor_protocol::{RoomCode, State, games::Point};

use super::{Fault, Reply, process::Process, timing::Timing};

const SIDE: u8 = 15;
/// The `time_left` that means no limit.
const UNLIMITED_MS: u128 = i32::MAX as u128;

#[derive(Default)]
pub(super) struct Gomocup {
    /// The game on the engine's board, and its stones in order. `None` while that is untouched.
    board: Option<(RoomCode, Vec<Point>)>,
    /// The rest of an answer to swap2, which is several moves here.
    planned: VecDeque<String>,
}

/// Starts a game, and returns the engine's name if it gives one.
pub(super) async fn greet(process: &mut Process) -> Result<Option<String>, Fault> {
    // Some never answer ABOUT, so only START is waited for.
    process.send("ABOUT").await?;
    let mut name = None;
    ask(process, &[format!("START {SIDE}")], |line| {
        name = name.take().or_else(|| name_in(line));
        begins(line, "OK").then_some(())
    })
    .await?;
    Ok(name)
}

impl Gomocup {
    pub(super) async fn choose(
        &mut self,
        process: &mut Process,
        state: &State,
        timing: &Timing,
    ) -> Result<Reply, Fault> {
        if self.board.as_ref().is_some_and(|(room, _)| *room != state.room) {
            self.restart(process).await?;
        }
        let stones: Vec<Point> = state.moves.iter().filter_map(|mv| mv.parse().ok()).collect();
        let is_choosing = state.legal.iter().any(|mv| &**mv == "white");
        let opens_swap2 =
            stones.is_empty() && state.rules.get("opening").is_some_and(|rule| rule == "swap2");
        if is_choosing || opens_swap2 {
            self.planned = self.swap2(process, state, timing, &stones).await?.into();
        }
        match self.planned.pop_front() {
            Some(planned) => Reply::judged(Some(&planned), &planned, state),
            None => self.place(process, state, timing, stones).await,
        }
    }

    async fn place(
        &mut self,
        process: &mut Process,
        state: &State,
        timing: &Timing,
        mut stones: Vec<Point>,
    ) -> Result<Reply, Fault> {
        let mut commands = settings(state, timing);
        match (&self.board, stones.split_last()) {
            (None, None) => commands.push("BEGIN".to_owned()),
            (Some((_, known)), Some((last, before))) if known == before && !known.is_empty() => {
                commands.push(format!("TURN {}", written(*last)));
            }
            (board, _) => {
                if board.is_some() {
                    self.restart(process).await?;
                }
                // 1 is the engine's own stone, and the last was its opponent's.
                let field = |at: usize| 1 + (stones.len() - at) % 2;
                let lines = (stones.iter().enumerate())
                    .map(|(at, &stone)| format!("{},{}", written(stone), field(at)));
                commands.extend(block("BOARD", lines));
            }
        }
        let answer = |line: &str| {
            let (is_suggestion, said) = match line.split_once(' ') {
                Some((_, rest)) if begins(line, "SUGGEST") => (true, rest),
                _ => (false, line),
            };
            let [point] = points_in(said)?[..] else { return None };
            Some((is_suggestion, said.to_owned(), point))
        };
        let (is_suggestion, mut said, mut point) = ask(process, &commands, answer).await?;
        if is_suggestion {
            (_, said, point) = ask(process, &[format!("PLAY {said}")], answer).await?;
        }
        stones.extend(point);
        self.board = Some((state.room, stones));
        Reply::judged(point, &said, state)
    }

    /// The moves that make up the engine's part in swap2, at this stage.
    async fn swap2(
        &mut self,
        process: &mut Process,
        state: &State,
        timing: &Timing,
        stones: &[Point],
    ) -> Result<Vec<String>, Fault> {
        let mut commands = settings(state, timing);
        commands.extend(block("SWAP2BOARD", stones.iter().copied().map(written)));
        let said = ask(process, &commands, |line| {
            let is_word = ["SWAP", "UNKNOWN"].iter().any(|word| begins(line, word));
            (is_word || points_in(line).is_some()).then(|| line.to_owned())
        })
        .await?;
        if begins(&said, "UNKNOWN") {
            // It may yet complain of each line that followed, so it starts afresh. It then lays
            // out stones as in any game, and takes the colour that is to move.
            self.respawn(process).await?;
            return Ok(Vec::from_iter((!stones.is_empty()).then(|| "white".to_owned())));
        }
        self.board = Some((state.room, Vec::new()));
        let illegal = || Fault::Illegal(said.clone());
        let points = points_in(&said).unwrap_or_default();
        let points: Vec<Point> = points.into_iter().collect::<Option<_>>().ok_or_else(illegal)?;
        let choice = match (stones.len(), points.len()) {
            (0, 3) => None,
            (1.., 0) => Some("black"),
            (1.., 1) => Some("white"),
            (3, 2) => Some("two"),
            _ => return Err(illegal()),
        };
        Ok(choice
            .map(str::to_owned)
            .into_iter()
            .chain(points.iter().map(Point::to_string))
            .collect())
    }

    /// Clears the board. An engine that will not is run again, as the protocol says.
    async fn restart(&mut self, process: &mut Process) -> Result<(), Fault> {
        *self = Self::default();
        let verdict =
            |line: &str| begins(line, "OK").then_some(true).or(is_complaint(line).then_some(false));
        match ask(process, &["RESTART".to_owned()], verdict).await {
            Ok(true) => Ok(()),
            _ => self.respawn(process).await,
        }
    }

    async fn respawn(&mut self, process: &mut Process) -> Result<(), Fault> {
        *self = Self::default();
        process.respawn("END").await?;
        greet(process).await.map(drop)
    }
}

/// Sends the commands and waits for an answer. A complaint may be about something that does not
/// matter, so it counts only if no answer follows.
async fn ask<T>(
    process: &mut Process,
    commands: &[String],
    mut read: impl FnMut(&str) -> Option<T>,
) -> Result<T, Fault> {
    for command in commands {
        process.send(command).await?;
    }
    let mut complaint = None;
    let answer = process.wait_for(|line| {
        if is_complaint(line) {
            complaint = Some(line.to_owned());
        }
        read(line)
    });
    answer.await.map_err(|fault| {
        let command = commands.iter().find(|command| !command.starts_with("INFO"));
        match (fault, command, complaint) {
            (Fault::Hung(_), Some(command), Some(answer)) => {
                Fault::Refused { command: command.clone(), answer }
            }
            (fault, ..) => fault,
        }
    })
}

fn settings(state: &State, timing: &Timing) -> Vec<String> {
    let rule = match state.rules.get("variant").and_then(|variant| variant.as_str()) {
        Some("standard") => 1,
        Some("renju") => 4,
        _ => 0,
    };
    let (whole, left) = (timing.clock)
        .map_or((0, UNLIMITED_MS), |clock| (clock.initial.as_millis(), clock.left.as_millis()));
    let budget = timing.budget.as_millis();
    [("rule", rule), ("timeout_match", whole), ("timeout_turn", budget), ("time_left", left)]
        .map(|(key, value)| format!("INFO {key} {value}"))
        .into()
}

fn block(command: &str, lines: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    [command.to_owned()].into_iter().chain(lines).chain(["DONE".to_owned()])
}

fn written(point: Point) -> String {
    format!("{},{}", point.column, (SIDE - 1).saturating_sub(point.row))
}

/// The points on a line that holds nothing else, with `None` for one that is off the board.
fn points_in(line: &str) -> Option<Vec<Option<Point>>> {
    let tight = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let read = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        let [x, y] = [x.parse::<i64>().ok()?, y.parse().ok()?]
            .map(|number| u8::try_from(number).ok().filter(|&number| number < SIDE));
        Some(x.zip(y).map(|(column, y)| Point { column, row: SIDE - 1 - y }))
    };
    tight.split_whitespace().map(read).collect()
}

fn name_in(line: &str) -> Option<String> {
    let value = line.split(',').find_map(|field| field.trim().strip_prefix("name=\""))?;
    Some(value.trim_end_matches('"').to_owned())
}

fn is_complaint(line: &str) -> bool {
    begins(line, "UNKNOWN") || begins(line, "ERROR")
}

fn begins(line: &str, word: &str) -> bool {
    line.split([' ', ':']).next().is_some_and(|first| first.eq_ignore_ascii_case(word))
}
