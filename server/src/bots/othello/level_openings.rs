//! Finding the openings that `opening: random` draws from.

use std::collections::HashSet;

use super::{
    BUILT_IN, DISC, Depths, Node, OPENING_MOVES, Root, Search, TranspositionTable, bits, to_move,
};

const F5: u8 = 37;
/// Each depth, and the most that either side may lead by there. The last leaves a margin, so that a
/// search of another depth still finds the opening level within two discs.
const FILTERS: [(i32, i32); 4] = [(2, 6 * DISC), (6, 3 * DISC), (10, 2 * DISC), (15, DISC)];

/// Every level position after eight moves, once for all of its images, each as a line from f5.
pub(crate) fn level_openings() -> impl Iterator<Item = String> {
    let mut lines = vec![(Node::START.after(F5), to_move(F5).to_string())];
    for _ in 1..OPENING_MOVES {
        let mut seen = HashSet::new();
        let children = lines.iter().flat_map(|(node, line)| {
            let child = move |square| (node.after(square), format!("{line}{}", to_move(square)));
            bits::squares(node.moves()).map(child)
        });
        lines = children.filter(|&(node, _)| seen.insert(least_image(node))).collect();
    }
    let mut table = TranspositionTable::default();
    lines.into_iter().filter_map(move |(node, line)| is_level(node, &mut table).then_some(line))
}

fn is_level(node: Node, table: &mut TranspositionTable) -> bool {
    FILTERS.into_iter().all(|(depth, most)| {
        let Some(mut root) = Root::new(bits::squares(node.moves()), 1, || 0) else { return false };
        let depths = Depths { depth, solve_empties: 0 };
        Search::new(&BUILT_IN, table).run(node, &mut root, depths, &mut |_, _, _| true);
        root.best().score.abs() <= most
    })
}

/// The same for a position and the images of it that the usual start can lead to.
fn least_image(Node { own, other }: Node) -> [u64; 2] {
    let mirror = |discs| bits::squares(discs).map(|at| 1 << (at % 8 * 8 + at / 8)).sum::<u64>();
    let (plain, mirrored) = ([own, other], [own, other].map(mirror));
    let turned = |discs: [u64; 2]| discs.map(u64::reverse_bits);
    plain.min(mirrored).min(turned(plain)).min(turned(mirrored))
}
