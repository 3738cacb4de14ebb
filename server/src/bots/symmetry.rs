//! Recognising the same position under rotation and reflection.

use parlor_protocol::View;
use sha2::{Digest, Sha256};

/// A hash that a board shares with its rotations and reflections; `None` if there is no board.
pub(crate) fn position_key(view: &View) -> Option<String> {
    let rows = match view {
        View::Othello(view) => &view.board,
        View::Gomoku(view) => &view.board,
        _ => return None,
    };
    let mut image: Vec<Vec<u8>> = rows.iter().map(|row| row.clone().into_bytes()).collect();
    // Two mirrors at 45 degrees, used in turn, reach all eight images.
    let images = (0..8).map(|step| {
        if step % 2 == 0 {
            image.reverse();
        } else {
            image = (0..image.len()).map(|at| image.iter().map(|row| row[at]).collect()).collect();
        }
        image.concat()
    });
    Some(hex::encode(&Sha256::digest(images.min()?)[..8]))
}

#[cfg(test)]
mod tests {
    use parlor_protocol::Rules;

    use super::*;
    use crate::catalog;

    fn key(game: &str, moves: &str) -> Option<String> {
        let game = catalog::find(game).unwrap();
        let mut position = game.position(&game.meta.complete_rules(&Rules::new()).unwrap());
        for typed in moves.split_whitespace() {
            position.play(&position.validate(typed).unwrap()).unwrap();
        }
        position_key(&position.view(None))
    }

    #[test]
    fn images_and_transpositions_share_a_key() {
        for image in ["b1", "n1", "o2", "a14", "b15", "n15", "o14"] {
            assert_eq!(key("gomoku", image), key("gomoku", "a2"), "{image}");
        }
        assert_eq!(key("gomoku", "h8 i9 c3"), key("gomoku", "c3 i9 h8"));
        assert_ne!(key("gomoku", "h8 i9"), key("gomoku", "i9 h8"));
        assert_eq!(key("othello", "f5 d6"), key("othello", "e6 f4"));
        assert_ne!(key("othello", "f5 d6"), key("othello", "f5 f6"));
        assert_eq!(key("sevens", ""), None);
    }
}
