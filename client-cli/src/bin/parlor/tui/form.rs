//! The choices for a new game, built from what the server says that it offers.

mod draw;

use crossterm::event::{Event, KeyCode};
use parlor_protocol::{GameInfo, Level, RuleInfo, Rules, TimeControl, games::plain};
use ratatui::layout::Rect;

use super::{Field, Response, key, keys};
use crate::{
    session::{Entry, Intent, Model, NewGame},
    text::{SeatChoice, describe, locale, parse, t},
};

const CLOCKS: [&str; 5] = ["1+2", "3+2", "5+3", "10+5", "30+0"];
/// The choice that follows "none" and `CLOCKS`.
const OWN_CLOCK: usize = CLOCKS.len() + 1;

#[derive(Default)]
pub(super) struct Form {
    /// `game` is always an index into it.
    games: Vec<GameInfo>,
    game: usize,
    /// The options as chosen, including any that another option disables.
    wanted: Rules,
    opponents: Opponents,
    level: Option<Level>,
    /// One past the last seat means a random one.
    seat: usize,
    /// 0 for none, then `CLOCKS`, then `OWN_CLOCK`.
    clock: usize,
    own_clock: Option<TimeControl>,
    /// While a clock is being typed.
    clock_field: Option<Field>,
    private: bool,
    rated: bool,
    has_account: bool,
    focus: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Opponents {
    #[default]
    Bots,
    People,
    Quick,
    HotSeat,
}

const OPPONENTS: [Opponents; 4] =
    [Opponents::Bots, Opponents::People, Opponents::Quick, Opponents::HotSeat];

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Game,
    Rule(usize),
    Opponents,
    Level,
    Seat,
    Clock,
    Private,
    Rated,
}

struct Row {
    setting: Setting,
    label: String,
    choices: Vec<String>,
    chosen: usize,
    /// Why the row is disabled.
    disabled_because: Option<String>,
}

impl Form {
    pub(super) fn new(model: &Model, game: usize) -> Option<Self> {
        let (games, has_account) = (model.lobby.games.clone(), model.welcome.account);
        (game < games.len()).then(|| Self { games, game, has_account, ..Self::default() })
    }

    pub(super) fn handle(&mut self, event: &Event, area: Rect) -> Option<Response> {
        if self.clock_field.is_some() {
            let typed = Field::edit(&mut self.clock_field, event)?;
            return self.set_own_clock(&typed);
        }
        if let Some(position) = keys::clicked(event) {
            return self.click(position, area);
        }
        let rows = self.rows();
        let row = rows.get(self.focus)?;
        let count = row.choices.len().max(1);
        match keys::pressed(event)? {
            KeyCode::Enter => return self.submit(),
            KeyCode::Char('?') => return Some(Response::OpenHelp),
            KeyCode::Esc | KeyCode::Char('q') => return Some(Response::Back),
            KeyCode::Up => self.focus = (self.focus + rows.len() - 1) % rows.len(),
            KeyCode::Down => self.focus = (self.focus + 1) % rows.len(),
            KeyCode::Left => self.choose(row, (row.chosen + count - 1) % count),
            KeyCode::Right | KeyCode::Char(' ') => self.choose(row, (row.chosen + 1) % count),
            KeyCode::Char(digit @ '0'..='9') if row.setting == Setting::Clock => {
                self.clock_field = Some(Field::with(&digit.to_string()));
            }
            _ => {}
        }
        None
    }

    fn set_own_clock(&mut self, typed: &str) -> Option<Response> {
        match parse::clock(typed) {
            Ok(clock) => (self.clock, self.own_clock) = (OWN_CLOCK, Some(clock)),
            Err(why) => {
                self.clock_field = Some(Field::with(&plain(typed)));
                return Some(Response::Warn(t!("form.bad_clock", why = why)));
            }
        }
        None
    }

    /// First asks for a clock that has been chosen, but not typed.
    fn submit(&mut self) -> Option<Response> {
        if self.clock == OWN_CLOCK && self.own_clock.is_none() && self.opponents != Opponents::Quick
        {
            self.clock_field = Some(Field::default());
            return None;
        }
        Some(self.intent().into())
    }

    pub(super) fn keys(&self) -> Vec<(String, String)> {
        if self.clock_field.is_some() {
            return vec![key("Enter", t!("lobby.key.go")), key("Esc", t!("lobby.key.cancel"))];
        }
        vec![
            key("Enter", t!("form.start_key")),
            key("h/l", t!("form.change")),
            key("j/k", t!("lobby.key.move")),
            key("?", t!("lobby.key.help")),
            key("Esc", t!("form.back")),
        ]
    }

    fn intent(&self) -> Intent {
        let is_hot_seat = self.opponents == Opponents::HotSeat;
        let mut new = NewGame::of(&self.info().game, self.rules());
        if self.opponents == Opponents::Quick {
            return Intent::QuickMatch(new);
        }
        new.wait = self.opponents != Opponents::Bots;
        let seats = self.info().seats.max(1);
        let seat = if self.seat < seats { self.seat } else { rand::random_range(0..seats) };
        new.seat = (seat > 0 && !is_hot_seat).then_some(SeatChoice::Number(seat));
        new.level = self.level;
        new.clock = match self.clock {
            0 => None,
            OWN_CLOCK => self.own_clock,
            preset => CLOCKS[preset - 1].parse().ok(),
        };
        new.private = self.private;
        new.rated = self.rated && self.opponents == Opponents::People && new.clock.is_some();
        if is_hot_seat {
            // Or a stranger might take the second seat first.
            new.private = true;
            return Intent::Enter(Entry::HotSeat(new));
        }
        Intent::Enter(Entry::Create(new))
    }

