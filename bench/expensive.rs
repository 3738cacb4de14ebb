//! What each kind of expensive request costs everybody else, on default limits.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use futures::future::{join_all, try_join_all};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{runtime::Builder, time::sleep};

use crate::{move_latency::time_moves_until, player::Player, server::Server};

const ABUSER: Option<IpAddr> = Some(IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1)));
/// An address free of limits, used only to set a case up faster than the rates allow.
const EXEMPT: Option<IpAddr> = Some(IpAddr::V4(Ipv4Addr::new(192, 0, 2, 2)));
const STALL: Duration = Duration::from_secs(3);

pub async fn measure() -> Result<()> {
    replays().await?;
    history_of_takebacks().await?;
    stall().await?;
    busy_engines().await?;
    registrations().await
}

fn start(flags: &[&str]) -> Result<(Server, TempDir)> {
    let folder = tempfile::tempdir()?;
    let flags = [flags, &["--trusted-proxy", "127.0.0.1", "--exempt", "192.0.2.2"]].concat();
    Ok((Server::start(&folder.path().join("parlor.db"), &flags)?, folder))
}

/// Runs the abuse on a thread of its own, and gives two other players' slowest move meanwhile.
async fn slowest_move_beside(
    server: SocketAddr,
    abuse: impl Future<Output = Result<()>> + Send + 'static,
) -> Result<Duration> {
    let mut players = [Player::guest(server, None).await?, Player::guest(server, None).await?];
    let abusers = Builder::new_current_thread().enable_all().build()?;
    let abuse = std::thread::spawn(move || abusers.block_on(abuse));
    let times = time_moves_until(&mut players, || abuse.is_finished()).await?;
    abuse.join().ok().context("the abuse panicked")??;
    times.last().copied().context("no move was timed")
}

/// `PARLOR_RENJU` names a file with another game's moves.
async fn replays() -> Result<()> {
    let (server, _folder) = start(&[])?;
    let moves = match std::env::var_os("PARLOR_RENJU") {
        Some(file) => std::fs::read_to_string(file)?,
        None => include_str!("../tests/server/archive/records/costly-renju.txt").to_owned(),
    };
    let (address, moves) = (server.address, Vec::from_iter(moves.split_whitespace()));
    let mut owner = Player::guest(address, EXEMPT).await?;
    let rules = json!({"variant": "renju"});
    let before_the_end = &moves[..moves.len() - 1];
    owner
        .ask(json!({"type": "create", "game": "gomoku", "rules": rules, "moves": before_the_end}))
        .await?;
    Player::guest(address, EXEMPT)
        .await?
        .ask(json!({"type": "join", "room": owner.state["room"]}))
        .await?;
    owner.ask(json!({"type": "resign"})).await?;
    let replay = json!({"type": "replay", "room": owner.state["room"]});
    let slowest = slowest_move_beside(address, repeat(address, json!({}), replay, 40, 5)).await?;
    println!(
        "40 connections ask for a costly renju replay 5 times each: slowest move {slowest:.1?}"
    );
    Ok(())
}

/// Refusals are part of the abuse, and are not errors.
async fn repeat(
    server: SocketAddr,
    hello: Value,
    request: Value,
    connections: usize,
    times: usize,
) -> Result<()> {
    let connection = async |_| {
        let mut player = Player::connect(server, ABUSER).await?;
        player.hello(hello.clone()).await?;
        for _ in 0..times {
            let _ = player.ask(request.clone()).await;
        }
        anyhow::Ok(())
    };
    try_join_all((0..connections).map(connection)).await.map(drop)
}

async fn history_of_takebacks() -> Result<()> {
    const GAMES: u64 = 20;
    let (server, folder) = start(&[])?;
    let (address, mut guest) = (server.address, Player::connect(server.address, EXEMPT).await?);
    let hello = json!({"token": guest.hello(json!({})).await?["token"]});
    let game = async |_| {
        let mut player = Player::connect(address, EXEMPT).await?;
        player.hello(hello.clone()).await?;
        player
            .ask(json!({"type": "create", "game": "gomoku", "moves": stones_with_no_five(220)}))
            .await?;
        player.ask(json!({"type": "start", "level": "easy"})).await?;
        for _ in 0..600 {
            player.play_first_legal_move().await?;
            player.ask(json!({"type": "offer", "kind": "takeback"})).await?;
        }
        player.ask(json!({"type": "resign"})).await
    };
    try_join_all((0..GAMES).map(game)).await?;
    let history = repeat(address, hello, json!({"type": "history"}), 8, 1);
    let slowest = slowest_move_beside(address, history).await?;
    println!(
        "8 connections ask for a history of {GAMES} games with 600 takebacks: slowest move {slowest:.1?}"
    );
    let file = rusqlite::Connection::open(folder.path().join("parlor.db"))?;
    let bytes: i64 =
        file.query_row("SELECT max(length(events)) FROM archive", [], |row| row.get(0))?;
    println!("the largest of those games in the archive: {bytes} bytes");
    Ok(())
}

