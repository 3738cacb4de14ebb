//! The servers that are compared, and what a running one has cost.

use std::{env, path::Path, process::Command, time::Duration};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::{
    client::{Endpoint, Protocol},
    floor,
    server::Server,
};

const NODE_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../bench/peers/node");
/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);
const BASELINE: &str = "PARLOR_BASELINE";
const EXEMPT: [&str; 2] = ["--exempt", "127.0.0.1"];
const WITH_UPDATES: Protocol = Protocol::Parlor { updates: true };

#[derive(Clone, Copy, PartialEq)]
pub enum ServerKind {
    Floor,
    DurableFloor,
    Parlor,
    ParlorWithWholeStates,
    ParlorInMemory,
    /// The program that `PARLOR_BASELINE` names, such as an earlier release, with whole states.
    Baseline,
    Colyseus,
    ColyseusWithoutPings,
    BoardgameIo,
}

pub struct RunningServer {
    pub server: Server,
    pub endpoint: Endpoint,
    folder: TempDir,
}

impl ServerKind {
    pub const ALL: [Self; 9] = [
        Self::Floor,
        Self::DurableFloor,
        Self::Parlor,
        Self::ParlorWithWholeStates,
        Self::ParlorInMemory,
        Self::Baseline,
        Self::Colyseus,
        Self::ColyseusWithoutPings,
        Self::BoardgameIo,
    ];

    /// Its column's heading, and the word that picks it.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Floor => ("floor", "floor"),
            Self::DurableFloor => ("durable floor", "durable"),
            Self::Parlor => ("Parlor", "parlor"),
            Self::ParlorWithWholeStates => ("Parlor, whole states", "whole"),
            Self::ParlorInMemory => ("Parlor, `:memory:`", "memory"),
            Self::Baseline => ("baseline", "baseline"),
            Self::Colyseus => ("Colyseus", "colyseus"),
            Self::ColyseusWithoutPings => ("Colyseus, no pings", "no-pings"),
            Self::BoardgameIo => ("boardgame.io", "boardgame"),
        }
    }

    pub fn needs_node(self) -> bool {
        matches!(self, Self::Colyseus | Self::ColyseusWithoutPings | Self::BoardgameIo)
    }

    /// A variant takes part only where its difference matters.
    pub fn takes_part_in(self, trial: &str) -> bool {
        match self {
            Self::ColyseusWithoutPings => trial == "paced",
            Self::DurableFloor | Self::ParlorInMemory => matches!(trial, "flat" | "paced"),
            Self::ParlorWithWholeStates => matches!(trial, "flat" | "spectators"),
            Self::Baseline => matches!(trial, "flat" | "seated") && env::var_os(BASELINE).is_some(),
            _ => true,
        }
    }

    /// The floors' frames have `update_size` bytes.
    pub fn start(self, update_size: usize) -> Result<RunningServer> {
        let folder = scratch_folder()?;
        let data = folder.path().join("parlor.db");
        let node = |arguments: &[&str]| {
            Server::spawn(
                Command::new("node")
                    .current_dir(NODE_FOLDER)
                    .env("NODE_ENV", "production")
                    .args(arguments),
            )
        };
        let (server, protocol) = match self {
            Self::Floor | Self::DurableFloor => {
                let mut this_program = Command::new(env::current_exe()?);
                this_program.arg(floor::MODE).arg(update_size.to_string());
                this_program.args((self == Self::DurableFloor).then_some(&data));
                (Server::spawn(&mut this_program), Protocol::Floor)
            }
            Self::Parlor => (parlor(&data), WITH_UPDATES),
            Self::ParlorWithWholeStates => (parlor(&data), Protocol::Parlor { updates: false }),
            Self::ParlorInMemory => (parlor(Path::new(":memory:")), WITH_UPDATES),
            Self::Baseline => (
                Server::start_program(env::var(BASELINE)?, &data, &EXEMPT),
                Protocol::Parlor { updates: false },
            ),
            Self::Colyseus => (node(&["colyseus.js"]), Protocol::Colyseus),
            Self::ColyseusWithoutPings => (node(&["colyseus.js", "no-pings"]), Protocol::Colyseus),
            Self::BoardgameIo => (node(&["boardgame.js"]), Protocol::BoardgameIo),
        };
        let server = server?;
        Ok(RunningServer {
            endpoint: Endpoint { address: server.address, protocol },
            server,
            folder,
        })
    }
}

impl RunningServer {
    #[cfg(feature = "cluster")]
    pub fn in_cluster(postgres: &str, nats: &str) -> Result<Self> {
        let server =
            Server::start(Path::new(postgres), &["--exempt", "127.0.0.1", "--nats", nats])?;
        let endpoint = Endpoint { address: server.address, protocol: WITH_UPDATES };
        Ok(Self { server, endpoint, folder: scratch_folder()? })
    }

    pub fn cpu_time(&self) -> Result<Duration> {
        cpu_time(self.server.process.id())
    }

    /// Kills Parlor, and starts it again on the same file.
    pub fn restart(self) -> Result<Self> {
        drop(self.server);
        let server = parlor(&self.folder.path().join("parlor.db"))?;
        Ok(Self {
            endpoint: Endpoint { address: server.address, ..self.endpoint },
            server,
            folder: self.folder,
        })
    }
}

/// User and system time, over all threads.
pub fn cpu_time(process: u32) -> Result<Duration> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
    let fields = stat.rsplit_once(") ").context("an odd stat")?.1.split(' ');
    Ok(TICK * fields.skip(11).take(2).map(str::parse::<u32>).sum::<Result<u32, _>>()?)
}

/// Under `target/`, since the system's temporary folder may be in memory.
pub fn scratch_folder() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?)
}

fn parlor(data: &Path) -> Result<Server> {
    Server::start(data, &EXEMPT)
}

pub fn install_peers() -> Result<()> {
    if Path::new(NODE_FOLDER).join("node_modules").exists() {
        return Ok(());
    }
    let mut npm = Command::new("npm");
    npm.current_dir(NODE_FOLDER).args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]);
    ensure!(npm.status().context("cannot run npm")?.success(), "npm could not install the peers");
    Ok(())
}
