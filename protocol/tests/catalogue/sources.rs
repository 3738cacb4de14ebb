//! Finds where the clients and the server use a key. It walks folders, so files may move freely.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;
use serde_json::Value;

pub type Names = BTreeSet<String>;

pub struct Source {
    pub path: String,
    pub text: String,
}

pub struct Sources {
    pub terminal: Vec<Source>,
    pub browser: Vec<Source>,
    pub server: Vec<Source>,
    pub protocol: Vec<Source>,
    /// The protocol's JSON Schema, for the values of its enums.
    pub schema: Value,
}

/// One use of a key.
pub struct Call<'a> {
    pub path: &'a str,
    /// With a `*` for each part that is filled in at run time.
    pub key: String,
    /// The names of its arguments, unless they too are known only at run time.
    pub args: Option<Names>,
}

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    fs::read_dir(path).unwrap().flat_map(|entry| files_under(&entry.unwrap().path())).collect()
}

/// The sources in a folder, without their tests: a key that only a test uses is unused.
fn read(folder: &str, extension: &str) -> Vec<Source> {
    let source = |file: PathBuf| {
        let path = file.strip_prefix(workspace()).unwrap();
        let is_test = path.with_extension("").iter().any(|part| part == "tests");
        (path.extension()? == extension && !is_test).then(|| {
            let text = fs::read_to_string(&file).unwrap();
            let text = text.split("\nmod tests {").next().unwrap().to_owned();
            Source { path: path.display().to_string(), text }
        })
    };
    files_under(&workspace().join(folder)).into_iter().filter_map(source).collect()
}

impl Sources {
    pub fn of_workspace() -> Self {
        let schema = fs::read_to_string(workspace().join("docs/protocol.schema.json")).unwrap();
        Self {
            terminal: read("client-cli/src", "rs"),
            browser: read("server/web", "js"),
            server: read("server/src", "rs"),
            protocol: read("protocol/src", "rs"),
            schema: schema.parse().unwrap(),
        }
    }

    pub fn calls(&self) -> Vec<Call<'_>> {
        let terminal = r#"(?:t!|find|template)\([ \n]*(?:&format!\()?"([^"]+)""#;
        let browser = r#"(?:t|find)\([ \n]*["`]([^"`]+)["`]"#;
        let mut said = scan(&self.server, r#"text!\([ \n]*"([^"]+)""#, macro_args);
        said.extend(scan(&self.protocol, r#"Text::new\([ \n]*"([^"]+)""#, builder_args));
        said.iter_mut().for_each(|call| call.key.insert_str(0, "said."));
        let mut calls = scan(&self.terminal, terminal, macro_args);
        calls.extend(scan(&self.browser, browser, object_args));
        calls.extend(said);
        calls
    }

    /// The server's string literals that are one word, among which are its games and their options.
    pub fn server_words(&self) -> Names {
        let word = Regex::new(r#""([a-z0-9_]+)""#).unwrap();
        let found = self.server.iter().flat_map(|source| word.captures_iter(&source.text));
        found.map(|word| word[1].to_owned()).collect()
    }

    /// The first words of the server's tables of openings, whose rows go on with moves.
    pub fn opening_names(&self) -> Names {
        let row = Regex::new(r#"(?m)^    \("([a-z_]+)", "(f5|[hi]9", ")[a-j0-9]+"\),$"#).unwrap();
        let found = self.server.iter().flat_map(|source| row.captures_iter(&source.text));
        found.map(|row| row[1].to_owned()).collect()
    }
}

/// The calls that begin as `opening` does. `args` is given the text that follows the key.
fn scan<'a>(
    sources: &'a [Source],
    opening: &str,
    args: fn(&str) -> Option<Names>,
) -> Vec<Call<'a>> {
    // Neither a method nor the end of a longer name, unless it follows a spread.
    let opening = Regex::new(&format!(r"(?:^|[^A-Za-z0-9_.]|\.\.\.){opening}")).unwrap();
    let variable = Regex::new(r"\$?\{[^}]*\}").unwrap();
    let mut calls = Vec::new();
    for Source { path, text } in sources {
        for found in opening.captures_iter(text) {
            let line = text[..found.get(1).unwrap().start()].rsplit('\n').next().unwrap();
            if !line.trim_start().starts_with("//") && !line.contains(" // ") {
                let key = variable.replace_all(&found[1], "*").into_owned();
                calls.push(Call { path, key, args: args(&text[found.get(0).unwrap().end()..]) });
            }
        }
    }
    calls
}

/// `, name = value, …)`
fn macro_args(rest: &str) -> Option<Names> {
    let names = items(rest).into_iter().filter_map(|item| Some(item.split_once('=')?.0.trim()));
    Some(names.filter(|name| !name.starts_with('"')).map(str::to_owned).collect())
}

/// `, { name, other: value })`
fn object_args(rest: &str) -> Option<Names> {
    let Some(object) = items(rest).first().copied() else { return Some(Names::new()) };
    let fields = items(object.strip_prefix('{')?);
    Some(fields.iter().map(|field| field.split(':').next().unwrap().to_owned()).collect())
}

/// Each `.with("name", value)` before the next `Text` is made.
fn builder_args(rest: &str) -> Option<Names> {
    let withs = rest.split("Text::new(").next()?.split(".with(\"").skip(1);
    withs.map(|with| Some(with.split('"').next()?.to_owned())).collect()
}

/// The items of a list whose opening bracket came before `rest`.
fn items(rest: &str) -> Vec<&str> {
    // Brackets and commas, and the literals within which they do not count.
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)"(?:[^"\\]|\\.)*"|`[^`]*`|'\\?.'|[()\[\]{},]"#).unwrap()
    });
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for token in TOKEN.find_iter(rest) {
        match token.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth > 0 => depth -= 1,
            sign @ ("," | ")" | "]" | "}") if depth == 0 => {
                items.push(rest[start..token.start()].trim());
                start = token.end();
                if sign != "," {
                    break;
                }
            }
            _ => {}
        }
    }
    items.retain(|item| !item.is_empty());
    items
}
