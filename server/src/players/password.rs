//! Passwords, hashed with argon2id on the workers.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use parlor_protocol::{Error, ErrorCode};
use unicode_normalization::UnicodeNormalization;

use crate::{
    text::{internal_error, text},
    workers::{Requester, Work, Workers},
};

const MIN_LENGTH: usize = 8;
const MAX_LENGTH: usize = 200;

pub(super) async fn hash(
    workers: &Workers,
    requester: Requester,
    typed: &str,
) -> Result<String, Error> {
    let password = normal(typed);
    if !(MIN_LENGTH..=MAX_LENGTH).contains(&password.chars().count()) {
        let text = text!(
            "account.password_length",
            "A password has {least} to {most} characters.",
            least = MIN_LENGTH,
            most = MAX_LENGTH
        );
        return Err(ErrorCode::BadPassword.because(text));
    }
    let work = workers.run(Work::HashPassword, requester, move || {
        Some(Argon2::default().hash_password(password.as_bytes()).ok()?.to_string())
    });
    work.await?.ok_or_else(internal_error)
}

pub(super) async fn matches(
    workers: &Workers,
    requester: Requester,
    typed: &str,
    hash: String,
) -> Result<bool, Error> {
    let password = normal(typed);
    let work = workers.run(Work::CheckPassword, requester, move || {
        let hash = PasswordHash::new(&hash).ok()?;
        Some(Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
    });
    work.await?.ok_or_else(internal_error)
}

/// One keyboard's `é` or `ａ` is another's `e` with an accent, or `a`.
fn normal(typed: &str) -> String {
    typed.nfkc().take(MAX_LENGTH + 1).collect()
}
