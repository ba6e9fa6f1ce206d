//! `CORO_RECORD`, on programs that know nothing of it.

use std::future::pending;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, fs, thread};

use coro_core::{Scheduler, block_on, spawn};
use tempfile::tempdir;

use crate::support::*;

/// Runs `program`, below, in a process of its own.
fn command(program: &str, record: impl AsRef<Path>) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["environment::program", "--exact", "--ignored", "--nocapture"]);
    command.env("PROGRAM", program).env("CORO_RECORD", record.as_ref());
    command
}

fn errors(output: &Output) -> &str {
    str::from_utf8(&output.stderr).unwrap()
}

#[test]
#[ignore = "the other tests run it in a child process"]
fn program() {
    match env::var("PROGRAM").as_deref() {
        Ok("counts") => block_on(count_to(50)),
        Ok("exits") => block_on(async {
            spawn(count_to(1));
            std::process::exit(3)
        }),
        Ok("panics") => block_on(async { panic!("on purpose") }),
        Ok("hangs") => block_on(async {
            eprintln!("stuck");
            pending().await
        }),
        Ok("threads") => thread::scope(|scope| {
            let _idle = Scheduler::new();
            for _ in 0..3 {
                scope.spawn(|| Scheduler::new().block_on(count_to(50)));
            }
        }),
        _ => {}
    }
}

/// Of `count_to(50)`: a spawn, three for each yield, the last resume and a finish.
const EVENTS: usize = 153;

#[test]
fn the_file_is_whole_after_an_exit_or_a_panic() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    assert_eq!(command("exits", &path).output().unwrap().status.code(), Some(3));
    assert_eq!(outline(&read(&path)), ["spawn 1 []", "resume 1 []", "spawn 2 [2] by 1"]);
    assert!(!command("panics", &path).output().unwrap().status.success());
    assert_eq!(outline(&read(&path)), ["spawn 1 []", "resume 1 []", "finish 1 [] panicked"]);
}

#[test]
fn a_hung_program_keeps_its_file_from_others_and_leaves_it_whole_when_killed() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let mut hung = command("hangs", &path);
    let mut hung = hung.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(hung.stderr.take().unwrap()).lines().next();
    let other = command("counts", &path).output();
    hung.kill().unwrap();
    hung.wait().unwrap();

    assert_eq!(said.unwrap().unwrap(), "stuck");
    assert!(other.unwrap().status.success());
    assert_eq!(outline(&read(&path))[..2], ["spawn 1 []", "resume 1 []"]);
    assert_eq!(read(&folder.path().join("run.2.jsonl")).len(), EVENTS);
}

#[test]
fn each_busy_scheduler_gets_a_file() {
    let folder = tempdir().unwrap();
    assert!(command("threads", folder.path().join("run.jsonl")).output().unwrap().status.success());
    for name in ["run.jsonl", "run.2.jsonl", "run.3.jsonl"] {
        assert_eq!(read(&folder.path().join(name)).len(), EVENTS);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_dash_prints_traces_that_can_be_told_apart() {
    let output = command("threads", "-").output().unwrap();
    for margin in ["", "[2] ", "[3] "] {
        let resume = format!("{margin}resume  task 1");
        assert_eq!(errors(&output).lines().filter(|line| line.starts_with(&resume)).count(), 51);
    }
}

#[test]
fn the_program_runs_on_past_the_limit() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let output = command("counts", &path).env("CORO_RECORD_LIMIT", "2000").output().unwrap();
    assert!(output.status.success());
    assert!((1_500..=2_000).contains(&fs::metadata(&path).unwrap().len()));
    assert_eq!(read(&path).pop().unwrap(), serde_json::json!({"event": "limit"}));
}

#[test]
fn bad_settings_stop_the_program_and_name_the_cause() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("missing").join("run.jsonl");
    let output = command("counts", &path).output().unwrap();
    assert!(!output.status.success());
    let cause = format!("cannot write the recording to `{}`", path.display());
    assert!(errors(&output).contains(&cause), "{}", errors(&output));

    let output = command("counts", "-").env("CORO_RECORD_LIMIT", "lots").output().unwrap();
    assert!(!output.status.success());
    assert!(errors(&output).contains("must be a number of bytes, not \"lots\""));
}

#[test]
fn an_empty_value_records_nothing() {
    let output = command("counts", "").output().unwrap();
    assert!(output.status.success());
    assert_eq!(errors(&output), "");
}

#[test]
fn a_file_that_was_not_named_is_never_overwritten() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("run.2.jsonl"), "mine").unwrap();
    assert!(command("threads", folder.path().join("run.jsonl")).output().unwrap().status.success());
    assert_eq!(fs::read_to_string(folder.path().join("run.2.jsonl")).unwrap(), "mine");
    assert_eq!(read(&folder.path().join("run.4.jsonl")).len(), EVENTS);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_a_recording() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    fs::write(&path, "").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
    assert!(command("threads", &path).output().unwrap().status.success());
    let mode = |file: fs::DirEntry| file.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(Vec::from_iter(fs::read_dir(&folder).unwrap().flatten().map(mode)), [0o600; 3]);
}
