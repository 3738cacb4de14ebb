//! The keys that a client builds at run time, and the words that it may build them from.

use crate::sources::{Names, Sources};

pub struct Words {
    /// Each of these must have its sentence.
    pub required: Names,
    /// These may have one.
    pub optional: Names,
}

/// What may stand for a `*` in `pattern`, if the pattern is known.
pub fn words_for(pattern: &str, sources: &Sources) -> Option<Words> {
    let values = |name: &str| -> Names {
        let variants = sources.schema["$defs"][name]["oneOf"].as_array().into_iter().flatten();
        variants.filter_map(|variant| Some(variant["const"].as_str()?.to_owned())).collect()
    };
    let listed = |words: &str| -> Names { words.split(' ').map(str::to_owned).collect() };
    // Each game has a view, named after it.
    let games = || -> Names {
        let types = sources.schema["$defs"].as_object().into_iter().flat_map(|defs| defs.keys());
        let games = types.filter_map(|name| name.strip_suffix("View"));
        games.filter(|game| !game.is_empty()).map(str::to_lowercase).collect()
    };
    let options = || &sources.server_words() | &listed("true false");
    let renju_tasks =
        || listed("centre square anywhere choose choose_offerer choose_or_ten declare offer keep");
    let exactly = |required| Words { required, optional: Names::new() };
    Some(match pattern {
        "name.*" => Words {
            required: &games() | &values("Level"),
            optional: &options() | &listed("engine"),
        },
        "opening_name.*" => exactly(sources.opening_names()),
        "rules.*.*.*" => Words { required: Names::new(), optional: options() },
        "about.*" | "controls.*" | "rules.*" => exactly(games()),
        "code.*" => exactly(values("ErrorCode")),
        "ending.*" => exactly(values("Reason")),
        // An invitation is never among a state's offers.
        "offer.own.*" | "offer.theirs.*" => exactly(&values("OfferKind") - &listed("invitation")),
        "review.severity.*" => exactly(values("Severity")),
        "tournament.format.*" => exactly(values("TournamentFormat")),
        "tournament.tiebreak.*" => exactly(values("Tiebreak")),
        "tournament.tab.*" => exactly(listed("pairings standings crosstable log")),
        "table.renju.own.*" => exactly(renju_tasks()),
        // Only the player to move is told that `ten` is legal.
        "table.renju.theirs.*" => exactly(&renju_tasks() - &listed("choose_or_ten")),
        "paper.direction.*" => exactly(values("Direction")),
        "paper.action.*" => exactly(listed("move look strike stay")),
        "cards.suit.*" => exactly(listed("S H D C")),
        "table_name.*" => exactly(listed("Mercury Venus Mars Jupiter Saturn")),
        "cards.face.*" => exactly(listed("A J Q K")),
        // The server's own calls name these keys.
        "said.*" => exactly(Names::new()),
        _ => return None,
    })
}

impl Words {
    /// Whether these words in place of the pattern's stars can give `key`.
    pub fn can_build(&self, pattern: &str, key: &str) -> bool {
        let is_word = |part: &str| self.required.contains(part) || self.optional.contains(part);
        pattern.split('.').count() == key.split('.').count()
            && (pattern.split('.').zip(key.split('.')))
                .all(|(wanted, part)| if wanted == "*" { is_word(part) } else { wanted == part })
    }
}
