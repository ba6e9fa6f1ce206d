//! Runs both builds of a case and compares what they print.
//!
//! Each runs in a process of its own, which is this test binary again. So a case prints with the
//! real `println!`, from any thread, and a crash fails one test instead of all.

use std::process::{self, Command};
use std::time::Duration;
use std::{env, thread};

use crate::support::run_and_cancel_everywhere;

/// Set in a child process, to the build that it should run.
const SIDE: &str = "CORO_CONFORMANCE_SIDE";
const NATIVE: &str = "native";
const LOWERED: &str = "lowered";

/// Sets a case's output apart from the test harness's.
const FENCE: &str = "\n~~~~\n";
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Case {
    pub test: &'static str,
    pub native: fn(),
    pub lowered: fn(),
}

impl Case {
    pub fn check(&self) {
        match env::var(SIDE).as_deref() {
            Ok(NATIVE) => run_here(self.native),
            // Inside a task, the feature `inspect` has every machine read its locals.
            Ok(LOWERED) => crate::block_on(async { run_here(self.lowered) }),
            _ => self.compare(),
        }
    }

    fn compare(&self) {
        let (native, lowered) = (self.output(NATIVE), self.output(LOWERED));
        assert!(!native.is_empty(), "the case prints nothing, so it compares nothing");
        let same = native.lines().zip(lowered.lines()).take_while(|(a, b)| a == b).count();
        assert!(
            native == lowered,
            "after these lines:\n{}\nnative prints {:?}\n#[async_fn] prints {:?}",
            native.lines().take(same).collect::<Vec<_>>().join("\n"),
            native.lines().nth(same).unwrap_or("(nothing)"),
            lowered.lines().nth(same).unwrap_or("(nothing)"),
        );
    }

    fn output(&self, side: &str) -> String {
        let child = Command::new(env::current_exe().unwrap())
            .args(["--exact", self.test, "--nocapture"])
            .env(SIDE, side)
            .output()
            .unwrap();
        let stdout = String::from_utf8_lossy(&child.stdout);
        let stderr = String::from_utf8_lossy(&child.stderr);
        assert!(child.status.success(), "the {side} build: {}\n{stdout}{stderr}", child.status);
        stdout.split(FENCE).nth(1).expect("the child ran no case").to_owned()
    }
}

fn run_here(case: fn()) {
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        eprintln!("still running after {PATIENCE:?}");
        process::exit(1);
    });
    print!("{FENCE}");
    run_and_cancel_everywhere(case);
    print!("{FENCE}");
}
