//! The set position that a game starts from, as it is typed or pasted. The server reads it.

use super::{Form, Opponents, Prompt};
use crate::{session::Feature, tui::Field};

#[derive(Default)]
pub(super) struct Position {
    /// With its line breaks, which the text field shows as spaces.
    text: String,
    /// The text outlasts a change of mind.
    pub is_chosen: bool,
}

impl Position {
    pub(super) fn on_one_line(&self) -> String {
        Field::with(&self.text).text().trim().to_owned()
    }

    /// Takes the field's text, and puts the line breaks back where it has not been edited.
    pub(super) fn accept(&mut self, typed: &str) {
        self.text = typed.replacen(&self.on_one_line(), self.text.trim(), 1);
        self.is_chosen = true;
    }
}

impl Form {
    pub(super) fn takes_position(&self) -> bool {
        self.info().setup
            && self.features.contains(&Feature::Setup)
            && self.opponents != Opponents::Quick
    }

    pub(super) fn setup(&self) -> Option<&str> {
        (self.position.is_chosen && self.takes_position()).then_some(&self.position.text)
    }

    pub(super) fn ask_for_position(&mut self) {
        let field = Field::with(&self.position.on_one_line());
        (self.prompt, self.field) = (Prompt::Position, Some(field));
    }

    /// Whether a paste now is a whole position, and not a part of what is being typed.
    pub(super) fn awaits_position(&self) -> bool {
        match &self.field {
            Some(field) => matches!(self.prompt, Prompt::Position) && field.text().is_empty(),
            None => self.takes_position(),
        }
    }

    pub(super) fn paste_position(&mut self, pasted: &str) {
        // Terminals paste a line break as a carriage return.
        let text = pasted.replace("\r\n", "\n").replace('\r', "\n");
        self.position = Position { is_chosen: !text.trim().is_empty(), text };
        self.ask_for_position();
    }
}
