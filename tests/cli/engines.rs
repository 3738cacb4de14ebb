//! `parlor engine` and `parlor match`, with scripted engines and real programs.

mod bridge;
mod dialects;
mod matches;
mod openings;
mod real;
mod tournament;

use std::{fs, path::PathBuf};

use serde_json::Value;

use crate::harness::*;

/// Plays `$MOVES` in order, from the first in each game. The script's own cases come before these.
const GOMOCUP: &str = r#"
    START*|RESTART) set -- $MOVES; echo OK ;;
    ABOUT) echo 'author="x", name="Scripted", version="1"' ;;
    BEGIN|TURN*|DONE) echo "$1"; shift ;;
    END) exit ;;"#;
/// A five along the top edge, and a row that never makes one.
const FIVE: &str = "0,0 1,0 2,0 3,0 4,0";
const AIMLESS: &str = "0,14 2,14 4,14 6,14 8,14 10,14";

/// A server, and a client home that holds scripted engines.
struct Fixture {
    server: TestServer,
    home: Home,
}

impl Fixture {
    async fn open() -> Self {
        let server = TestServer::start().await;
        Self { home: Home::at(server.addr), server }
    }

    /// A shell script that runs `setup`, and then the first of `cases` that fits each line. It
    /// logs what it reads, and the id of each process that it runs in.
    fn script(&self, name: &str, setup: &str, cases: &str) -> String {
        let path = self.home.file(name);
        let script = format!(
            "echo $$ >>\"$0.pids\"\n{setup}\nwhile read -r line; do\n  line=${{line%\r}}\n  \
             echo \"$line\" >>\"$0.log\"\n  case $line in {cases}\n  esac\ndone\n"
        );
        fs::write(&path, script).unwrap();
        format!("sh {}", path.display())
    }

    fn gomocup(&self, name: &str, moves: &str, cases: &str) -> String {
        let script = self.script(name, &format!("MOVES='{moves}'"), &[cases, GOMOCUP].concat());
        format!("gomocup:{script}")
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.home.file(name), content).unwrap();
        self.home.file(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.home.file(name)).unwrap()
    }

    fn start_match(&self, args: &str, players: &[&str]) -> Process {
        let mut command = self.home.command(&format!("match {args} --results"));
        command.arg(self.home.file("results.json")).args(players);
        Process::start(command)
    }

    /// What a match prints, and the results that it writes.
    async fn play(&self, args: &str, players: &[&str]) -> (String, Value) {
        let shown = self.start_match(args, players).exit().await.success();
        (shown, self.results())
    }

    /// One pair of games from this opening.
    async fn pair(&self, args: &str, opening: &str, players: &[&str]) -> (String, Value) {
        let file = self.write("openings", opening);
        self.play(&format!("{args} --book {}", file.display()), players).await
    }

    fn results(&self) -> Value {
        self.read("results.json").parse().unwrap()
    }

    /// Waits until no process of that script is left, and tells how many there were.
    async fn all_ended(&self, name: &str) -> usize {
        let is_running = |pid: &str| {
            let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output();
            state.unwrap().stdout.trim_ascii().first().is_some_and(|&state| state != b'Z')
        };
        let pids = self.read(&format!("{name}.pids"));
        with_timeout(async {
            while pids.lines().any(is_running) {
                tokio::task::yield_now().await;
            }
        })
        .await;
        pids.lines().count()
    }
}

/// An entrant's wins, draws, losses and forfeits.
fn counts(results: &Value, entrant: usize) -> [u64; 4] {
    let record = &results["players"][entrant];
    ["wins", "draws", "losses", "forfeits"].map(|count| record[count].as_u64().unwrap())
}
