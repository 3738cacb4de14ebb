//! Dates as records write them, taken to be in UTC.

use std::time::{Duration, UNIX_EPOCH};

/// The end of the year 9999, past which no format can go.
const LAST_MS: u64 = 253_402_300_799_000;

/// The day as in `2024.03.09`, with that sign between its parts, and the time as in `20:13:30`.
pub(super) fn write(unix_ms: u64, between: &str) -> (String, String) {
    let time = UNIX_EPOCH + Duration::from_millis(unix_ms.min(LAST_MS));
    let written = humantime::format_rfc3339_seconds(time).to_string();
    let (day, time) = written.trim_end_matches('Z').split_once('T').unwrap_or_default();
    (day.replace('-', between), time.to_owned())
}

/// From a year, a month and a day, and any time after them; or from seconds since 1970.
pub(super) fn read(written: &str) -> Option<u64> {
    let numbers = written.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
    let numbers: Vec<u64> = numbers.take(6).map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let (year, month, day, [hour, minute, second]) = match numbers[..] {
        [seconds @ (100_000_000..)] => {
            return seconds.checked_mul(1000).filter(|&ms| ms <= LAST_MS);
        }
        [year, month, day, hour, minute, second] if written.contains(':') => {
            (year, month, day, [hour, minute, second])
        }
        // At noon it is that day almost everywhere.
        [year, month, day, ..] => (year, month, day, [12, 0, 0]),
        _ => return None,
    };
    let text = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
    let since = humantime::parse_rfc3339_weak(&text).ok()?.duration_since(UNIX_EPOCH).ok()?;
    since.as_millis().try_into().ok()
}
