//! A running `echo`, seen from outside.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::programs::{PATIENCE, Process, example, wait_until};

#[derive(Clone, Copy)]
pub struct Mode {
    pub driver: &'static str,
    pub threads: usize,
}

/// An `echo` that is starting, or refusing to.
pub struct Launch {
    process: Process,
    log: NamedTempFile,
}

impl Launch {
    /// Runs the shell command `prelude` first, in the same process.
    pub fn new(prelude: &str, arguments: &[&str]) -> Self {
        let log = NamedTempFile::new().unwrap();
        let child = Command::new("sh")
            .args(["-ec", &format!("{prelude}\nexec \"$@\""), "sh"])
            .arg(example("echo"))
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(log.reopen().unwrap())
            .spawn();
        Self { process: Process(child.unwrap()), log }
    }

    /// Empty if it ends without one.
    pub fn first_line(&mut self) -> String {
        let mut line = String::new();
        BufReader::new(self.process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        line
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        wait_until("echo exits", || self.process.0.try_wait().unwrap().is_some());
        self.process.0.wait().unwrap()
    }
}

pub struct Server {
    pub launch: Launch,
    pub address: SocketAddr,
}

impl Server {
    /// `None` where the kernel refuses io_uring.
    pub fn start(mode: Mode, prelude: &str, more: &[&str]) -> Option<Self> {
        let threads = mode.threads.to_string();
        let arguments = [&["--driver", mode.driver, "--threads", &threads], more].concat();
        let mut launch = Launch::new(prelude, &arguments);
        let line = launch.first_line();
        let log = launch.log();
        if line.is_empty() && log.contains("the kernel refused io_uring") {
            // Written directly, since the harness hides what a passing test prints.
            let test = thread::current().name().unwrap_or_default().to_owned();
            #[expect(clippy::explicit_write, reason = "the harness would hide `eprint!`")]
            write!(io::stderr(), "SKIPPED {test}: {log}").unwrap();
            return None;
        }
        let address = line.strip_prefix("listening on ").unwrap_or_else(|| panic!("{line}{log}"));
        Some(Self { launch, address: address.trim_end().parse().unwrap() })
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect_timeout(&self.address, PATIENCE).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// A connection that the server has accepted and answered.
    pub fn greet(&self) -> TcpStream {
        let stream = self.connect();
        assert_echoes(&stream, b"hello");
        stream
    }

    fn proc_path(&self, name: &str) -> String {
        format!("/proc/{}/{name}", self.launch.process.0.id())
    }

    pub fn descriptors(&self) -> usize {
        fs::read_dir(self.proc_path("fd")).unwrap().count()
    }

    pub fn threads(&self) -> usize {
        fs::read_dir(self.proc_path("task")).unwrap().count()
    }

    pub fn peak_memory_kib(&self) -> u64 {
        let status = fs::read_to_string(self.proc_path("status")).unwrap();
        let value = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        value.trim_end_matches("kB").trim().parse().unwrap()
    }

    /// The CPU time of all its threads during the next half second, in hundredths of a second.
    pub fn cpu_ticks_in_half_a_second(&self) -> u64 {
        let ticks = || -> u64 {
            let stat = fs::read_to_string(self.proc_path("stat")).unwrap();
            let user_and_system = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
            user_and_system.map(|field| field.parse::<u64>().unwrap()).sum()
        };
        let before = ticks();
        thread::sleep(Duration::from_millis(500));
        ticks() - before
    }

    /// Sends Ctrl-C's signal and expects a clean exit. Gives what the server logged.
    pub fn interrupt(mut self) -> String {
        let kill = format!("kill -INT {}", self.launch.process.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let status = self.launch.exit_status();
        assert!(status.success(), "{status}: {}", self.launch.log());
        self.launch.log()
    }

    pub fn stop(self) {
        assert_eq!(self.interrupt(), "");
    }
}

#[track_caller]
pub fn assert_receives(mut stream: &TcpStream, expected: &[u8]) {
    let mut received = vec![0; expected.len()];
    stream.read_exact(&mut received).unwrap();
    assert!(received == expected, "other bytes came back");
}

#[track_caller]
pub fn assert_echoes(mut stream: &TcpStream, message: &[u8]) {
    stream.write_all(message).unwrap();
    assert_receives(stream, message);
}

#[track_caller]
pub fn assert_ended(mut stream: &TcpStream) {
    assert_eq!(stream.read(&mut [0]).unwrap(), 0);
}
