//! The one list that ties each game's name to its rules and its bots.

use std::ops::RangeInclusive;

use parlor_protocol::{
    GameInfo, Games,
    Level::{self, Easy, Expert, Hard, Normal},
    Move, Opening, Rules, Seed, Text,
};

use crate::{
    bots::{self, Bot, Engine, Observation, Query, SearchContext, gomoku, othello, paper, sevens},
    games::{
        Game, GameKind, GameMeta, Position, RuleOption, gomoku::Gomoku, othello::Othello,
        paper::PaperChase, sevens::Sevens,
    },
    text::{excerpt, listed, text},
};

static CATALOG: &[CatalogEntry] = &[
    CatalogEntry::of::<Sevens>(&[
        (Easy, sevens::easy),
        (Normal, sevens::normal),
        (Hard, sevens::hard),
        (Expert, sevens::expert),
    ]),
    CatalogEntry::of::<Othello>(&[
        (Easy, othello::easy),
        (Normal, othello::normal),
        (Hard, othello::hard),
        (Expert, othello::expert),
    ])
    .with_engine(othello::ENGINE)
    .with_discs(13..=64),
    CatalogEntry::of::<Gomoku>(&[
        (Easy, gomoku::easy),
        (Normal, gomoku::normal),
        (Hard, gomoku::hard),
        (Expert, gomoku::expert),
    ])
    .with_engine(gomoku::ENGINE),
    CatalogEntry::of::<PaperChase>(&[(Easy, paper::easy), (Normal, paper::planner)]),
];

/// A game that this server plays.
#[derive(Debug)]
pub(crate) struct CatalogEntry {
    pub meta: GameMeta,
    new: fn(&Rules) -> Box<dyn Position>,
    takes_set_positions: bool,
    draw_opening: fn(&Rules, &Seed) -> Vec<Move>,
    bots: &'static [(Level, Bot)],
    engine: Option<Engine>,
    /// How many discs a finished game can have on its board, where they are its score.
    pub discs: Option<RangeInclusive<u32>>,
}

/// The game of that name.
pub(crate) fn find(name: &str) -> Result<&'static CatalogEntry, Text> {
    CATALOG.iter().find(|entry| entry.meta.name == name).ok_or_else(|| {
        text!(
            "rules.unknown_game",
            "There is no game called \"{game}\". Choose from: {choices}.",
            game = excerpt(name),
            choices = listed(CATALOG.iter().map(|entry| entry.meta.name)),
        )
    })
}

/// Every game, as the server publishes them.
pub(crate) fn games() -> Games {
    Games::builder().games(CATALOG.iter().map(CatalogEntry::info).collect()).build()
}

impl CatalogEntry {
    const fn of<G: Game>(bots: &'static [(Level, Bot)]) -> Self {
        Self {
            meta: G::META,
            new: |rules| Box::new(G::new(rules)),
            takes_set_positions: G::TAKES_SET_POSITIONS,
            draw_opening: |rules, seed| {
                G::draw_opening(rules, seed).iter().map(Move::new).collect()
            },
            bots,
            engine: None,
            discs: None,
        }
    }

    const fn with_engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    const fn with_discs(self, discs: RangeInclusive<u32>) -> Self {
        Self { discs: Some(discs), ..self }
    }

    /// The game before it is set up, under rules that [`GameMeta::complete_rules`] gave.
    pub fn position(&self, rules: &Rules) -> Box<dyn Position> {
        (self.new)(rules)
    }

    /// The moves that a room begins with under these rules, when it is given no start.
    pub fn draw_opening(&self, rules: &Rules, seed: &Seed) -> Vec<Move> {
        (self.draw_opening)(rules, seed)
    }

    /// The bot of that level.
    pub fn bot(&self, level: Level) -> Result<Bot, Text> {
        let found = self.bots.iter().find(|(own, _)| *own == level);
        found.map(|&(_, bot)| bot).ok_or_else(|| {
            text!(
                "bots.no_such_level",
                "{game} has no bot of that level here. Choose from: {choices}.",
                game = self.meta.name,
                choices = listed(self.levels()),
            )
        })
    }

    /// The engine's move, or in a game with no engine the strongest bot's.
    pub fn best_move(
        &self,
        observation: &Observation,
        context: &mut SearchContext,
    ) -> Option<Move> {
        let Some(engine) = &self.engine else { return self.bots.last()?.1(observation, context) };
        Some(
            (engine.analyse)(observation, Query::BEST_MOVE, context, &mut drop)?.into_best()?.first,
        )
    }

    /// The level for a bot when none is asked for: `normal` where there is one.
    pub fn default_level(&self) -> Level {
        self.levels().find(|&level| level == Level::Normal).unwrap_or(Level::Easy)
    }

    pub fn engine(&self) -> Result<&Engine, Text> {
        self.engine.as_ref().ok_or_else(|| {
            text!(
                "bots.no_analysis",
                "{game} has no engine that judges positions.",
                game = self.meta.name
            )
        })
    }

    /// A balanced opening for a match; `None` if the game has no engine, or its opening is illegal.
    pub fn opening(&self, rules: &Rules, context: &mut SearchContext) -> Option<Opening> {
        let moves = (self.engine.as_ref()?.opening)(rules, context);
        let mut position = self.position(rules);
        for mv in &moves {
            position.play(&position.validate(mv).ok()?).ok()?;
        }
        let key = bots::position_key(&position.view(None))?;
        Some(Opening::builder().moves(moves).key(key).build())
    }

    /// Weakest first.
    pub fn levels(&self) -> impl Iterator<Item = Level> {
        self.bots.iter().map(|&(level, _)| level)
    }

    fn info(&self) -> GameInfo {
        GameInfo::builder()
            .game(self.meta.name.to_owned())
            .seats(self.meta.seats)
            .board_game(self.meta.kind == GameKind::Board)
            .setup(self.takes_set_positions)
            .rules(self.meta.options.iter().map(RuleOption::info).collect())
            .levels(self.levels().collect())
            .default_level(self.default_level())
            .build()
    }
}

#[cfg(test)]
impl CatalogEntry {
    /// Every combination of the game's options that it accepts.
    pub fn every_rule_set(&self) -> Vec<Rules> {
        let mut sets = vec![Rules::new()];
        for option in self.info().rules {
            let with = |set: &Rules, choice| {
                set.clone().into_iter().chain([(option.name.clone(), choice)]).collect()
            };
            sets = sets
                .iter()
                .flat_map(|set| option.choices.iter().map(|choice| with(set, choice.clone())))
                .collect();
        }
        sets.into_iter().filter(|set| self.meta.complete_rules(set).is_ok()).collect()
    }
}
