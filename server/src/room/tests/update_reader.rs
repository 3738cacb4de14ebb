//! A client that takes updates, for tests to compare with one that takes whole states.

use parlor_protocol::{Message, Move, State};

#[derive(Default)]
pub(crate) struct UpdateReader {
    pub state: Option<State>,
    pub updates: usize,
    last_legal: Vec<Move>,
}

impl UpdateReader {
    /// The state that the frame leads to, if it is a state or an update.
    pub fn read(&mut self, frame: &str) -> Option<&State> {
        let state = match serde_json::from_str(frame).unwrap() {
            Message::State(state) => {
                self.last_legal.clear();
                *state
            }
            Message::Update(update) => {
                self.updates += 1;
                let last = self.state.as_ref().expect("an update came before any state");
                update
                    .apply(last, &self.last_legal)
                    .unwrap_or_else(|| panic!("{frame} does not fit"))
            }
            _ => return None,
        };
        if !state.legal.is_empty() {
            self.last_legal.clone_from(&state.legal);
        }
        Some(self.state.insert(state))
    }
}
