//! A NATS server of a test's own, on loopback.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

pub struct Nats {
    port: u16,
    pub process: Option<Child>,
}

impl Nats {
    pub fn start(port: u16) -> Self {
        let mut nats = Self { port, process: None };
        nats.resume();
        nats
    }

    pub fn url(&self) -> String {
        format!("nats://parlor:open%40sesame@127.0.0.1:{}", self.port)
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }

    pub fn resume(&mut self) {
        let debians = Some("/usr/sbin/nats-server").filter(|path| Path::new(path).exists());
        let mut server = Command::new(debians.unwrap_or("nats-server"));
        server.args(["-a", "127.0.0.1", "-p", &self.port.to_string()]);
        server.args(["--user", "parlor", "--pass", "open@sesame"]).stderr(Stdio::piped());
        let process = self.process.insert(server.spawn().expect("install nats-server"));
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        assert!(log.any(|line| line.ends_with("Server is ready")), "nats-server did not start");
        std::thread::spawn(|| log.count());
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        self.kill();
    }
}
