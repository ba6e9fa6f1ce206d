use std::future::poll_fn;
use std::path::Path;
use std::task::{Poll, Waker};

use coro_core::inspect::Recorder;
use coro_core::{Scheduler, async_fn, yield_now};
use serde_json::Value;

#[async_fn]
pub fn count_to(limit: u32) {
    let mut count = 0;
    while count < limit {
        count += 1;
        yield_now!();
    }
}

pub async fn own_waker() -> Waker {
    poll_fn(|cx| Poll::Ready(cx.waker().clone())).await
}

/// Gives each ready task one turn.
pub fn turn(scheduler: &Scheduler) {
    scheduler.block_on(count_to(1));
}

/// The events of a recording, whose header and every line must be whole.
#[track_caller]
pub fn parse(text: &str) -> Vec<Value> {
    assert!(text.ends_with('\n'), "{text}");
    let mut lines = text.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
    let header = lines.next().unwrap();
    assert_eq!((&header["format"], &header["version"]), (&"coro-recording".into(), &1.into()));
    lines.collect()
}

pub fn events(recorder: Recorder) -> Vec<Value> {
    parse(&recorder.stop().to_json_lines())
}

#[track_caller]
pub fn read(path: &Path) -> Vec<Value> {
    parse(&std::fs::read_to_string(path).unwrap())
}

/// Each event as, for example, `wake 1 [2,1] by 3`.
pub fn outline(events: &[Value]) -> Vec<String> {
    let line = |event: &Value| {
        let kind = event["event"].as_str().unwrap();
        let mut line = format!("{kind} {} {}", event["task"], event["ready"]);
        if let Some(by) = event.get("by") {
            line += &format!(" by {by}");
        }
        if let Some(status) = event.get("status") {
            line += &format!(" {}", event.get("cause").unwrap_or(status).as_str().unwrap());
        }
        line
    };
    events.iter().map(line).collect()
}
