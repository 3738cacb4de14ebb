//! Whom to trust, and why a secure connection could not be made.

use std::{
    io,
    sync::{Arc, LazyLock},
};

use tokio::net::TcpStream;
use tokio_rustls::{
    TlsConnector,
    client::TlsStream,
    rustls::{
        self, CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore,
        SignatureScheme,
        client::{
            danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
            verify_server_cert_signed_by_trust_anchor, verify_server_name,
        },
        crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms, ring},
        pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
        server::ParsedCertificate,
    },
};

use crate::Error;

/// Read on first use, so that a plain connection never pays for it.
static SYSTEM: LazyLock<Roots> =
    LazyLock::new(|| Roots::new(rustls_native_certs::load_native_certs().certs));

/// Certificates to trust in place of the system's: an authority's, or a server's self-signed one.
#[derive(Debug, Clone)]
pub struct Roots(Arc<Verifier>);

/// The text holds no certificate for [`Roots`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("no certificate in PEM form was found")]
#[non_exhaustive]
pub struct BadRoots;

/// Why client and server could not agree on a secure connection.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TlsFault {
    /// The address is `https` or `wss`, and the server answered in the clear.
    #[error("the server does not speak TLS")]
    NotSpoken,
    /// The address is plain, and the server speaks only TLS.
    #[error("the server requires TLS")]
    Required,
    /// Nobody who is trusted has signed the server's certificate.
    #[error("the certificate's issuer is unknown")]
    UnknownIssuer,
    /// The certificate is for these names only. One with no `subjectAltName` has none.
    #[error("the certificate is for other names: {0:?}")]
    WrongName(Vec<String>),
    /// By this machine's clock, the certificate has expired.
    #[error("the certificate has expired")]
    Expired,
    /// By this machine's clock, the certificate is not valid yet.
    #[error("the certificate is not valid yet")]
    NotYetValid,
    /// Anything else, in the TLS library's words.
    #[error("{0}")]
    Other(String),
}

impl Roots {
    /// Reads the certificates of a PEM file, and passes over whatever else it holds.
    ///
    /// # Errors
    ///
    /// If there is none, or one is damaged.
    pub fn from_pem(pem: &[u8]) -> Result<Self, BadRoots> {
        let pem = pem.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(pem);
        let certificates: Result<_, _> = CertificateDer::pem_slice_iter(pem).collect();
        let roots = Self::new(certificates.map_err(|_| BadRoots)?);
        if roots.0.anchors.is_empty() { Err(BadRoots) } else { Ok(roots) }
    }

    fn new(certificates: Vec<CertificateDer<'static>>) -> Self {
        let mut anchors = RootCertStore::empty();
        anchors.add_parsable_certificates(certificates.iter().cloned());
        let algorithms = provider().signature_verification_algorithms;
        Self(Arc::new(Verifier { anchors, certificates, algorithms }))
    }
}

/// Shakes hands with `host`, a name or an IP address.
pub(crate) async fn secure(
    stream: TcpStream,
    host: String,
    roots: Option<&Roots>,
) -> Result<TlsStream<TcpStream>, Error> {
    let name = ServerName::try_from(host).map_err(|error| TlsFault::Other(error.to_string()))?;
    let config = ClientConfig::builder_with_provider(provider().into())
        .with_safe_default_protocol_versions()
        .map_err(|error| fault(&error))?
        .dangerous()
        .with_custom_certificate_verifier(roots.unwrap_or_else(|| &SYSTEM).0.clone())
        .with_no_client_auth();
    TlsConnector::from(Arc::new(config)).connect(name, stream).await.map_err(connect_error)
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but needs only a C compiler")]
fn provider() -> CryptoProvider {
    ring::default_provider()
}

/// Checks as rustls does, except that a trusted certificate may also be the server's own.
/// `openssl req -x509` marks what it makes as an authority's, which rustls refuses from a server.
#[derive(Debug)]
struct Verifier {
    anchors: RootCertStore,
    certificates: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let (parsed, all) = (ParsedCertificate::try_from(presented)?, self.algorithms.all);
        match verify_server_cert_signed_by_trust_anchor(&parsed, &self.anchors, chain, now, all) {
            // The dates are checked before this fault is found.
            Err(error) if is_ca_used_as_server(&error) && self.certificates.contains(presented) => {
            }
            verdict => verdict?,
        }
        verify_server_name(&parsed, name)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn is_ca_used_as_server(error: &rustls::Error) -> bool {
    matches!(error, rustls::Error::InvalidCertificate(CertificateError::Other(other))
        if matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity)))
}

fn connect_error(error: io::Error) -> Error {
    match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(cause) => fault(cause).into(),
        None => Error::Unreachable(error),
    }
}

fn fault(error: &rustls::Error) -> TlsFault {
    use CertificateError::{
        BadSignature, ExpiredContext, NotValidForNameContext, NotValidYetContext, UnknownIssuer,
    };
    use rustls::Error::{InvalidCertificate, InvalidMessage};
    match error {
        InvalidMessage(rustls::InvalidMessage::InvalidContentType) => TlsFault::NotSpoken,
        // A certificate that was regenerated under the same name fails as a bad signature.
        InvalidCertificate(UnknownIssuer | BadSignature) => TlsFault::UnknownIssuer,
        _ if is_ca_used_as_server(error) => TlsFault::UnknownIssuer,
        InvalidCertificate(NotValidForNameContext { presented, .. }) => {
            TlsFault::WrongName(presented.iter().map(|name| bare(name).to_owned()).collect())
        }
        InvalidCertificate(ExpiredContext { .. }) => TlsFault::Expired,
        InvalidCertificate(NotValidYetContext { .. }) => TlsFault::NotYetValid,
        _ => TlsFault::Other(error.to_string()),
    }
}

/// `club.example` from `DnsName("club.example")`.
fn bare(name: &str) -> &str {
    name.split_once('(').map_or(name, |(_, inner)| inner.trim_matches(['"', ')']))
}
