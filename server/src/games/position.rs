//! Any game behind one object, with its moves as text.

use parlor_protocol::{Move, Outcome, Seed, Text, View};
use serde_json::Value;

use super::{Game, SeatId};

/// A type-erased [`Game`], so that a room can hold any. Methods of the same name mean the same.
pub(crate) trait Position: Send + Sync {
    fn boxed_clone(&self) -> Box<dyn Position>;
    fn generate_setup(&self, seed: &Seed, nonces: &[String]) -> serde_json::Result<Value>;
    fn set_up(&mut self, setup: &Value) -> serde_json::Result<()>;
    fn turn(&self) -> SeatId;
    fn outcome(&self) -> Option<Outcome>;
    fn is_placed(&self, seat: SeatId) -> bool;
    fn legal(&self) -> Vec<Move>;
    /// Appends the same moves as the items of a JSON array.
    fn write_legal_json(&self, json: &mut String);
    fn forced(&self) -> Option<Move>;
    /// Parses and checks a typed move, and returns its canonical form.
    fn validate(&self, typed: &str) -> Result<Move, Text>;
    /// Fails only if the move cannot be read.
    fn play(&mut self, mv: &Move) -> Result<(), Text>;
    fn view(&self, seat: Option<SeatId>) -> View;
    fn revealed_view(&self) -> View;
    fn work(&self) -> usize;
}

impl<G: Game> Position for G {
    fn boxed_clone(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn generate_setup(&self, seed: &Seed, nonces: &[String]) -> serde_json::Result<Value> {
        serde_json::to_value(G::generate_setup(self, seed, nonces))
    }

    fn set_up(&mut self, setup: &Value) -> serde_json::Result<()> {
        serde::Deserialize::deserialize(setup).map(|setup| G::set_up(self, setup))
    }

    fn turn(&self) -> SeatId {
        G::turn(self)
    }

    fn outcome(&self) -> Option<Outcome> {
        G::outcome(self)
    }

    fn is_placed(&self, seat: SeatId) -> bool {
        G::is_placed(self, seat)
    }

    fn legal(&self) -> Vec<Move> {
        G::legal(self).into_iter().map(Move::new).collect()
    }

    fn write_legal_json(&self, json: &mut String) {
        let legal = G::legal(self);
        let Some((&last, others)) = legal.split_last() else { return };
        json.push('"');
        for &mv in others {
            G::write_move(mv, json);
            json.push_str(r#"",""#);
        }
        G::write_move(last, json);
        json.push('"');
    }

    fn forced(&self) -> Option<Move> {
        G::forced(self).map(Move::new)
    }

    fn validate(&self, typed: &str) -> Result<Move, Text> {
        let mv = G::parse_move(typed)?;
        self.check(mv).map(|()| Move::new(mv))
    }

    fn play(&mut self, mv: &Move) -> Result<(), Text> {
        G::parse_move(mv).map(|mv| G::play(self, mv))
    }

    fn view(&self, seat: Option<SeatId>) -> View {
        G::view(self, seat)
    }

    fn revealed_view(&self) -> View {
        G::revealed_view(self)
    }

    fn work(&self) -> usize {
        G::work(self)
    }
}
