//! The demos, run the way the README says.

use std::process::{Command, Stdio};

fn demo(name: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .args(["run", "--quiet", "--example", name])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit());
    command
}

#[track_caller]
fn assert_prints(name: &str, expected: &str) {
    let output = demo(name).output().expect("cargo should start");
    assert!(output.status.success(), "{name}: {}", output.status);
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
}

#[test]
fn the_native_spelling_runs() {
    assert_prints("native", include_str!("../examples/native.out"));
}

#[test]
fn countdown_tasks_take_turns() {
    assert_prints("countdown", include_str!("../examples/countdown.out"));
}

#[test]
fn retry_recovers_and_is_cancelled() {
    assert_prints("retry", include_str!("../examples/retry.out"));
}

#[test]
fn game_script_is_the_same_on_every_run() {
    assert_prints("game_script", include_str!("../examples/game_script.out"));
}

#[test]
fn read_upper_prints_what_the_c_program_does() {
    assert_prints("read_upper", include_str!("../examples/read_upper.out"));
}

#[test]
fn fetch_users_prints_what_the_c_program_does() {
    assert_prints("fetch_users", include_str!("../examples/fetch_users.out"));
}

#[test]
fn decompress_prints_what_the_c_program_does() {
    assert_prints("decompress", include_str!("../examples/decompress.out"));
}

#[test]
fn code_lock_prints_what_the_c_program_does() {
    assert_prints("code_lock", include_str!("../examples/code_lock.out"));
}

#[test]
fn lease_prints_what_the_c_program_does() {
    assert_prints("lease", include_str!("../examples/lease.out"));
}

#[test]
fn pipeline_holds_its_producer_back() {
    assert_prints("pipeline", include_str!("../examples/pipeline.out"));
}

#[cfg(target_os = "linux")]
#[test]
fn fetch_users_uses_next_to_no_cpu_while_it_waits() {
    use std::io::{BufRead, BufReader};

    /// User and system time, in hundredths of a second. It can be read until the child is reaped.
    fn cpu_ticks(process: u32) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
        let (name, fields) = stat.rsplit_once(')').unwrap();
        assert!(name.ends_with("(fetch_users"), "measuring {name}");
        let times = fields.split_whitespace().skip(11).take(2);
        times.map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    // `cargo run` becomes the demo, so count from the first line to leave cargo's own time out.
    let mut child = demo("fetch_users").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().expect("the demo should print").unwrap();
    let at_start = cpu_ticks(child.id());
    lines.for_each(|line| drop(line.unwrap()));
    let used = cpu_ticks(child.id()) - at_start;

    assert!(child.wait().unwrap().success());
    // It waits for 150 ticks, and a busy loop would use them all.
    assert!(used < 15, "{used} ticks of CPU");
}
