//! Rebuilding the steps of Soosyrv-8 and Taraguchi-10 from a game's `swap` and `alt`.

use parlor_protocol::{Rules, View, games::gomoku::OpeningAction};

use crate::{
    games::{Game, Position, gomoku::Gomoku},
    records::{moves::Moves, parsed::ParsedRecord},
};

/// `swaps` has a sign for each choice, `R` where the colours changed, and `alternatives` the fifth
/// stones that were not kept. `None`, with nothing changed, unless they make a legal opening.
pub(super) fn add_steps(
    record: &mut ParsedRecord,
    rule: &str,
    swaps: &str,
    alternatives: &str,
) -> Option<()> {
    let rule = rule.to_lowercase().replace([' ', '-'], "");
    let rule = ["soosyrv8", "taraguchi10"].into_iter().find(|known| rule.contains(known))?;
    let rules = Rules::from([("variant".into(), "renju".into()), ("opening".into(), rule.into())]);
    let (kept, alternatives) = (record.moves.get(4)?, alternatives.to_lowercase());
    let is_another = |it: &&str| it.starts_with(char::is_alphabetic) && it != kept;
    let mut offers = Vec::from_iter(alternatives.split([',', ' ', ';']).filter(is_another));
    offers.push(kept);
    let (count, mut offers) = (offers.len(), offers.into_iter());

    let (mut game, mut moves): (Box<dyn Position>, _) =
        (Box::new(Gomoku::new(&rules)), Moves::default());
    let (mut stones, mut swaps) = (record.moves.iter(), swaps.chars());
    while let View::Gomoku(view) = game.view(None)
        && let Some(step) = view.step
    {
        let typed = match step.action {
            OpeningAction::Place | OpeningAction::Keep => stones.next()?.clone(),
            OpeningAction::Offer => offers.next()?.to_owned(),
            OpeningAction::Declare => count.to_string(),
            _ if count > 1 && game.validate("ten").is_ok() => "ten".to_owned(),
            _ => {
                let is_swap = match swaps.next()? {
                    'R' | 'r' => true,
                    '-' => false,
                    _ => return None,
                };
                let has_black = game.turn().index() == step.black;
                if has_black == is_swap { "white" } else { "black" }.to_owned()
            }
        };
        let mv = game.validate(&typed).ok()?;
        game.play(&mv).ok()?;
        moves.push(&mv);
    }
    moves.extend(stones);
    moves.is_truncated |= record.moves.is_truncated;
    (record.moves, record.rules) = (moves, rules);
    Some(())
}
