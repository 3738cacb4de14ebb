//! Small files in the forms that other programs write. They and their answers are model-made.

use encoding_rs::Encoding;

use super::*;

struct Sample {
    file: String,
    bytes: Vec<u8>,
    game: String,
    /// The moves, with `|` between games; or `setup`; or `refuse:` and a word of the refusal.
    expected: String,
    names: String,
    warns: bool,
}

fn samples() -> Vec<Sample> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/records/tests/samples");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let sample = |line: &str| {
        let cells = Vec::from_iter(line.split('\t').map(str::to_owned));
        let [file, game, expected, names, warns] = cells.try_into().unwrap();
        let bytes = fs::read(folder.join(&file)).unwrap();
        Sample { file, bytes, game, expected, names, warns: warns == "yes" }
    };
    table.lines().skip(1).map(sample).collect()
}

/// All that makes the games what they are, or `None` if any is refused.
fn games(bytes: &[u8]) -> Option<Vec<String>> {
    let describe = |it: Record| {
        let names = it.names.join(", ").to_lowercase();
        format!("{:?} {:?} {:?} {names} {:?}", it.rules, it.set_position, it.plies, it.outcome)
    };
    records(bytes, None).into_iter().map(|record| record.ok().map(describe)).collect()
}

#[test]
fn each_gives_its_games_or_its_refusal_whether_or_not_the_game_is_named() {
    let all = samples();
    assert_eq!(all.len(), 33);
    for Sample { file, bytes, game, expected, names, warns } in all {
        for asked in [None, Some(&*game)] {
            let read = records(&bytes, asked);
            if let Some(word) = expected.strip_prefix("refuse: ") {
                assert!(matches!(&read[..], [Err(why)] if why.message.contains(word)), "{file}");
                continue;
            }
            let read = Vec::from_iter(
                read.into_iter().map(|it| it.unwrap_or_else(|why| panic!("{file}: {why}"))),
            );
            let told = |it: &Record| {
                if it.set_position.is_some() { "setup".to_owned() } else { placed(it).join(" ") }
            };
            assert_eq!(Vec::from_iter(read.iter().map(told)).join(" | "), expected, "{file}");
            assert_eq!(read[0].game.meta.name, game, "{file}");
            assert!(names.is_empty() || read[0].names.join(", ") == names, "{file}");
            let is_a_guess = file.starts_with("sgf-") || file.contains("sjis");
            assert!(
                is_a_guess || warns != read[0].warnings.is_empty(),
                "{file}: {:?}",
                read[0].warnings
            );
        }
    }
}

#[test]
fn names_in_a_code_page_are_read_and_marked_as_a_guess() {
    let pgn = samples().into_iter().find(|it| it.file == "pgn-sjis.pgn").unwrap();
    let record = records(&pgn.bytes, None).remove(0).unwrap();
    assert_eq!(*record.names, ["山田太郎", "佐藤能"]);
    assert_eq!(record.warnings[0].args["encoding"], "Shift_JIS");
}

#[test]
fn however_a_text_is_saved_it_gives_the_same_games_or_a_refusal() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let mut refused = Vec::new();
    for Sample { file, bytes, .. } in samples() {
        let (text, expected) =
            (String::from_utf8(bytes.clone()).unwrap_or_default(), games(&bytes));
        if text.is_empty() || text.contains('\0') {
            continue;
        }
        let variants: [(&str, Vec<u8>); 12] = [
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("CR", text.replace('\n', "\r").into()),
            ("no last line end", text.trim_end().into()),
            ("mark", format!("\u{FEFF}{text}").into()),
            ("UTF-16", utf16(&format!("\u{FEFF}{text}"))),
            ("upper case", text.to_ascii_uppercase().into()),
            ("lower case", text.to_ascii_lowercase().into()),
            ("spaces", format!("  {}", text.replace('\n', " \t\n  ")).into()),
            ("wide spaces", text.replace(' ', "  ").into()),
            ("blank lines", format!("\n\n{}", text.replace('\n', "\n\n")).into()),
            ("title", format!("Club night, round 2 (A1 hall)\n{text}").into()),
            (
                "Shift-JIS title",
                Encoding::for_label(b"sjis")
                    .unwrap()
                    .encode(&format!("昨日の大会の棋譜です\n{text}"))
                    .0
                    .into(),
            ),
        ];
        for (how, bytes) in
            variants.into_iter().filter(|it| text.is_ascii() || !it.0.contains("JIS"))
        {
            match games(&bytes) {
                None if expected.is_some() => refused.push(format!("{file}, {how}")),
                read => assert_eq!(read, expected, "{file}, {how}"),
            }
        }
    }
    assert_eq!(refused, ["yixin.sav, title", "yixin.sav, Shift-JIS title"]);
}
