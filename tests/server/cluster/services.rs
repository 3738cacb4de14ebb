//! PostgreSQL and NATS for a cluster, and servers that join it.

mod nats;
mod postgres;

use std::{path::Path, process::Command};

pub use self::{
    nats::Nats,
    postgres::{Postgres, free_port},
};
use crate::harness::{Server, command, folder};

pub struct Services {
    pub postgres: Postgres,
    pub nats: Nats,
}

impl Services {
    pub fn start() -> Self {
        Self { postgres: Postgres::start(), nats: Nats::start(free_port()) }
    }

    /// The settings are variables, so that `admin` in the same folder needs none of them.
    pub fn command(&self, folder: &Path, flags: &[&str]) -> Command {
        let mut command = command(folder, flags);
        command.envs([
            ("PARLOR_DATA", self.postgres.url().as_str()),
            ("PARLOR_NATS", &self.nats.url()),
            ("PARLOR_ADMIN_SOCKET", "parlor.db.sock"),
            ("PARLOR_EXEMPT", "127.0.0.1"),
        ]);
        command
    }

    pub fn server(&self) -> Server {
        self.server_with(&[])
    }

    pub fn server_with(&self, flags: &[&str]) -> Server {
        let folder = folder();
        Server::spawn(self.command(folder.path(), flags), folder)
    }

    /// They start at the same time, as they would on different machines.
    pub fn servers<const N: usize>(&self) -> [Server; N] {
        std::thread::scope(|scope| {
            [(); N].map(|()| scope.spawn(|| self.server())).map(|it| it.join().unwrap())
        })
    }
}