    pub(super) fn rules_text(&self) -> Vec<String> {
        describe::rules(&self.info().game, &self.rules())
    }

    fn info(&self) -> &GameInfo {
        &self.games[self.game]
    }

    fn rules(&self) -> Rules {
        let value = |rule: &RuleInfo| {
            let wanted = self.wanted.get(&rule.name).filter(|_| self.allows(rule));
            (rule.name.clone(), wanted.unwrap_or(&rule.default).clone())
        };
        self.info().rules.iter().map(value).collect()
    }

    fn allows(&self, rule: &RuleInfo) -> bool {
        rule.requires.iter().all(|(name, needed)| {
            let other = self.info().rules.iter().find(|other| other.name == *name);
            self.wanted.get(name).or(other.map(|other| &other.default)) == Some(needed)
        })
    }

    fn levels(&self) -> Vec<Level> {
        self.info().levels.iter().copied().filter(|&level| level != Level::Unknown).collect()
    }

    fn rows(&self) -> Vec<Row> {
        let info = self.info();
        let row = |setting, label, choices, chosen| Row {
            setting,
            label,
            choices,
            chosen,
            disabled_because: None,
        };
        let games = self.games.iter().map(|info| locale::name(&info.game)).collect();
        let mut rows = vec![row(Setting::Game, t!("lobby.game"), games, self.game)];
        rows.extend(info.rules.iter().enumerate().map(|(index, rule)| self.rule_row(index, rule)));
        let is_hot_seat = self.opponents == Opponents::HotSeat;
        if info.seats > 1 {
            let mut choices = vec![t!("form.bots"), t!("form.people"), t!("quick.name")];
            choices.extend(info.board_game.then(|| t!("form.one_screen")));
            rows.push(row(
                Setting::Opponents,
                t!("form.opponents"),
                choices,
                self.opponents as usize,
            ));
        }
        if self.opponents == Opponents::Quick {
            return rows;
        }
        if info.seats > 1 && !is_hot_seat {
            let (levels, level) = (self.levels(), self.level.unwrap_or(info.default_level));
            let chosen = levels.iter().position(|&each| each == level).unwrap_or(0);
            let names = levels.iter().map(|level| locale::name(&level.to_string())).collect();
            rows.push(row(Setting::Level, t!("form.level"), names, chosen));
            let (label, mut seats) = match info.board_game {
                true => (t!("form.side"), vec![t!("form.first"), t!("form.second")]),
                false => (t!("form.seat"), (1..=info.seats).map(|seat| seat.to_string()).collect()),
            };
            seats.push(t!("form.random"));
            rows.push(row(Setting::Seat, label, seats, self.seat));
        }
        let own = self.own_clock.map_or_else(|| t!("form.own_clock"), |clock| clock.to_string());
        let clocks =
            [locale::name("none")].into_iter().chain(CLOCKS.map(str::to_owned)).chain([own]);
        rows.push(row(Setting::Clock, t!("form.clock"), clocks.collect(), self.clock));
        if !is_hot_seat {
            let choices = vec![t!("form.public"), t!("form.private")];
            rows.push(row(Setting::Private, t!("lobby.room"), choices, self.private.into()));
        }
        if self.opponents == Opponents::People {
            let choices = vec![t!("rating.casual"), t!("rating.rated")];
            let disabled_because = match self.has_account {
                true => (self.clock == 0).then(|| t!("rating.needs_clock")),
                false => Some(t!("rating.needs_account")),
            };
            rows.push(Row {
                disabled_because,
                ..row(Setting::Rated, t!("leaders.rating"), choices, self.rated.into())
            });
        }
        rows
    }

    fn rule_row(&self, index: usize, rule: &RuleInfo) -> Row {
        let name = |value| locale::name(&describe::word(value));
        let value = self.wanted.get(&rule.name).unwrap_or(&rule.default);
        let needs =
            || t!("form.requires", needed = describe::list(rule.requires.values().map(name)));
        Row {
            setting: Setting::Rule(index),
            label: locale::name(&rule.name),
            choices: rule.choices.iter().map(name).collect(),
            chosen: rule.choices.iter().position(|choice| choice == value).unwrap_or(0),
            disabled_because: (!self.allows(rule)).then(needs),
        }
    }

    fn choose(&mut self, row: &Row, choice: usize) {
        if row.disabled_because.is_some() || choice >= row.choices.len() {
            return;
        }
        match row.setting {
            Setting::Game if choice == self.game => {}
            Setting::Game => {
                (self.game, self.seat, self.level) = (choice, 0, None);
                self.wanted.clear();
                let info = self.info();
                if info.seats == 1 || self.opponents == Opponents::HotSeat && !info.board_game {
                    self.opponents = Opponents::Bots;
                }
            }
            Setting::Rule(index) => {
                let rule = &self.games[self.game].rules[index];
                self.wanted.insert(rule.name.clone(), rule.choices[choice].clone());
            }
            Setting::Opponents => self.opponents = OPPONENTS[choice],
            Setting::Level => self.level = self.levels().get(choice).copied(),
            Setting::Seat => self.seat = choice,
            Setting::Clock => self.clock = choice,
            Setting::Private => self.private = choice == 1,
            Setting::Rated => self.rated = choice == 1,
        }
    }
}
