//! `https` addresses: whom the client trusts, and what it says when it does not.

use std::{fs, net::SocketAddr, sync::Arc};

use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair, date_time_ymd};
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{ServerConfig, pki_types::CertificateDer},
};

use crate::harness::*;

/// A Parlor server behind TLS, and a player who has been given a certificate.
struct TlsFixture {
    _server: TestServer,
    home: Home,
    addr: SocketAddr,
}

impl TlsFixture {
    async fn serving(certificate: &CertificateDer<'static>, key: KeyPair, given: &str) -> Self {
        #[allow(deprecated, reason = "ring is the only provider that is built")]
        let config = ServerConfig::builder().with_no_client_auth();
        let config = config.with_single_cert(vec![certificate.clone()], key.into()).unwrap();
        let acceptor = TlsAcceptor::from(Arc::new(config));
        let (server, listener) =
            (TestServer::start().await, TcpListener::bind("127.0.0.1:0").await.unwrap());
        let (behind, addr) = (server.addr, listener.local_addr().unwrap());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                if let Ok(mut secure) = acceptor.accept(stream).await {
                    let mut plain = TcpStream::connect(behind).await.unwrap();
                    let _ = copy_bidirectional(&mut secure, &mut plain).await;
                }
            }
        });
        let mut home = Home::at(addr);
        home.server = format!("https://{addr}");
        fs::write(home.file("ca.pem"), given).unwrap();
        Self { _server: server, home, addr }
    }

    async fn self_signed(params: CertificateParams) -> Self {
        let key = KeyPair::generate().unwrap();
        let certificate = params.self_signed(&key).unwrap();
        // As Notepad saves it.
        let given = format!("\u{FEFF}{}", certificate.pem().replace('\n', "\r\n"));
        Self::serving(certificate.der(), key, &given).await
    }

    async fn trusting(&self, args: &str, input: &str) -> Exit {
        let file = self.home.file("ca.pem");
        self.home.run(&format!("{args} --ca-cert {}", file.display()), input).await
    }
}

fn for_names(names: &[&str]) -> CertificateParams {
    CertificateParams::new(names.iter().map(ToString::to_string).collect::<Vec<_>>()).unwrap()
}

/// Marked as an authority's, as `openssl req -x509` does.
fn as_openssl_makes(names: &[&str]) -> CertificateParams {
    let mut params = for_names(names);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, "127.0.0.1");
    params
}

#[tokio::test]
async fn a_self_signed_certificate_works_once_it_is_given() {
    for params in [for_names(&["127.0.0.1"]), as_openssl_makes(&["127.0.0.1"])] {
        let fixture = TlsFixture::self_signed(params).await;
        assert_in_order(&fixture.home.run("list", "").await.failure(), &["nobody", "--ca-cert"]);
        let shown = fixture.trusting("play gomoku", "h8\nresign\n").await.success();
        assert_in_order(&shown, &["h8", "resign"]);
    }
}

#[tokio::test]
async fn an_authority_is_trusted_by_flag_or_by_the_system() {
    let (authority, its_key) = (as_openssl_makes(&[]), KeyPair::generate().unwrap());
    let given = authority.self_signed(&its_key).unwrap().pem();
    let key = KeyPair::generate().unwrap();
    let signed = for_names(&["127.0.0.1"]).signed_by(&key, &Issuer::new(authority, its_key));
    let fixture = TlsFixture::serving(signed.unwrap().der(), key, &given).await;
    assert_in_order(&fixture.trusting("list", "").await.success(), &["Mars"]);

    let mut by_system = fixture.home.command("list");
    let output =
        with_timeout(by_system.env("SSL_CERT_FILE", fixture.home.file("ca.pem")).output()).await;
    assert!(output.unwrap().status.success());
}

#[tokio::test]
async fn another_certificate_of_the_same_name_is_not_trusted() {
    for make in [for_names, as_openssl_makes] {
        let given = make(&["127.0.0.1"]).self_signed(&KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let served = make(&["127.0.0.1"]).self_signed(&key).unwrap();
        let fixture = TlsFixture::serving(served.der(), key, &given.pem()).await;
        assert_in_order(&fixture.trusting("list", "").await.failure(), &["nobody", "--ca-cert"]);
    }
}

#[tokio::test]
async fn a_given_certificate_must_still_fit_the_name_and_the_date() {
    for make in [for_names, as_openssl_makes] {
        let (mut old, mut early) = (make(&["127.0.0.1"]), make(&["127.0.0.1"]));
        old.not_after = date_time_ymd(2001, 1, 1);
        early.not_before = date_time_ymd(3001, 1, 1);
        for (params, parts) in [
            (make(&["club.example", "192.0.2.1"]), ["only for club.example, 192.0.2.1.", "name"]),
            (make(&[]), ["names no host", "subjectAltName"]),
            (old, ["expired", "renew"]),
            (early, ["not valid yet", "clock"]),
        ] {
            let fixture = TlsFixture::self_signed(params).await;
            assert_in_order(&fixture.trusting("list", "").await.failure(), &parts);
        }
    }
}

#[tokio::test]
async fn the_wrong_scheme_is_named_either_way() {
    let fixture = TlsFixture::self_signed(for_names(&["127.0.0.1"])).await;
    let line = Home::at(fixture.addr).run("list", "").await.failure();
    assert_in_order(&line, &["speaks only TLS", "https://"]);

    let server = TestServer::start().await;
    let line =
        fixture.home.run(&format!("list --server wss://{}", server.addr), "").await.failure();
    assert_in_order(&line, &["does not speak TLS", "http://"]);
}

#[tokio::test]
async fn a_file_that_is_no_certificate_is_refused() {
    let fixture = TlsFixture::self_signed(for_names(&["127.0.0.1"])).await;
    fs::write(fixture.home.file("ca.pem"), KeyPair::generate().unwrap().serialize_pem()).unwrap();
    assert_in_order(&fixture.trusting("list", "").await.failure(), &["ca.pem", "no certificate"]);
    fs::remove_file(fixture.home.file("ca.pem")).unwrap();
    assert_in_order(&fixture.trusting("list", "").await.failure(), &["ca.pem", "cannot read"]);
}
