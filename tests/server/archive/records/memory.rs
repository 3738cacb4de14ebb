//! What an import may take of the server's memory.

use super::{
    hostile_files::{HostileFile, answer_in, hostile_files, peak_mib},
    *,
};
use crate::harness::TIMEOUT;

/// A quarter of the default limit, to be quick in a debug build.
const FILE_BYTES: usize = 1 << 20;
const GAMES: usize = 800;
/// At this rate the largest file takes an idle server from 11 MiB to under 64.
const MAX_GROWTH_MIB: f64 = 13.0;

fn check_files_of(formats: &[&str]) {
    let is_wanted = |file: &HostileFile| formats.iter().any(|it| file.name.starts_with(it));
    let files: Vec<_> = hostile_files(FILE_BYTES, GAMES).into_iter().filter(is_wanted).collect();
    assert!(!files.is_empty());
    for HostileFile { name, bytes, answer } in files {
        let server = Server::start(&[]);
        // So that the program's own pages are in memory already.
        server.import("", "f5d6");
        let peak = || peak_mib(server.process.0.id()).unwrap();
        let before = peak();
        let mut stream = server.begin_import("", bytes.len());
        stream.set_read_timeout(Some(4 * TIMEOUT)).unwrap();
        stream.write_all(&bytes).unwrap();
        assert_eq!(answer_in(&read_answer(stream).1), answer, "{name}");
        let growth = peak() - before;
        println!("{name}: {growth:.1} MiB");
        assert!(growth <= MAX_GROWTH_MIB, "{name} took {growth:.1} MiB");
    }
}

#[test]
fn plain_text_takes_bounded_memory() {
    check_files_of(&["text"]);
}

#[test]
fn sgf_and_ggf_take_bounded_memory() {
    check_files_of(&["SGF", "GGF"]);
}

#[test]
fn json_takes_bounded_memory() {
    check_files_of(&["JSON"]);
}

#[test]
fn the_other_formats_take_bounded_memory() {
    check_files_of(&["PGN", "PSQ", "WTHOR", "RIF", "Yixin", "RenLib"]);
}
