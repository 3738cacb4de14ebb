//! The engine's side of the NBoard protocol, version 2.

use std::{
    io,
    time::{Duration, Instant},
};

use parlor_protocol::{
    Move, Rules, View,
    games::{Point, othello::OthelloView},
};

use super::{NAME, Player, say, split_command};
use crate::{
    bots::{Evaluation, Line, Observation, Query, Score},
    games::{
        Colour, SeatId,
        othello::{Board, Square},
    },
    text::excerpt,
};

pub(super) const INTERRUPTS: &[&str] = &["ping", "quit"];
const DEFAULT_DEPTH: u8 = 12;
const PASS: &str = "PA";

#[derive(Clone, Copy)]
struct Game {
    board: Board,
    mover: Colour,
}

pub(super) fn serve(player: &mut Player) -> io::Result<()> {
    let (mut game, mut depth) = (Ok(Game::START), DEFAULT_DEPTH);
    while let Some(line) = player.next_line() {
        let (command, rest) = split_command(&line);
        let max_depth = if player.move_time.is_some() { Query::BEST_LINE.max_depth } else { depth };
        match (&*command, &game) {
            ("nboard", _) => say(format_args!("set myname {NAME}"))?,
            ("set", _) => match split_command(rest) {
                (name, value) if name == "game" => game = Game::from_ggf(value),
                (name, value) if name == "depth" => match value.parse() {
                    Ok(wanted @ 1..=60) => depth = wanted,
                    _ => say("status The depth must be from 1 to 60.")?,
                },
                _ => {}
            },
            ("move", Ok(before)) => game = before.after(rest),
            ("ping", _) => say(format_args!("pong {rest}"))?,
            ("learn", _) => say("learned")?,
            ("go", &Ok(game)) => go(player, game, max_depth)?,
            ("hint", &Ok(game)) => {
                let query =
                    Query { lines: rest.parse().unwrap_or(1), max_depth, ..Query::BEST_LINE };
                hint(player, game, query)?;
            }
            ("go" | "hint", Err(why)) => say(format_args!("status {why}"))?,
            ("quit", _) => break,
            // The protocol says to ignore what is not understood.
            _ => {}
        }
    }
    Ok(())
}

fn go(player: &mut Player, game: Game, max_depth: u8) -> io::Result<()> {
    let began = Instant::now();
    let chosen = player.choose(&game.observation(), max_depth, Duration::MAX);
    let Some((mv, evaluation)) = chosen else { return say(format_args!("=== {PASS}")) };
    let Some(evaluation) = evaluation else { return say(format_args!("=== {}", written(&mv))) };
    let seconds = began.elapsed().as_secs_f64();
    say(format_args!("nodestats {} {seconds:.4}", evaluation.nodes))?;
    let discs = evaluation.lines.first().map_or(0.0, discs);
    say(format_args!("=== {}/{discs:.2}/{seconds:.3}", written(&mv)))
}

fn hint(player: &mut Player, game: Game, query: Query) -> io::Result<()> {
    let (began, mut said) = (Instant::now(), Ok(()));
    say("status Analysing")?;
    let last = player.analyse(&game.observation(), query, Duration::MAX, &mut |evaluation| {
        said = say_lines(&evaluation);
    });
    said?;
    let nodes = last.map_or(0, |evaluation| evaluation.nodes);
    say(format_args!("nodestats {nodes} {:.4}", began.elapsed().as_secs_f64()))?;
    say("status")
}

fn say_lines(evaluation: &Evaluation) -> io::Result<()> {
    evaluation.lines.iter().try_for_each(|line| {
        let moves: String = [&line.first].into_iter().chain(&line.rest).map(written).collect();
        let depth = match line.score {
            Score::ExactDiscs(_) => "100%".to_owned(),
            _ => evaluation.depth.to_string(),
        };
        say(format_args!("search {moves} {:.2} 0 {depth}", discs(line)))
    })
}

fn discs(line: &Line) -> f32 {
    match line.score {
        Score::Discs(discs) => discs,
        Score::ExactDiscs(discs) => discs as f32,
        Score::Unproven | Score::WinsIn(_) | Score::LosesIn(_) => 0.0,
    }
}

fn written(mv: &Move) -> String {
    mv.parse::<Point>().map_or(PASS.to_owned(), |_| mv.to_uppercase())
}

impl Game {
    const START: Self = Self { board: Board::START, mover: Colour::Black };

    fn from_ggf(text: &str) -> Result<Self, String> {
        let mut tags = text.split(']').filter_map(|tag| tag.split_once('['));
        tags.try_fold(Self::START, |game, (name, value)| {
            match name.trim_start_matches(|sign: char| !sign.is_ascii_uppercase()) {
                "BO" => Self::from_board(value),
                "B" => Self { mover: Colour::Black, ..game }.after(value),
                "W" => Self { mover: Colour::White, ..game }.after(value),
                _ => Ok(game),
            }
        })
    }

    /// From the size, the squares and the side to move.
    fn from_board(text: &str) -> Result<Self, String> {
        let symbol = |sign| match sign {
            '*' => Some('x'),
            'O' => Some('o'),
            '-' => Some('.'),
            _ => None,
        };
        let signs = text.split_whitespace().flat_map(str::chars);
        let is_eight = text.split_whitespace().next() == Some("8");
        let symbols: Vec<char> =
            signs.skip(1).map(symbol).collect::<Option<_>>().unwrap_or_default();
        let mover = match symbols[..] {
            [.., 'x'] if is_eight && symbols.len() == 65 => Colour::Black,
            [.., 'o'] if is_eight && symbols.len() == 65 => Colour::White,
            _ => return Err("BO must be 8, then 64 of *, O and -, then * or O.".to_owned()),
        };
        let rows: Vec<_> = symbols[..64].chunks(8).map(String::from_iter).collect();
        Ok(Self { board: Board::from_rows(&rows), mover })
    }

    /// A score and a time may follow the move.
    fn after(mut self, written: &str) -> Result<Self, String> {
        let mv = written.split('/').next().unwrap_or_default().trim();
        let moves = self.board.moves(self.mover);
        let is_pass = [PASS, "pass"].iter().any(|word| mv.eq_ignore_ascii_case(word));
        match mv.parse().ok().and_then(Square::new) {
            Some(square) if moves.contains(square) => drop(self.board.place(self.mover, square)),
            None if is_pass && moves.is_empty() => {}
            _ => return Err(format!("The game has an illegal move: {}.", excerpt(mv))),
        }
        Ok(Self { mover: !self.mover, ..self })
    }

    fn observation(self) -> Observation {
        let discs = [Colour::Black, Colour::White].map(|colour| self.board.discs(colour).len());
        let view = OthelloView::builder().board(self.board.rows()).discs(discs).flipped(Vec::new());
        Observation {
            rules: Rules::new(),
            seat: if self.mover == Colour::Black { SeatId::FIRST } else { SeatId::SECOND },
            moves: Vec::new(),
            movers: Vec::new(),
            view: View::Othello(view.build()),
            legal: self.board.moves(self.mover).iter().map(|it| Move::new(it.point())).collect(),
        }
    }
}
