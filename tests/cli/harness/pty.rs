//! The real `parlor` in a pseudo-terminal, with an emulator to read its screen.

use std::{
    io::{Read, Write},
    sync::{Arc, Mutex},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};
use tokio::{sync::mpsc, time::timeout};
use unicode_width::UnicodeWidthChar;
use vt100::{Callbacks, MouseProtocolMode, Screen};

use super::{Home, TIMEOUT};

/// What a terminal with wide symbols shows for each, since the emulator knows only narrow ones.
pub const WIDE_SYMBOL: char = '〓';

#[derive(Clone, Copy, PartialEq)]
pub enum Terminal {
    Usual,
    /// It gives two columns to symbols of ambiguous width.
    Wide,
    /// It never says where its cursor is.
    Mute,
}

type Keyboard = Arc<Mutex<Box<dyn Write + Send>>>;

/// Answers each request for the cursor's position.
struct CursorReports(Keyboard);

impl Callbacks for CursorReports {
    fn unhandled_csi(
        &mut self,
        screen: &mut Screen,
        _: Option<u8>,
        _: Option<u8>,
        params: &[&[u16]],
        c: char,
    ) {
        if c == 'n' && params == [[6]] {
            let (row, column) = screen.cursor_position();
            let report = format!("\x1b[{};{}R", row + 1, column + 1);
            let _ = self.0.lock().unwrap().write_all(report.as_bytes());
        }
    }
}

pub struct Pty {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Keyboard,
    output: mpsc::UnboundedReceiver<Vec<u8>>,
    emulator: vt100::Parser,
    modes_at_start: String,
    /// Every byte that the program has written.
    pub written: Vec<u8>,
}

impl Pty {
    pub fn spawn(home: &Home, args: &str) -> Self {
        Self::spawn_in(Terminal::Usual, 80, home, args)
    }

    pub fn spawn_in(terminal: Terminal, columns: u16, home: &Home, args: &str) -> Self {
        let size = PtySize { rows: 24, cols: columns, ..PtySize::default() };
        let pair = native_pty_system().openpty(size).unwrap();
        let modes_at_start = modes(&*pair.master);
        let piped = home.command(args);
        let mut command = CommandBuilder::new(piped.as_std().get_program());
        command.args(piped.as_std().get_args());
        piped.as_std().get_envs().for_each(|(name, value)| command.env(name, value.unwrap()));
        command.env("TERM", "xterm-256color");

        let mut reader = pair.master.try_clone_reader().unwrap();
        let (chunks, output) = mpsc::unbounded_channel();
        let keyboard = Arc::new(Mutex::new(pair.master.take_writer().unwrap()));
        // An emulator of its own, since the terminal must answer while the test is busy elsewhere.
        let reports = CursorReports(keyboard.clone());
        let mut answering = vt100::Parser::new_with_callbacks(
            24.try_into().unwrap(),
            columns.try_into().unwrap(),
            0,
            reports,
        );
        std::thread::spawn(move || {
            let (mut chunk, mut unread) = ([0; 4096], Vec::new());
            while let Ok(length @ 1..) = reader.read(&mut chunk) {
                unread.extend(&chunk[..length]);
                // A read may end within a character.
                let mut text = unread.utf8_chunks().next().unwrap().valid().to_owned();
                unread.drain(..text.len());
                if terminal == Terminal::Wide {
                    text = text
                        .replace(|c: char| c.width() != c.width_cjk(), &WIDE_SYMBOL.to_string());
                }
                if terminal != Terminal::Mute {
                    answering.process(text.as_bytes());
                }
                let _ = chunks.send(text.into_bytes());
            }
        });
        Self {
            child: pair.slave.spawn_command(command).unwrap(),
            keyboard,
            master: pair.master,
            output,
            emulator: vt100::Parser::new(
                size.rows.try_into().unwrap(),
                size.cols.try_into().unwrap(),
                0,
            ),
            modes_at_start,
            written: Vec::new(),
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.lock().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    pub fn signal(&self, signal: Signal) {
        let pid = Pid::from_raw(self.child.process_id().unwrap().cast_signed()).unwrap();
        kill_process(pid, signal).unwrap();
    }

    /// Waits until the full screen shows `text`.
    pub async fn until(&mut self, text: &str) {
        while !(self.emulator.screen().alternate_screen() && self.screen().contains(text)) {
            assert!(self.read(text).await, "it ended without {text:?}:\n{}", self.screen());
        }
    }

    /// Waits until `text` stands that many times among the shell's lines.
    pub async fn until_printed(&mut self, text: &str, times: usize) {
        while self.screen().matches(text).count() < times {
            assert!(self.read(text).await, "it ended without {text:?}:\n{}", self.screen());
        }
    }

    /// Waits for a clean exit that leaves the terminal as it was, and returns what it shows.
    pub async fn restored(self) -> String {
        self.restored_with_status(0).await
    }

    pub async fn restored_with_status(mut self, status: u32) -> String {
        while self.read("the end").await {}
        assert_eq!(self.child.wait().unwrap().exit_code(), status, "{}", self.screen());
        let screen = self.emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
        assert_eq!(modes(&*self.master), self.modes_at_start);
        self.screen()
    }

    pub fn screen(&self) -> String {
        self.emulator.screen().contents()
    }

    async fn read(&mut self, awaited: &str) -> bool {
        let Ok(chunk) = timeout(TIMEOUT, self.output.recv()).await else {
            panic!("{awaited:?} never came:\n{}", self.screen());
        };
        let Some(chunk) = chunk else { return false };
        self.emulator.process(&chunk);
        self.written.extend(chunk);
        true
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

/// Echo, line editing and the like, which raw mode turns off.
fn modes(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().unwrap().local_flags)
}
