//! A real NATS server on a loopback port of its own, and judges that run in the background.
#![allow(dead_code)] // The tests and the benchmark each use a part of this.

use std::{
    fs::{self, File},
    process::{Child, Command, Stdio},
};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
use tempfile::TempDir;

use super::{Ran, eventually};

/// A process that is killed when dropped.
pub struct Background {
    child: Child,
    logs: TempDir,
}

impl Background {
    pub fn start(command: &mut Command) -> Self {
        let logs = TempDir::new().unwrap();
        let log = |name| File::create(logs.path().join(name)).unwrap();
        Self { child: command.stdin(Stdio::null()).stdout(log("out")).stderr(log("err")).spawn().unwrap(), logs }
    }

    /// What it has printed so far, and its exit status if it has one.
    pub fn so_far(&mut self) -> Ran {
        let code = self.child.try_wait().unwrap().and_then(|status| status.code());
        let log = |name| String::from_utf8_lossy(&fs::read(self.logs.path().join(name)).unwrap()).into_owned();
        Ran { code, stdout: log("out"), stderr: log("err") }
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub fn until_it_says(&mut self, words: &str) -> &mut Self {
        eventually(&format!("it says {words:?}"), || self.has_ended() || self.so_far().text().contains(words));
        self.so_far().says(words);
        self
    }

    pub fn finish(&mut self) -> Ran {
        eventually("it ends", || self.has_ended());
        self.so_far()
    }

    pub fn terminate(&mut self) -> &mut Self {
        assert!(!self.has_ended(), "{}", self.so_far().text());
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        self
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        self.child.wait().unwrap();
    }

    /// Waits for its end, and leaves it unreaped so that its times can be read.
    pub fn cpu_seconds_at_end(&self) -> f64 {
        waitid(WaitId::Pid(Pid::from_child(&self.child)), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
        self.cpu_seconds()
    }

    /// The CPU time of the process itself, so far.
    pub fn cpu_seconds(&self) -> f64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let ticks = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2);
        ticks.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / rustix::param::clock_ticks_per_second() as f64
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("--- a process in the background said:\n{}", self.so_far().text());
        }
    }
}

pub struct Server {
    pub process: Background,
    pub port: u16,
    store: TempDir,
    args: Vec<String>,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&["-js"])
    }

    pub fn with(args: &[&str]) -> Self {
        let (store, args) = (TempDir::new().unwrap(), args.iter().map(|&arg| arg.to_owned()).collect::<Vec<_>>());
        let mut process = Self::launch("-1", &store, &args);
        let log = process.so_far().stderr;
        let port = log.split_once("client connections on 127.0.0.1:").unwrap().1.lines().next().unwrap();
        Self { process, port: port.trim().parse().unwrap(), store, args }
    }

    fn launch(port: &str, store: &TempDir, args: &[String]) -> Background {
        let mut command = Command::new(Self::program());
        let mut process =
            Background::start(command.args(["-a", "127.0.0.1", "-p", port, "-sd"]).arg(store.path()).args(args));
        process.until_it_says("Server is ready");
        process
    }

    /// Debian puts it in `/usr/sbin`, which isn't on every user's `PATH`.
    pub fn program() -> &'static str {
        if which::which("nats-server").is_ok() { "nats-server" } else { "/usr/sbin/nats-server" }
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// Starts it again on the same port, once it has been killed.
    pub fn restart(&mut self) {
        self.process = Self::launch(&self.port.to_string(), &self.store, &self.args);
    }

    pub fn lose_data(&mut self) {
        self.store = TempDir::new().unwrap();
    }
}
