//! Cuts what an engine writes into clean lines.

use std::io;

use parlor_protocol::is_invisible_control;
use tokio_util::{bytes::BytesMut, codec::Decoder};

/// No answer is longer. The rest of such a line is dropped.
const MAX_LINE_BYTES: usize = 300;

/// Lines that end in CR, LF or both, without colours, control bytes or outer spaces. None is empty.
#[derive(Default)]
pub(super) struct Lines {
    unfinished: Vec<u8>,
}

impl Decoder for Lines {
    type Item = String;
    type Error = io::Error;

    fn decode(&mut self, bytes: &mut BytesMut) -> io::Result<Option<String>> {
        while !bytes.is_empty() {
            let end = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            let part = bytes.split_to(end.map_or(bytes.len(), |end| end + 1));
            let space = MAX_LINE_BYTES - self.unfinished.len();
            self.unfinished.extend(part.iter().take(space));
            if let Some(line) = end.and_then(|_| self.finish()) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn decode_eof(&mut self, bytes: &mut BytesMut) -> io::Result<Option<String>> {
        Ok(self.decode(bytes)?.or_else(|| self.finish()))
    }
}

impl Lines {
    fn finish(&mut self) -> Option<String> {
        let bytes = std::mem::take(&mut self.unfinished);
        let text = String::from_utf8_lossy(&bytes).replace('\t', " ");
        // A terminal's control sequence runs from ESC [ to the first letter.
        let mut parts = text.split("\x1b[");
        let first = parts.next();
        let rest =
            parts.filter_map(|part| Some(part.split_once(|c: char| c.is_ascii_alphabetic())?.1));
        let is_noise = |c| is_invisible_control(c) || matches!(c, '\u{FEFF}' | '\u{FFFD}');
        let line = first.into_iter().chain(rest).collect::<String>().replace(is_noise, "");
        Some(line.trim().to_owned()).filter(|line| !line.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use futures::TryStreamExt;
    use tokio_util::codec::FramedRead;

    use super::*;

    #[tokio::test]
    async fn lines_come_out_clean_however_they_end() {
        let long = "x".repeat(100_000);
        let format_point = [
            b"\xef\xbb\xbf\x1b[2J\x1b[1;32m\0\x07OK\x1b[0m\r\n\r\n7,7\r\xff= F5\t\n",
            long.as_bytes(),
            b"\nend",
        ]
        .concat();
        let lines: Vec<_> =
            FramedRead::new(&*format_point, Lines::default()).try_collect().await.unwrap();
        assert_eq!(lines, ["OK", "7,7", "= F5", &long[..MAX_LINE_BYTES], "end"]);
    }
}
