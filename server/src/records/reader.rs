//! What each format's reader does: find the games in short steps, and then give one at a time.

use std::ops::Range;

use parlor_protocol::Text;

use super::parsed::ParsedRecord;

pub(super) trait Reader: Send {
    /// Looks a little further, by one game at most. `false` once the file has ended.
    fn scan(&mut self) -> bool;

    /// How many games it has found so far.
    fn games(&self) -> usize;

    /// One of those games.
    fn read(&self, index: usize) -> Result<ParsedRecord, Text>;
}

/// The reader of a format that holds one game, which has been read already.
pub(super) struct OneGame(pub Result<ParsedRecord, Text>);

impl Reader for OneGame {
    fn scan(&mut self) -> bool {
        false
    }

    fn games(&self) -> usize {
        1
    }

    fn read(&self, _: usize) -> Result<ParsedRecord, Text> {
        self.0.clone()
    }
}

/// The reader of any format in which each game is one stretch of the text.
pub(super) struct Sections<R> {
    text: String,
    found: Vec<Range<usize>>,
    /// Where the first game of a text lies. It is never empty.
    find: fn(&str) -> Option<Range<usize>>,
    read: R,
}

impl<R: Fn(&str) -> Result<ParsedRecord, Text>> Sections<R> {
    pub fn new(text: String, find: fn(&str) -> Option<Range<usize>>, read: R) -> Self {
        Self { text, found: Vec::new(), find, read }
    }
}

impl<R: Fn(&str) -> Result<ParsedRecord, Text> + Send> Reader for Sections<R> {
    fn scan(&mut self) -> bool {
        let from = self.found.last().map_or(0, |last| last.end);
        let Some(Range { start, end }) = (self.find)(&self.text[from..]) else { return false };
        self.found.push(from + start..from + end);
        true
    }

    fn games(&self) -> usize {
        self.found.len()
    }

    fn read(&self, index: usize) -> Result<ParsedRecord, Text> {
        (self.read)(&self.text[self.found[index].clone()])
    }
}

/// Where the first line that fits begins, at `from` or later; or else the end of the text.
pub(super) fn find_line(text: &str, from: usize, fits: impl Fn(&str) -> bool) -> usize {
    let before = text[from..].split_inclusive('\n').take_while(|line| !fits(line));
    from + before.map(str::len).sum::<usize>()
}

/// Whether a line begins with this XML tag, in either case, or has only other tags before it.
pub(super) fn has_xml_tag(text: &str, tag: &str) -> bool {
    let is_tag = |rest: &str| rest.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag));
    text.lines()
        .filter_map(|line| line.trim_start().strip_prefix('<'))
        .any(|line| line.split('<').any(is_tag))
}
