//! The terminal in raw mode on its alternate screen. It is restored however the program ends.

use std::{
    collections::VecDeque,
    io::{self, BufWriter, Stdout},
    mem::ManuallyDrop,
    panic,
    sync::atomic::{AtomicBool, Ordering},
};

use crossterm::{
    cursor::Show,
    event::{
        DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
        Event, EventStream,
    },
    execute,
    style::Print,
    terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode},
};
use futures::{StreamExt, stream::BoxStream};
use ratatui::{Frame, backend::CrosstermBackend, layout::Rect};

use super::ambiguous_width;
use crate::shell::signals;

static IS_ACTIVE: AtomicBool = AtomicBool::new(false);

pub(super) struct Terminal {
    // Its own `drop` prints to stderr if the terminal has hung up, and that panics.
    inner: ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    events: EventStream,
    signals: BoxStream<'static, ()>,
    has_mouse: bool,
    has_wide_symbols: bool,
    /// Input that came while the terminal was being measured.
    typed_ahead: VecDeque<Event>,
}

impl Terminal {
    pub(super) fn enter() -> io::Result<Self> {
        let inner = ratatui::Terminal::new(CrosstermBackend::new(BufWriter::new(io::stdout())))?;
        let mut terminal = Self {
            inner: ManuallyDrop::new(inner),
            events: EventStream::new(),
            signals: signals::listen()?,
            has_mouse: false,
            has_wide_symbols: false,
            typed_ahead: VecDeque::new(),
        };
        // A panic's message would vanish with the alternate screen.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        IS_ACTIVE.store(true, Ordering::SeqCst);
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        // Old Windows consoles lack it, and there a paste arrives as keys.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        terminal.has_wide_symbols = ambiguous_width::is_wide(&mut terminal.typed_ahead)?;
        Ok(terminal)
    }

    pub(super) fn has_wide_symbols(&self) -> bool {
        self.has_wide_symbols
    }

    /// The next key, click, paste or resize; `None` when told to stop. Safe to cancel.
    pub(super) async fn next(&mut self) -> Option<Event> {
        if let Some(event) = self.typed_ahead.pop_front() {
            return Some(event);
        }
        tokio::select! {
            biased;
            _ = self.signals.next() => None,
            event = self.events.next() => event?.ok(),
        }
    }

    /// Draws a frame, and returns its area.
    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<Rect> {
        let drawn = self.inner.draw(|frame| {
            draw(frame);
            if self.has_wide_symbols {
                ambiguous_width::widen(frame.buffer_mut());
            }
        });
        Ok(drawn?.area)
    }

    pub(super) fn capture_mouse(&mut self, wanted: bool) -> io::Result<()> {
        match (std::mem::replace(&mut self.has_mouse, wanted), wanted) {
            (false, true) => execute!(io::stdout(), EnableMouseCapture),
            (true, false) => execute!(io::stdout(), DisableMouseCapture),
            _ => Ok(()),
        }
    }

    pub(super) fn ring(&mut self) -> io::Result<()> {
        execute!(io::stdout(), Print('\x07'))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Each step is tried, even if an earlier one failed.
fn restore() {
    if IS_ACTIVE.swap(false, Ordering::SeqCst) {
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), LeaveAlternateScreen, Show);
        let _ = disable_raw_mode();
    }
}
