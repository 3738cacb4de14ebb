//! The server's own TLS.

use std::{fs, io::Read, net::TcpStream, path::Path, sync::Arc};

use serde_json::{Value, json};
use tokio_rustls::rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned, pki_types::CertificateDer,
};
use tokio_tungstenite::tungstenite::{self, WebSocket};

use crate::harness::{Server, command, failure, folder};

const FLAGS: [&str; 4] = ["--tls-cert", "cert.pem", "--tls-key", "key.pem"];

type Socket = WebSocket<StreamOwned<ClientConnection, TcpStream>>;

/// Writes a new certificate and its key.
fn issue(folder: &Path) -> CertificateDer<'static> {
    let issued = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    fs::write(folder.join("cert.pem"), issued.cert.pem()).unwrap();
    fs::write(folder.join("key.pem"), issued.signing_key.serialize_pem()).unwrap();
    issued.cert.into()
}

/// `None` if the server shows another certificate.
#[allow(deprecated, reason = "ring is the provider that the server has")]
fn connect(server: &Server, trusted: &CertificateDer<'static>) -> Option<Socket> {
    let mut roots = RootCertStore::empty();
    roots.add(trusted.clone()).unwrap();
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let tls = ClientConnection::new(Arc::new(config), "localhost".try_into().unwrap()).unwrap();
    let stream = StreamOwned::new(tls, server.dial());
    tungstenite::client("ws://localhost/ws", stream).ok().map(|(socket, _)| socket)
}

fn assert_welcomed(socket: &mut Socket) {
    socket.send(json!({"type": "hello", "protocol": 1}).to_string().into()).unwrap();
    let answer = std::iter::repeat_with(|| socket.read().unwrap()).find(|frame| frame.is_text());
    let answer: Value = answer.unwrap().to_text().unwrap().parse().unwrap();
    assert_eq!(answer["type"], "welcome");
}

#[test]
fn a_tls_port_serves_websockets_and_tells_plain_http_what_is_wrong() {
    let folder = folder();
    let certificate = issue(folder.path());
    let server = Server::start_in(folder, &FLAGS);
    assert_welcomed(&mut connect(&server, &certificate).unwrap());
    let (status, body) = server.get("/");
    assert!(status == 400 && body.contains("https://"), "{body}");
}

#[test]
fn a_handshake_that_is_never_finished_is_dropped() {
    let folder = folder();
    issue(folder.path());
    let server = Server::start_in(folder, &[&FLAGS[..], &["--request-timeout", "200ms"]].concat());
    let mut socket = server.dial();
    std::io::Write::write_all(&mut socket, &[22, 3, 1]).unwrap();
    assert_eq!(socket.read(&mut [0]).unwrap(), 0);
}

#[cfg(unix)]
#[test]
fn sighup_takes_a_new_certificate_but_not_a_broken_one_and_drops_nobody() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = folder();
    let old = issue(folder.path());
    let server = Server::start_in(folder, &FLAGS);
    let mut early = connect(&server, &old).unwrap();
    let hang_up = |logged| {
        kill_process(Pid::from_child(&server.process.0), Signal::HUP).unwrap();
        crate::harness::eventually(|| server.log().contains(logged).then_some(()));
    };
    fs::write(server.folder.path().join("key.pem"), "").unwrap();
    hang_up("the old certificate stays");
    assert!(connect(&server, &old).is_some());

    let new = issue(server.folder.path());
    hang_up("read the certificate again");
    assert!(connect(&server, &new).is_some() && connect(&server, &old).is_none());
    assert_welcomed(&mut early);
}

#[test]
fn a_wrong_certificate_or_key_is_named() {
    let folder = folder();
    issue(folder.path());
    fs::rename(folder.path().join("key.pem"), folder.path().join("other.pem")).unwrap();
    issue(folder.path());
    for (certificate, key, cause) in [
        ("cert.pem", "other.pem", "other.pem is not the key"),
        ("key.pem", "cert.pem", "key.pem holds no certificate"),
        ("cert.pem", "cert.pem", "cert.pem holds no unencrypted private key"),
        ("missing.pem", "key.pem", "cannot read missing.pem"),
    ] {
        let line = failure(command(folder.path(), &["--tls-cert", certificate, "--tls-key", key]));
        assert!(line.contains(cause), "{line}");
    }
    assert!(failure(command(folder.path(), &FLAGS[..2])).contains("--tls-key"));
}
