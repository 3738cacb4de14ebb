//! `parlor match`: many games between built-in bots and engines, and what they show.

mod board;
mod interval;
mod openings;
mod report;
mod standings;

use std::{
    cell::{Cell, RefCell},
    fs::File,
    io::Write,
};

use anyhow::{Result, anyhow, bail, ensure};
use futures::future::try_join_all;
use parlor_protocol::{GameInfo, Rules, TimeControl, games::plain};

use self::{board::Board, openings::Opening, report::Progress, standings::Standings};
use crate::{
    args::{
        Args,
        programs::{Entrant, Match},
    },
    console::Console,
    link::Link,
    locale::t,
    seating, signals, wording,
};

const USUAL_GAMES: usize = 100;

/// What is to be played.
struct Schedule {
    info: GameInfo,
    /// With the defaults filled in.
    rules: Rules,
    clock: Option<TimeControl>,
    games: usize,
    entrants: usize,
    /// One for each pair of games, or none.
    openings: Vec<Opening>,
}

pub(crate) async fn run(args: &Args, asked: &Match) -> Result<()> {
    let console = Console { json: args.json };
    let link = Link::open(args).await?;
    console.warn(link.remember());
    let Some(prepared) = signals::unless_stopped(prepare(args, asked, &link)).await? else {
        return Ok(());
    };
    let (schedule, mut boards) = prepared?;
    let cannot_write = |cause| {
        let file = asked.results.as_deref().unwrap_or("".as_ref()).display();
        anyhow!(t!("match.unwritable", file = file, cause = cause))
    };
    // Opened now, so that hours of play are not lost to a wrong path.
    let file = asked.results.as_ref().map(File::create).transpose().map_err(cannot_write)?;

    let names = boards.first().map(Board::names).unwrap_or_default();
    console.say(report::heading(&schedule, &names, &link.shared_address()))?;
    let standings = RefCell::new(Standings::new(names, schedule.info.board_game));
    let progress = Progress::new(schedule.games, console);
    let next = Cell::new(0);
    let work = boards.iter_mut().map(async |board| {
        while let index = next.replace(next.get() + 1)
            && index < schedule.games
        {
            let game = board.play(&schedule, index, &progress).await?;
            progress.finished(&game, &standings.borrow().names)?;
            standings.borrow_mut().add(game);
        }
        anyhow::Ok(())
    });
    let outcome = signals::unless_stopped(try_join_all(work)).await?;
    drop(progress);
    for board in boards {
        board.clear().await;
    }
    link.client.close().await;

    let standings = standings.into_inner();
    let json = report::json(&schedule, &standings);
    file.map(|mut file| writeln!(file, "{json:#}")).transpose().map_err(cannot_write)?;
    console.say(report::summary(&standings))?;
    if console.json {
        console.frame(&json.to_string())?;
    }
    match outcome {
        Some(outcome) => outcome.map(drop),
        None => bail!(t!("match.stopped", played = standings.games.len(), games = schedule.games)),
    }
}

async fn prepare(args: &Args, asked: &Match, link: &Link) -> Result<(Schedule, Vec<Board>)> {
    let schedule = Schedule::of(asked, link).await?;
    let first = Board::set_up(args, asked, link).await?;
    let mut boards = Vec::new();
    for _ in 1..schedule.games.min(asked.jobs.into()) {
        boards.push(first.another(asked).await?);
    }
    boards.insert(0, first);
    Ok((schedule, boards))
}

impl Schedule {
    async fn of(asked: &Match, link: &Link) -> Result<Self> {
        let game = plain(&asked.game);
        let offered = seating::games(&link.client).await?;
        let choices = wording::list(offered.iter().map(|info| info.game.clone()));
        let Some(info) = offered.into_iter().find(|info| info.game == game) else {
            bail!(t!("match.no_such_game", game = game, choices = choices));
        };
        check_entrants(&asked.entrants, &info)?;
        let defaults = info.rules.iter().map(|rule| (rule.name.clone(), rule.default.clone()));
        let rules: Rules = defaults.chain(asked.rules.chosen()).collect();

        let wanted = asked.games.map(|games| games as usize);
        let (games, openings) = if info.board_game {
            ensure!(wanted.is_none_or(|games| games % 2 == 0), t!("match.odd"));
            let pairs = wanted.map(|games| games / 2);
            let openings = match &asked.book {
                Some(file) => openings::read(file, &rules, pairs)?,
                None => {
                    let pairs = pairs.unwrap_or(USUAL_GAMES / 2);
                    openings::generate(link, &game, &rules, asked.seed, pairs).await?
                }
            };
            (2 * openings.len(), openings)
        } else {
            ensure!(asked.book.is_none(), t!("match.no_openings", game = game));
            (wanted.unwrap_or(USUAL_GAMES), Vec::new())
        };
        Ok(Self {
            info,
            rules,
            clock: asked.clock,
            games,
            entrants: asked.entrants.len(),
            openings,
        })
    }

    /// Which entrant has each seat in a game. The last fills the seats that are over, and all
    /// move on one seat with each game.
    fn lineup(&self, index: usize) -> Vec<usize> {
        let mut lineup: Vec<_> =
            (0..self.info.seats).map(|seat| seat.min(self.entrants - 1)).collect();
        lineup.rotate_right(index % self.info.seats);
        lineup
    }
}

fn check_entrants(entrants: &[Entrant], info: &GameInfo) -> Result<()> {
    let (game, least, most) = (&info.game, info.seats.min(2), info.seats);
    ensure!(
        (least..=most).contains(&entrants.len()),
        if least == most {
            t!("match.players_exactly", game = game, count = most)
        } else {
            t!("match.players_between", game = game, least = least, most = most)
        }
    );
    entrants.iter().try_for_each(|entrant| match entrant {
        Entrant::Engine(protocol, _) => protocol.check_game(game),
        Entrant::Bot(level) if info.levels.contains(level) => Ok(()),
        Entrant::Bot(_) => {
            let choices = wording::list(info.levels.iter().map(ToString::to_string));
            bail!(t!("match.no_such_level", game = game, choices = choices))
        }
    })
}
