//! A game that this client does not know: its view as text, and a button for each legal move.

use parlor_protocol::View;
use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::{Buttons, Canvas, GameUi, Gesture, Reaction, Scene, choices};
use crate::text::{printable, t};

pub(super) struct Unknown;

impl GameUi for Unknown {
    fn draw(&self, scene: Scene, canvas: &mut Canvas) {
        let (above, buttons) = split_area(scene);
        if let View::Unknown(view) = &scene.state.view {
            let text = t!("room.unknown_view", view = view);
            for (line, row) in
                textwrap::wrap(&text, usize::from(above.width)).iter().zip(above.rows())
            {
                canvas.write(row.x, row.y, line, scene.theme.dim());
            }
        }
        buttons.draw(canvas, scene.theme);
    }

    fn react(&self, scene: Scene, gesture: Gesture) -> Option<Reaction> {
        choices::react(scene, &scene.state.legal, gesture, |at| split_area(scene).1.under(at))
    }
}

fn split_area(scene: Scene) -> (Rect, Buttons) {
    let halves = Layout::vertical([Constraint::Fill(1); 2]).spacing(1);
    let [above, below] = scene.area.inner(Margin::new(1, 1)).layout(&halves);
    let labels = scene.state.legal.iter().map(|legal| printable::text(legal));
    (above, Buttons::arrange(labels.enumerate(), scene.cursor.choice, below))
}
