//! The NBoard protocol, version 2, for othello. The engine is given the whole game at each move.

use parlor_protocol::{State, View, games::Point};

use super::{EngineResult, Process, Reply, Turn};

const USUAL_START: &str = "---------------------------OX------XO--------------------------- X";

/// Sets the depth, and returns the engine's name if it gives one.
pub(super) async fn handshake(process: &mut Process, depth: u8) -> EngineResult<Option<String>> {
    process.send("nboard 2").await?;
    process.send(&format!("set depth {depth}")).await?;
    ping(process, 0).await
}

pub(super) async fn choose(process: &mut Process, turn: &Turn) -> EngineResult<Reply> {
    process.send(&format!("set game {}", game(turn))).await?;
    ping(process, turn.state.ply + 1).await?;
    process.send("go").await?;
    let reply = process.wait_for(|line| {
        let answer = line.strip_prefix("===").filter(|answer| !answer.starts_with('='))?;
        // A score and a time may follow.
        answer.trim().split(['/', ' ']).next().map(str::to_owned)
    });
    let reply = reply.await?;
    Reply::if_legal(reply.parse::<Point>().ok(), &reply, &turn.state)
}

/// Waits until the engine has read all that was sent. Returns its name if that came meanwhile.
async fn ping(process: &mut Process, number: usize) -> EngineResult<Option<String>> {
    process.send(&format!("ping {number}")).await?;
    let mut name = None;
    let pong = process.wait_for(|line| {
        name = name.take().or_else(|| line.strip_prefix("set myname ").map(str::to_owned));
        (line.strip_prefix("pong")?.trim().parse() == Ok(number)).then_some(())
    });
    pong.await?;
    Ok(name)
}

/// The game in GGF. No move has a time, so that `TI` is what the engine has left.
fn game(turn: &Turn) -> String {
    let moves_left = empty_squares(&turn.state) as u32 / 2 + 1;
    let left = turn.clock.map_or(turn.budget.saturating_mul(moves_left), |clock| clock.left);
    let seconds = left.as_secs().max(1);
    let moves = turn.state.moves.iter().zip(&turn.state.movers).map(|(mv, &seat)| {
        let square = mv.parse::<Point>().map_or("PA".to_owned(), |_| mv.to_uppercase());
        format!("{}[{square}]", if seat == 0 { 'B' } else { 'W' })
    });
    format!(
        "(;GM[Othello]PC[Parlor]PB[Black]PW[White]RE[?]TI[{}:{:02}]TY[8]BO[8 {}]{};)",
        seconds / 60,
        seconds % 60,
        start(&turn.state),
        moves.collect::<String>(),
    )
}

/// The squares and the side to move, with GGF's `*` for black. A side that has to pass at once
/// stays the side to move, since its pass is among the moves.
fn start(state: &State) -> String {
    let setup = state.setup.as_deref().unwrap_or(USUAL_START);
    setup.replace(|sign| !"XO- ".contains(sign), "").replace('X', "*")
}

fn empty_squares(state: &State) -> usize {
    let View::Othello(view) = &state.view else { return 0 };
    view.board.iter().map(|row| row.matches('.').count()).sum()
}
