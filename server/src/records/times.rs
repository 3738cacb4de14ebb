//! Lengths of time as records write them.

/// More than any move takes, and little enough to add up safely.
const MOST_MS: f64 = 1e10;

/// Seconds, with only as many decimals as they need.
pub(super) fn seconds(ms: u64) -> String {
    let written = format!("{}.{:03}", ms / 1000, ms % 1000);
    written.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// As in `0:05:02.5`.
pub(super) fn hours_minutes_seconds(ms: u64) -> String {
    let zero = if ms % 60_000 < 10_000 { "0" } else { "" };
    format!("{}:{:02}:{zero}{}", ms / 3_600_000, ms / 60_000 % 60, seconds(ms % 60_000))
}

/// Milliseconds, from seconds with any minutes and hours before them.
pub(super) fn read(written: &str) -> Option<u64> {
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
    let ms = 1000.0 * written.split(':').try_fold(0.0, add)?;
    (0.0..MOST_MS).contains(&ms).then(|| ms.round() as u64)
}

/// The initial time and the increment, from a text that may have `sign` and the increment after it.
pub(super) fn read_clock(written: &str, sign: char) -> Option<(u64, u64)> {
    let mut parts = written.split(sign);
    Some((read(parts.next()?)?, parts.next().and_then(read).unwrap_or(0)))
}
