//! `parlor-server engine`: a game's bot on standard input and output, for other programs to use.

mod gomocup;
mod nboard;

use std::{
    fmt::Display,
    io::{self, BufRead, Read, Write},
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread,
    time::{Duration, Instant},
};

use anyhow::anyhow;
use parlor_protocol::{Level, Move};
use tokio_util::sync::CancellationToken;

use crate::{
    bots::{
        Bot, Engine, Evaluation, InstructionSet, Observation, Query, SearchContext, SearchTables,
    },
    catalog,
};

/// A longer line is cut into pieces of this length.
const MAX_LINE_BYTES: u64 = 64 << 10;
const MAX_WAITING_LINES: usize = 1024;
const NAME: &str = "Parlor";

#[derive(clap::Args)]
pub(super) struct Flags {
    /// othello, which speaks NBoard, or gomoku, which speaks Gomocup
    game: String,
    /// easy, normal, hard or expert
    #[arg(long, default_value = "expert")]
    level: String,
    /// Think this long for each move, whatever depth or time the other program asks for
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    move_time: Option<Duration>,
    /// Use no vector instructions
    #[arg(long)]
    portable: bool,
}

/// The bot, and the lines to and from the other program.
struct Player {
    engine: &'static Engine,
    /// `None` for the expert, which is the engine itself.
    weaker_bot: Option<Bot>,
    move_time: Option<Duration>,
    instructions: InstructionSet,
    tables: SearchTables,
    input: Receiver<(String, CancellationToken)>,
    /// Cancelled once a line that interrupts has been read, after the one that is being carried out.
    stop: CancellationToken,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let game = catalog::find(&flags.game).map_err(anyhow::Error::msg)?;
    let engine = game.engine().map_err(anyhow::Error::msg)?;
    let level = game.levels().find(|level| level.to_string().eq_ignore_ascii_case(&flags.level));
    let level = level.ok_or_else(|| anyhow!("--level must be easy, normal, hard or expert"))?;
    let (serve, interrupts): (fn(&mut Player) -> io::Result<()>, _) = match game.meta.name {
        "othello" => (nboard::serve, nboard::INTERRUPTS),
        _ => (gomocup::serve, gomocup::INTERRUPTS),
    };
    let (lines, input) = sync_channel(MAX_WAITING_LINES);
    thread::Builder::new().spawn(move || read_lines(&lines, interrupts))?;
    let mut player = Player {
        engine,
        weaker_bot: game.bot(level).ok().filter(|_| level != Level::Expert),
        move_time: flags.move_time,
        instructions: if flags.portable {
            InstructionSet::Portable
        } else {
            InstructionSet::detect()
        },
        tables: SearchTables::default(),
        input,
        stop: CancellationToken::new(),
    };
    match serve(&mut player) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        served => Ok(served?),
    }
}

/// Reads on a thread of its own, so that a command can stop the search that came before it.
fn read_lines(lines: &SyncSender<(String, CancellationToken)>, interrupts: &[&str]) {
    let (mut stdin, mut stop) = (io::stdin().lock(), CancellationToken::new());
    let mut bytes = Vec::new();
    while let Ok(1..) = stdin.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        bytes.clear();
        if interrupts.contains(&&*split_command(&line).0) {
            std::mem::take(&mut stop).cancel();
        }
        if !line.is_empty() && lines.send((line, stop.clone())).is_err() {
            return;
        }
    }
}

/// The first word, in lower case, and the rest.
fn split_command(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

fn say(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

impl Player {
    /// `None` at the end of the input.
    fn next_line(&mut self) -> Option<String> {
        let line;
        (line, self.stop) = self.input.recv().ok()?;
        Some(line)
    }

    fn analyse(
        &mut self,
        observation: &Observation,
        query: Query,
        time: Duration,
        report: &mut dyn FnMut(Evaluation),
    ) -> Option<Evaluation> {
        (self.engine.analyse)(observation, query, &mut self.context(time), report)
    }

    /// The move, and the expert's reasons for it.
    fn choose(
        &mut self,
        observation: &Observation,
        max_depth: u8,
        time: Duration,
    ) -> Option<(Move, Option<Evaluation>)> {
        if let Some(bot) = self.weaker_bot {
            return Some((bot(observation, &mut self.context(time))?, None));
        }
        let query = Query { max_depth, ..Query::BEST_MOVE };
        let evaluation = self.analyse(observation, query, time, &mut drop)?;
        Some((evaluation.lines.first()?.first.clone(), Some(evaluation)))
    }

    fn context(&mut self, time: Duration) -> SearchContext<'_> {
        let deadline =
            Instant::now() + self.move_time.unwrap_or(time).min(Duration::from_hours(24));
        let context = SearchContext::new(rand::make_rng(), deadline, &mut self.tables);
        SearchContext { stop: self.stop.clone(), instructions: self.instructions, ..context }
    }
}
