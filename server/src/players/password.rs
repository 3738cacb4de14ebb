//! Passwords, hashed with argon2id on the bots' threads, where that holds up no socket.

use std::time::Duration;

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use parlor_protocol::{Error, ErrorCode};
use unicode_normalization::UnicodeNormalization;

use crate::{
    bots::{Allowance, Pool},
    text::{internal_fault, text},
};

const LEAST: usize = 8;
const MOST: usize = 200;
/// Hashing takes what it takes, and looks at no deadline.
const NO_DEADLINE: Allowance = Allowance::of(Duration::ZERO);

pub(super) async fn hash(pool: &Pool, typed: &str) -> Result<String, Error> {
    let password = normal(typed);
    if !(LEAST..=MOST).contains(&password.chars().count()) {
        let text = text!(
            "account.password_length",
            "A password has {least} to {most} characters.",
            least = LEAST,
            most = MOST
        );
        return Err(ErrorCode::BadPassword.because(text));
    }
    let work = pool.think(NO_DEADLINE, move |_| {
        Some(Argon2::default().hash_password(password.as_bytes()).ok()?.to_string())
    });
    work.await.flatten().ok_or_else(internal_fault)
}

pub(super) async fn matches(pool: &Pool, typed: &str, hash: String) -> Result<bool, Error> {
    let password = normal(typed);
    let work = pool.think(NO_DEADLINE, move |_| {
        let hash = PasswordHash::new(&hash).ok()?;
        Some(Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
    });
    work.await.flatten().ok_or_else(internal_fault)
}

/// One keyboard's `é` or `ａ` is another's `e` with an accent, or `a`.
fn normal(typed: &str) -> String {
    typed.nfkc().take(MOST + 1).collect()
}
