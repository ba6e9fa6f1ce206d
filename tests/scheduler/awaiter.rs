//! When an awaiter's three steps run.

use std::task::{Context, Poll, Waker};

use coro_core::{Awaiter, Wait, block_on, spawn};

use crate::support::*;

/// Is ready at its second poll, and panics in the step that `fails_in` names.
struct Scripted {
    log: Log,
    polls: u32,
    fails_in: Option<&'static str>,
}

impl Scripted {
    fn step(&self, name: &str) {
        self.log.push(name);
        assert_ne!(self.fails_in, Some(name));
    }
}

impl Awaiter for Scripted {
    type Output = u32;

    fn begin(&mut self) {
        self.step("begin");
    }

    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<u32> {
        self.step("poll");
        self.polls += 1;
        if self.polls == 2 {
            return Poll::Ready(self.polls);
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    }

    fn end(&mut self) {
        self.step("end");
    }
}

fn scripted(log: &Log, fails_in: Option<&'static str>) -> Wait<Scripted> {
    let log = log.clone();
    let polls = 0;
    Scripted { log, polls, fails_in }.wait()
}

#[test]
fn it_begins_polls_and_ends_before_giving_its_output() {
    let log = Log::default();
    let mut wait = scripted(&log, None);
    assert_eq!(block_on(&mut wait), 2);
    assert_eq!(log.take(), ["begin", "poll", "poll", "end"]);
    assert!(panic_message(|| block_on(wait)).contains("after it ended"));
    assert!(log.take().is_empty());
}

#[test]
fn never_polled_it_neither_begins_nor_ends() {
    let log = Log::default();
    drop(scripted(&log, None));
    assert!(log.take().is_empty());
}

#[test]
fn cancelled_it_ends() {
    let log = Log::default();
    let mut wait = scripted(&log, None);
    assert!(poll_with(&mut wait, Waker::noop()).is_pending());
    drop(wait);
    assert_eq!(log.take(), ["begin", "poll", "end"]);
}

#[test]
fn after_a_panic_it_ends_once_if_it_had_begun() {
    let cases: [(_, &[&str]); 3] = [
        ("begin", &["begin"]),
        ("poll", &["begin", "poll", "end"]),
        ("end", &["begin", "poll", "poll", "end"]),
    ];
    for (step, expected) in cases {
        let log = Log::default();
        let error = block_on(spawn(scripted(&log, Some(step)))).unwrap_err();
        assert!(error.is_panic());
        assert_eq!(log.take(), expected);
    }
}
