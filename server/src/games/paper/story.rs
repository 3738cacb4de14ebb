//! What the unlucky boxes hold: a story, a line a box, in the order that they are opened.

use parlor_protocol::Text;

use crate::text::text;

/// The story starts over after its last line.
pub(super) fn line(number: usize) -> Text {
    match number % 12 {
        0 => text!(
            "paper.story.1",
            "A note: \"The archive closes tonight. Everything must be boxed.\""
        ),
        1 => text!("paper.story.2", "A note: \"Who opened the window? There go the loose pages.\""),
        2 => text!(
            "paper.story.3",
            "A cold cup of tea, and a list with every line crossed out but one."
        ),
        3 => text!(
            "paper.story.4",
            "A note: \"The pages are from her last book. Nobody has read the ending.\""
        ),
        4 => text!("paper.story.5", "A pair of spectacles, mended twice with red thread."),
        5 => text!(
            "paper.story.6",
            "A note: \"She said that each room has a door, for those who stand still.\""
        ),
        6 => text!("paper.story.7", "A train ticket to the coast, never used."),
        7 => text!("paper.story.8", "Forty first pages, all alike but for one word."),
        8 => text!(
            "paper.story.9",
            "A note: \"I have counted the rooms. There are five, and then the garden.\""
        ),
        9 => text!("paper.story.10", "A photograph of this room, with somebody opening this box."),
        10 => text!("paper.story.11", "A note, in another hand: \"I opened the window.\""),
        _ => text!("paper.story.12", "A last page, blank but for the words \"Your turn.\""),
    }
}
