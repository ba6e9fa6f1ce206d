//! Saving, streaming and the size limit.

use std::fs;
use std::io::ErrorKind;

use coro_core::{Scheduler, async_fn, await_task, spawn};
use tempfile::tempdir;

use crate::support::*;

#[async_fn]
fn family() {
    spawn(count_to(2));
    await_task!(spawn(count_to(3))).unwrap();
}

#[test]
fn a_streamed_file_equals_a_saved_one_and_keeps_to_any_limit() {
    let folder = tempdir().unwrap();
    let (streamed, saved) = (folder.path().join("streamed"), folder.path().join("saved"));
    let mut cut_short = 0;
    for limit in (500..6_000).step_by(23) {
        let scheduler = Scheduler::new();
        let recorder = scheduler.record_up_to(limit);
        scheduler.spawn(count_to(1));
        fs::write(&streamed, "stale ".repeat(2_000)).unwrap();
        recorder.stream_to(&streamed).unwrap();
        scheduler.block_on(family());
        let recording = recorder.stop();
        recording.save(&saved).unwrap();

        let text = fs::read_to_string(&streamed).unwrap();
        assert_eq!(text, fs::read_to_string(&saved).unwrap());
        assert!(text.len() as u64 <= limit);
        let limit_lines = parse(&text).iter().filter(|event| event["event"] == "limit").count();
        assert_eq!(limit_lines, usize::from(recording.reached_limit()));
        assert_eq!(text.ends_with("{\"event\":\"limit\"}\n"), recording.reached_limit());
        cut_short += limit_lines;
    }
    assert!((1..240).contains(&cut_short), "{cut_short}");
}

#[test]
fn a_file_in_use_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let (first, second) = (Scheduler::new(), Scheduler::new());
    let recorder = first.record();
    recorder.stream_to(&path).unwrap();
    first.block_on(async {});
    assert_eq!(second.record().stream_to(&path).unwrap_err().kind(), ErrorKind::ResourceBusy);
    drop(recorder);
    assert_eq!(read(&path).len(), 3);
}

#[test]
fn an_unwritable_path_is_named_and_nothing_is_lost() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("missing").join("run.jsonl");
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    let error = recorder.stream_to(&path).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(error.to_string().contains(path.to_str().unwrap()), "{error}");
    scheduler.block_on(async {});
    assert_eq!(events(recorder).len(), 3);
}
