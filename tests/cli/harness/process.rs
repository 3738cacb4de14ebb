//! The real `parlor`, with piped stdin, stdout and stderr.

use std::{net::SocketAddr, path::PathBuf, process::Stdio};

use parlor_protocol::{Message, RoomCode};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
    time::timeout,
};

use super::{TIMEOUT, with_timeout};

/// One person's machine: a folder of identities and a usual server.
pub struct Home {
    folder: TempDir,
    pub server: String,
}

pub struct Process {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    shown: String,
}

pub struct Exit {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Home {
    pub fn at(server: SocketAddr) -> Self {
        Self { folder: TempDir::new().unwrap(), server: server.to_string() }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn identities(&self) -> PathBuf {
        self.file("identities.json")
    }

    pub fn deals(&self) -> PathBuf {
        self.file("deals.json")
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_parlor"));
        command.args(args.split_whitespace()).kill_on_drop(true);
        command
            .env("PARLOR_LANG", "en")
            .env("PARLOR_HOME", self.folder.path())
            .env("PARLOR_SERVER", &self.server);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, args: &str) -> Process {
        Process::start(self.command(args))
    }

    pub async fn run(&self, args: &str, input: &str) -> Exit {
        let mut parlor = self.spawn(args);
        parlor.write_stdin(input).await;
        parlor.finish().await
    }
}

impl Process {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines, shown: String::new() }
    }

    #[cfg(unix)]
    pub fn interrupt(&self) {
        use rustix::process::{Pid, Signal, kill_process};

        let pid = Pid::from_raw(self.child.id().unwrap().try_into().unwrap()).unwrap();
        kill_process(pid, Signal::INT).unwrap();
    }

    pub async fn write_stdin(&mut self, text: &str) {
        // It may have exited already, and what it printed tells more than this error.
        let _ = self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).await;
    }

    pub fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    async fn line(&mut self) -> Option<String> {
        let line = timeout(TIMEOUT, self.lines.next_line()).await;
        let line =
            line.unwrap_or_else(|_| panic!("nothing came after:\n{}", self.shown)).unwrap()?;
        self.shown += &format!("{line}\n");
        Some(line)
    }

    /// Reads up to the next line that holds one of `texts`.
    pub async fn until_any(&mut self, texts: &[&str]) -> String {
        while let Some(line) = self.line().await {
            if texts.iter().any(|text| line.contains(text)) {
                return line;
            }
        }
        let err = self.stderr().await;
        panic!("{texts:?} never came:\n{}{err}", self.shown);
    }

    pub async fn until(&mut self, text: &str) -> String {
        self.until_any(&[text]).await
    }

    /// The room's code, from the heading.
    pub async fn room(&mut self) -> RoomCode {
        self.until("Room ").await["Room ".len()..][..8].parse().unwrap()
    }

    /// The invite link, from the command to pass on.
    pub async fn link(&mut self) -> String {
        self.until("parlor join ").await.rsplit(' ').next().unwrap().to_owned()
    }

    /// Ends the input, and waits for the exit.
    pub async fn finish(mut self) -> Exit {
        self.close_stdin();
        self.exit().await
    }

    pub async fn exit(mut self) -> Exit {
        while self.line().await.is_some() {}
        let err = self.stderr().await;
        Exit { code: with_timeout(self.child.wait()).await.unwrap().code(), out: self.shown, err }
    }

    async fn stderr(&mut self) -> String {
        let mut text = String::new();
        with_timeout(self.child.stderr.as_mut().unwrap().read_to_string(&mut text)).await.unwrap();
        text
    }
}

impl Exit {
    /// The output of a run that went well.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!((self.code, self.err.as_str()), (Some(0), ""), "{}", self.out);
        self.out
    }

    /// The one line of a run that failed.
    #[track_caller]
    pub fn failure(self) -> String {
        assert!(matches!(self.code, Some(1 | 2)), "{:?}\n{}{}", self.code, self.out, self.err);
        assert_eq!(self.err.lines().count(), 1, "{}", self.err);
        self.err
    }

    /// The output of a run with `--json` that went well.
    #[track_caller]
    pub fn messages(self) -> Vec<Message> {
        self.success().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
