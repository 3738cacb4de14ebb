//! The Go Text Protocol, version 2, as othello engines speak it.

use parlor_protocol::{RoomCode, games::Point};

use super::{EngineError, EngineResult, Process, Reply, Turn};

const COLOURS: [&str; 2] = ["black", "white"];

#[derive(Default)]
pub(super) struct Gtp {
    /// The game on the engine's board, and how many of its moves are there.
    board: Option<(RoomCode, usize)>,
}

/// Sets the board's size, and returns the engine's name if it gives one.
pub(super) async fn handshake(process: &mut Process) -> EngineResult<Option<String>> {
    let name = ask(process, "name").await?.ok();
    require(process, "boardsize 8").await?;
    Ok(name)
}

impl Gtp {
    pub(super) async fn choose(
        &mut self,
        process: &mut Process,
        turn: &Turn,
    ) -> EngineResult<Reply> {
        // The protocol counts whole seconds. An engine need not know its commands for time.
        let seconds = turn.budget.as_millis().div_ceil(1000).max(1);
        let known = match self.board {
            Some((room, known)) if room == turn.state.room && known <= turn.state.ply => known,
            _ => {
                require(process, "clear_board").await?;
                let settings = match turn.clock {
                    Some(clock) => format!("time_settings {} 0 0", clock.initial.as_secs().max(1)),
                    // Edax reads only the main time, and takes none for a tenth of a second.
                    None => format!("time_settings {seconds} {seconds} 1"),
                };
                let _ = ask(process, &settings).await?;
                0
            }
        };
        for (mv, &seat) in turn.state.moves.iter().zip(&turn.state.movers).skip(known) {
            // Engines pass by themselves, and some refuse to be told.
            if let Ok(point) = mv.parse::<Point>() {
                require(process, &format!("play {} {point}", COLOURS[seat % 2])).await?;
            }
        }
        let own = COLOURS[turn.state.you.unwrap_or_default() % 2];
        if let Some(clock) = turn.clock {
            let _ = ask(process, &format!("time_left {own} {} 0", clock.left.as_secs())).await?;
        }
        let reply = require(process, &format!("genmove {own}")).await?;
        self.board = Some((turn.state.room, turn.state.ply + 1));
        if reply.eq_ignore_ascii_case("resign") {
            return Ok(Reply::Resign);
        }
        Reply::if_legal(reply.parse::<Point>().ok(), &reply, &turn.state)
    }
}

/// A command that must succeed.
async fn require(process: &mut Process, command: &str) -> EngineResult<String> {
    let answer = ask(process, command).await?;
    answer.map_err(|answer| EngineError::Refused { command: command.to_owned(), answer })
}

/// The first line of the engine's answer, as a success or a failure.
async fn ask(process: &mut Process, command: &str) -> EngineResult<Result<String, String>> {
    process.send(command).await?;
    process
        .wait_for(|line| match line.split_once(' ').unwrap_or((line, "")) {
            ("=", answer) => Some(Ok(answer.trim().to_owned())),
            ("?", answer) => Some(Err(answer.trim().to_owned())),
            _ => None,
        })
        .await
}
