//! Files that take a careless reader many times their size. The abuse benchmark uses them too.

/// In Windows-1252 this is the euro sign, which takes three bytes once it is decoded.
const EURO: &[u8] = b"\x80";
const PSQ: &str = "Piskvorky 15x15, 11:11, 0\n";
const JSON: &str = r#"{"game":"othello","moves":["f5"]"#;
const WTHOR: &str = "\x14\x1a\x0c\x19\x01\0\0\0\0\0\0\0\x08\0\0\0";

pub struct HostileFile {
    pub name: &'static str,
    pub bytes: Vec<u8>,
    /// `imported`, or the key of the refusal of its first game or of all of it.
    pub answer: &'static str,
}

/// Those of many games hold `max_games` of under 400 bytes, and the others have `size` bytes.
pub fn hostile_files(size: usize, max_games: usize) -> Vec<HostileFile> {
    let fill = |start: &str, unit: &[u8], end: &str| {
        let times = (size - start.len() - end.len()) / unit.len();
        [start.as_bytes(), &unit.repeat(times), end.as_bytes()].concat()
    };
    let json = |field: &str, unit: &[u8], end: &str| fill(&format!("{JSON},{field}"), unit, end);
    let games = |game: &[u8]| game.repeat(max_games);
    let unlike = (0..size / 8).flat_map(|number| format!("h{number:<6} ").into_bytes()).collect();
    let ligatures = [&b"\xFF\xFE"[..], &b"\xFA\xFD".repeat(size / 2 - 1)].concat();
    let wrong_type = [br#"{"moves":""#, &*EURO.repeat(200), br#""}"#].concat();
    let escaped = [&*EURO.repeat(1000), br"\n"].concat();
    let mut rif_players = b"<games><game><move>h8</move></game>".to_vec();
    for player in (0..).map(|id| format!(r#"<player id="{id}"/>"#)) {
        if rif_players.len() + player.len() > size {
            break;
        }
        rif_players.extend(player.bytes());
    }
    let game = r#"<game black="1" white="1"><move>h8</move></game>"#.repeat(max_games);
    let rif_huge_player = fill(r#"<player id="1" x=""#, b"y", &format!(r#""/><games>{game}"#));
    let renlib = [&b"\xFFRenLib\xFF"[..], &b"\x78\0".repeat(size / 2 - 4)].concat();
    let files = [
        ("text: one endless game", fill("", b"a1 ", ""), "record.which_game"),
        ("text: one endless word", fill("", b"f5", ""), "record.illegal"),
        ("text: no two moves alike", unlike, "record.illegal"),
        ("text: a game on each line", fill("", b"f5\n\n", ""), "record.too_many"),
        ("text: mentions in prose", fill("", b"a1b2 or ", "f5d6c3d3"), "imported"),
        ("text: open parentheses", fill("f5d6 ", b"(", ""), "imported"),
        ("text: triples when decoded", fill("f5d6\r\n(", EURO, ")"), "imported"),
        ("text: expands when normalized", ligatures, "record.no_games"),
        ("PGN: one endless game", fill("[A \"\"]\n", b"f5 ", ""), "record.illegal"),
        ("PGN: tags", fill("", b"[A \"\"]", "\nf5"), "imported"),
        ("PGN: a huge name", fill("[Black \"", EURO, "\"]\r\nf5"), "imported"),
        ("PGN: a huge word", fill("[A \"\"]\r\nf5 {} ", b"\xE9", " d6 c3"), "record.illegal"),
        ("PGN: signs", fill("[A \"\"]\r\nf5 {} ", EURO, " d6 c3"), "imported"),
        ("SGF: one endless game", fill("(;GM[2]B", b"[a]", ")"), "record.illegal"),
        ("SGF: passes", fill("(;GM[2]B[f5]W", b"[]", "[d6])"), "imported"),
        ("SGF: nested variations", fill("(;GM[2]B[f5]", b"(", ""), "record.damaged"),
        ("SGF: a huge name", fill("(;GM[2]B[f5]PB[\\]", EURO, "])"), "imported"),
        ("SGF: a huge move", fill("(;GM[2]B[\\]", EURO, "])"), "record.illegal"),
        ("SGF: many long games", games(long_game().as_bytes()), "imported"),
        ("GGF: a huge board", fill("(;GM[Othello]BO[8 \\ ", EURO, "];)"), "setup.too_long"),
        ("PSQ: one endless game", fill(PSQ, b"1,1\n", ""), "record.illegal"),
        ("PSQ: names", fill(&format!("{PSQ}8,8\n"), b"a\n", "-1"), "imported"),
        ("PSQ: a huge note", fill(&format!("{PSQ}8,8\n"), EURO, ""), "imported"),
        ("PSQ: one endless line", fill(&format!("{PSQ}8,8\n"), b"1,", "1"), "imported"),
        (
            "JSON: one endless game",
            fill(r#"{"game":"othello","moves":["#, br#""a","#, r#""a"]}"#),
            "record.illegal",
        ),
        ("JSON: rules", json(r#""rules":{"a":["#, br#"{"":0},"#, "0]}}"), "record.bad_json"),
        ("JSON: seats", json(r#""seats":["#, b"{},", "{}]}"), "record.damaged"),
        ("JSON: nonces", json(r#""deal":{"nonces":["#, br#""a","#, r#""a"]}}"#), "imported"),
        ("JSON: a huge name", json(r#""seats":[{"name":"\n"#, EURO, r#""}]}"#), "imported"),
        ("JSON: escapes", json(r#""seats":[{"name":""#, &escaped, r#""}]}"#), "imported"),
        ("JSON: a huge wrong value", json(r#""seats":""#, b"\x81", r#""}"#), "record.bad_json"),
        ("JSON: a long array", fill(r#"[{"a":0}"#, b",0", "]"), "record.too_many"),
        ("JSON: many skipped games", games(&wrong_type), "record.bad_json"),
        ("text: lines of numbers", fill("f5d6 ", b"1\n", ""), "imported"),
        ("text: ruled lines", fill("f5d6\n", b"--------\n", ""), "imported"),
        ("text: one endless link", fill("gomocalc.com/#/", b"h8", ""), "record.no_games"),
        ("JSON: times", json(r#""times_ms":["#, b"1,", "1]}"), "imported"),
        ("RIF: players", rif_players, "imported"),
        ("RIF: a huge player in each game", rif_huge_player, "imported"),
        ("RIF: one endless game", fill("<games><game><move>", b"h8 ", "</move>"), "record.illegal"),
        ("Yixin: one endless game", fill("15\n15\n65535\n", b"7 7\n", ""), "record.damaged"),
        ("RenLib: one endless game", renlib, "record.damaged"),
        ("WTHOR: too many games", fill(WTHOR, b"8", ""), "record.too_many"),
    ];
    files.map(|(name, bytes, answer)| HostileFile { name, bytes, answer }).into()
}

/// 210 stones with no five, in few bytes: blocks of four by two, and then two rows of four by one.
fn long_game() -> String {
    let bands = ["ab", "cd", "ef", "gh", "ij", "kl", "mm", "nn"];
    let mut blocks = [String::new(), String::new()];
    for (band, rows) in bands.into_iter().enumerate() {
        for (column, columns) in ["ad", "eh", "il", "mo"].into_iter().enumerate() {
            let ((top, bottom), (left, right)) = (rows.split_at(1), columns.split_at(1));
            blocks[(band + column) % 2] += &format!("[{left}{top}:{right}{bottom}]");
        }
    }
    format!("(;GM[4]AB{}AW{})", blocks[0], blocks[1])
}

/// What [`HostileFile::answer`] should be, from the server's reply.
pub fn answer_in(reply: &serde_json::Value) -> &str {
    match reply["games"][0].is_object() {
        true => "imported",
        false => reply["key"].as_str().or(reply["skipped"][0]["key"].as_str()).unwrap_or_default(),
    }
}

/// The most memory that a process has had resident, in MiB. It needs Linux.
pub fn peak_mib(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}