/// Pairs of each colour, shifted by two from row to row.
fn stones_with_no_five(count: usize) -> Vec<String> {
    let of_colour = |colour| {
        let points = (0..15_u8).flat_map(|row| (0..15).map(move |column| (column, row)));
        let own = points.filter(move |(column, row)| (column + 2 * row) / 2 % 2 == colour);
        own.map(|(column, row)| format!("{}{}", char::from(b'a' + column), row + 1))
    };
    of_colour(0).zip(of_colour(1)).flat_map(<[_; 2]>::from).take(count).collect()
}

async fn stall() -> Result<()> {
    const CLOCK_MS: u64 = 60_000;
    let (server, _folder) = start(&[])?;
    let mut player = Player::guest(server.address, None).await?;
    player
        .ask(json!({"type": "create", "game": "othello", "clock": {"initial_ms": CLOCK_MS}}))
        .await?;
    player.ask(json!({"type": "start"})).await?;
    kill_process(Pid::from_child(&server.process), Signal::STOP)?;
    sleep(STALL).await;
    kill_process(Pid::from_child(&server.process), Signal::CONT)?;
    player.play_first_legal_move().await?;
    let left = player.state["clock"]["left_ms"][0].as_u64().context("no clock")?;
    println!("a stall of {STALL:?}: {} ms charged to the player to move", CLOCK_MS - left);
    Ok(())
}

async fn busy_engines() -> Result<()> {
    let (server, _folder) = start(&["--bot-threads", "1"])?;
    let mut requester = Player::guest(server.address, None).await?;
    requester
        .ask(json!({"type": "create", "game": "gomoku", "moves": stones_with_no_five(20)}))
        .await?;
    requester.ask(json!({"type": "start", "level": "easy"})).await?;
    requester.ask(json!({"type": "resign"})).await?;
    for _ in 0..3 {
        let mut host = Player::guest(server.address, ABUSER).await?;
        host.ask(json!({"type": "create", "game": "othello", "seat": null})).await?;
        host.ask(json!({"type": "start", "level": "expert"})).await?;
    }
    let began = Instant::now();
    requester.ask(json!({"type": "opening", "game": "othello", "seed": 1})).await?;
    let (opening, began) = (began.elapsed(), Instant::now());
    requester.ask(json!({"type": "review"})).await?;
    while requester.receive().await?["scores"].as_array().is_none_or(|it| it.contains(&Value::Null))
    {
    }
    let review = began.elapsed();
    println!(
        "beside 3 expert games on one thread: an opening {opening:.1?}, a review of 20 moves {review:.1?}"
    );
    Ok(())
}

async fn registrations() -> Result<()> {
    let (server, _folder) = start(&[])?;
    let (address, account) = (server.address, json!({"name": "aki", "password": "correct horse"}));
    let mut player = Player::connect(address, None).await?;
    player.hello(json!({"name": "aki"})).await?;
    player.ask(json!({"type": "register", "password": account["password"]})).await?;
    player.ask(json!({"type": "create", "game": "othello"})).await?;
    player.ask(json!({"type": "start", "level": "easy"})).await?;
    let sign_in = async || {
        let began = Instant::now();
        Player::connect(address, None).await?.hello(account.clone()).await?;
        anyhow::Ok(began.elapsed())
    };
    let usual = sign_in().await?;
    let mut crowd = try_join_all((0..400).map(|_| Player::guest(address, ABUSER))).await?;
    let register = json!({"type": "register", "password": "battery staple"});
    let flood = join_all(crowd.iter_mut().map(|guest| guest.ask(register.clone())));
    let others = async {
        sleep(Duration::from_millis(200)).await;
        let (during, began) = (sign_in().await?, Instant::now());
        player.play_first_legal_move().await?;
        while player.state["ply"] != 2 {
            player.receive().await?;
        }
        anyhow::Ok((during, began.elapsed()))
    };
    let (replies, others) = tokio::join!(flood, others);
    let ((during, bot), done) = (others?, replies.iter().flatten().count());
    println!(
        "400 guests register at once ({done} succeed): a sign-in {during:.1?} (alone {usual:.1?}), a bot's reply {bot:.1?}"
    );
    Ok(())
}
