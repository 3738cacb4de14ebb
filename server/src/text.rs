//! Sentences for people, written so that clients can translate them.

use parlor_protocol::{Error, ErrorCode};

/// A [`Text`](parlor_protocol::Text) from its key, its English wording and the parts that vary:
/// `text!("board.taken", "{point} is taken.", point = point)`.
macro_rules! text {
    ($key:literal, $wording:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        $(let $name = &$value;)*
        parlor_protocol::Text::new($key, format!($wording, $($name = $name),*))
            $(.with(stringify!($name), $name))*
    }};
}
pub(crate) use text;

/// The start of what a peer sent, safe to quote back in a sentence.
pub(crate) fn excerpt(sent: &str) -> String {
    const LONGEST: usize = 32;
    let mut visible = sent.trim().chars().filter(|&c| !parlor_protocol::is_invisible_control(c));
    let mut excerpt: String = visible.by_ref().take(LONGEST).collect();
    excerpt.extend(visible.next().map(|_| '…'));
    excerpt
}

/// The choices that a sentence offers, with commas between.
pub(crate) fn listed(choices: impl IntoIterator<Item = impl ToString>) -> String {
    choices.into_iter().map(|choice| choice.to_string()).collect::<Vec<_>>().join(", ")
}

/// For a fault that is the server's own, and that no request should be able to cause.
pub(crate) fn internal_fault() -> Error {
    ErrorCode::Unavailable
        .because(text!("server.fault", "Something went wrong on the server. Try again."))
}
