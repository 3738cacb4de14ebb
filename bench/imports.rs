//! The server's peak memory while it imports each of the worst files that its limits allow.

#[path = "../tests/server/archive/records/hostile_files.rs"]
mod hostile_files;

use std::{net::SocketAddr, time::Instant};

use anyhow::{Context, Result, ensure};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use self::hostile_files::{HostileFile, answer_in, hostile_files, peak_mib};
use crate::server::Server;

/// The defaults of `max-import-size` and `max-import-games`.
const FILE_BYTES: usize = 4 << 20;
const GAMES: usize = 10_000;

/// A peak cannot be reset, so each file has a server of its own.
pub async fn peak_memory() -> Result<()> {
    println!("{:<32}{:>9}{:>9}  answer", "4 MiB to import", "peak MiB", "seconds");
    for HostileFile { name, bytes, answer } in hostile_files(FILE_BYTES, GAMES) {
        let folder = tempfile::tempdir()?;
        let server = Server::start(&folder.path().join("parlor.db"), &[])?;
        let began = Instant::now();
        let response = post(server.address, &bytes).await?;
        let seconds = began.elapsed().as_secs_f64();
        let peak = peak_mib(server.process.id()).context("no VmHWM")?;
        let reply = response.split_once("\r\n\r\n").context("no reply")?.1.parse()?;
        let given = answer_in(&reply);
        println!("{name:<32}{peak:>9.1}{seconds:>9.2}  {given}");
        ensure!(given == answer, "the answer should be {answer}");
    }
    Ok(())
}

async fn post(server: SocketAddr, file: &[u8]) -> Result<String> {
    let mut stream = TcpStream::connect(server).await?;
    let head = format!(
        "POST /api/import HTTP/1.1\r\nHost: {server}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        file.len()
    );
    stream.write_all(head.as_bytes()).await?;
    stream.write_all(file).await?;
    let mut response = String::new();
    stream.read_to_string(&mut response).await?;
    Ok(response)
}
