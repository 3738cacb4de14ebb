//! Keys, the mouse and pasted text become changes to the table, and intents.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use parlor_protocol::{
    View,
    games::{paper::Direction, plain, sevens::SevensMove},
};
use ratatui::layout::{Position, Rect};

use super::{
    Focus, Intent, Table,
    commands::Command,
    game::{Gesture, Reaction},
    moves,
    plan::{self, Plan},
};
use crate::screen::{field::is_chord, theme::Theme};

impl Table {
    pub(crate) fn handle(&mut self, event: &Event, area: Rect, theme: &Theme) -> Option<Intent> {
        let plan = Plan::new(self, area);
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.notice = None;
                match self.focus {
                    Focus::Game => self.press(*key, &plan, theme),
                    Focus::TypedMove | Focus::Chat => self.edit(*key),
                    Focus::Resignation => self.answer_resignation(*key),
                }
            }
            Event::Mouse(mouse) => self.point(*mouse, &plan, theme),
            Event::Paste(text) => {
                if self.focus == Focus::Game {
                    self.begin_move("");
                }
                self.change_field(|field| field.append(text));
                None
            }
            _ => None,
        }
    }

    fn press(&mut self, key: KeyEvent, plan: &Plan, theme: &Theme) -> Option<Intent> {
        let column_key = self.column_key.take();
        if is_chord(key) {
            return None;
        }
        if let Some(gesture) = gesture(key, &self.state.view) {
            self.column_key = key.code.as_char().filter(|&letter| self.names_a_column(letter));
            return self.make(gesture, plan, theme);
        }
        let page = |pane: Rect| plan::inside(pane).height.cast_signed().into();
        match key.code {
            KeyCode::PageUp => self.scroll_log(page(plan.log), plan, theme),
            KeyCode::PageDown => self.scroll_log(-page(plan.log), plan, theme),
            KeyCode::Char('[') => self.scroll_moves(1, plan, theme),
            KeyCode::Char(']') => self.scroll_moves(-1, plan, theme),
            KeyCode::Char(':' | '/') => self.begin_move(""),
            KeyCode::Char(sign) => {
                if let Some(command) = self.commands().find(|it| it.key() == sign) {
                    return self.obey(command);
                }
                if sign.is_numeric() {
                    self.begin_move(&String::from_iter(column_key.into_iter().chain([sign])));
                } else if sign.is_alphabetic() && !matches!(sign, 'p'..='r' | 't'..='z') {
                    self.begin_move(&sign.to_string());
                }
            }
            _ => {}
        }
        None
    }

    fn names_a_column(&self, letter: char) -> bool {
        let board = match &self.state.view {
            View::Othello(view) => &view.board,
            View::Gomoku(view) => &view.board,
            _ => return false,
        };
        ('a'..='z').take(board.len()).any(|column| column == letter)
    }

    fn obey(&mut self, command: Command) -> Option<Intent> {
        match command {
            Command::Talk => self.focus = Focus::Chat,
            Command::Resign => self.focus = Focus::Resignation,
            Command::Pass => return self.play(SevensMove::Pass.to_string()),
            Command::ComeBack => return Some(Intent::Sit),
            Command::Replay => return Some(Intent::Replay),
            Command::Bell => return Some(Intent::ToggleBell),
            Command::Back => return Some(Intent::Back),
            Command::Help => return Some(Intent::Help),
            _ => return command.request(&self.state).map(Intent::Ask),
        }
        None
    }

    fn answer_resignation(&mut self, key: KeyEvent) -> Option<Intent> {
        self.focus = Focus::Game;
        let is_yes = !is_chord(key) && plain(&key.code.as_char()?.to_string()) == "y";
        Command::Resign.request(&self.state).filter(|_| is_yes).map(Intent::Ask)
    }

    fn point(&mut self, mouse: MouseEvent, plan: &Plan, theme: &Theme) -> Option<Intent> {
        let at = Position::new(mouse.column, mouse.row);
        let gesture = match mouse.kind {
            MouseEventKind::ScrollUp | MouseEventKind::ScrollDown => {
                let lines = if mouse.kind == MouseEventKind::ScrollUp { 1 } else { -1 };
                if plan.moves.contains(at) {
                    self.scroll_moves(lines, plan, theme);
                } else if plan.log.contains(at) {
                    self.scroll_log(lines, plan, theme);
                }
                return None;
            }
            MouseEventKind::Moved if self.focus == Focus::Game => Gesture::Hover(at),
            MouseEventKind::Down(_) if self.focus == Focus::Resignation => {
                self.focus = Focus::Game;
                return None;
            }
            MouseEventKind::Down(MouseButton::Left) if plan.log.contains(at) => {
                return self.obey(Command::Talk);
            }
            MouseEventKind::Down(MouseButton::Left) => Gesture::Click(at),
            MouseEventKind::Down(MouseButton::Right) => Gesture::RightClick(at),
            _ => return None,
        };
        if !matches!(gesture, Gesture::Hover(_)) {
            self.notice = None;
            self.focus = Focus::Game;
        }
        plan.stage.contains(at).then(|| self.make(gesture, plan, theme))?
    }

    fn make(&mut self, gesture: Gesture, plan: &Plan, theme: &Theme) -> Option<Intent> {
        match self.game().react(self.scene(plan, theme), gesture)? {
            Reaction::Play(text) => return self.play(text),
            Reaction::PointAt(point) => self.cursor.point = Some(point),
            Reaction::Choose(choice) => self.cursor.choice = choice,
        }
        None
    }

    fn scroll_log(&mut self, back: isize, plan: &Plan, theme: &Theme) {
        let lines = self.log.lines(theme, plan::inside(plan.log).width).len();
        self.log_scroll = scrolled(self.log_scroll, back, lines, plan.log);
    }

    fn scroll_moves(&mut self, back: isize, plan: &Plan, theme: &Theme) {
        let lines = moves::lines(&self.state, theme, plan::inside(plan.moves).width).len();
        self.moves_scroll = scrolled(self.moves_scroll, back, lines, plan.moves);
    }
}

fn scrolled(from: usize, back: isize, lines: usize, pane: Rect) -> usize {
    from.saturating_add_signed(back).min(lines.saturating_sub(plan::inside(pane).height.into()))
}

fn gesture(key: KeyEvent, view: &View) -> Option<Gesture> {
    let way = match key.code {
        KeyCode::Enter | KeyCode::Char(' ') => return Some(Gesture::Confirm),
        KeyCode::Tab => return Some(Gesture::Next),
        KeyCode::BackTab => return Some(Gesture::Previous),
        // A hand has no up or down, so these begin a jack, a king or the joker.
        KeyCode::Char('j' | 'k') if matches!(view, View::Sevens(_)) => return None,
        KeyCode::Char('A'..='Z') if !matches!(view, View::Paper(_)) => return None,
        KeyCode::Left | KeyCode::Char('h' | 'H') => Direction::West,
        KeyCode::Down | KeyCode::Char('j' | 'J') => Direction::South,
        KeyCode::Up | KeyCode::Char('k' | 'K') => Direction::North,
        KeyCode::Right | KeyCode::Char('l' | 'L') => Direction::East,
        _ => return None,
    };
    let is_shifted =
        key.modifiers.contains(KeyModifiers::SHIFT) || matches!(key.code, KeyCode::Char('A'..='Z'));
    Some(if is_shifted { Gesture::Thrust(way) } else { Gesture::Step(way) })
}
