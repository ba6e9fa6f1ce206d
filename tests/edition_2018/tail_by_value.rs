//! The temporaries of a tail outlive the locals, some of which a machine by value no longer has.

use std::cell::RefCell;

use coro_core::{async_fn, block_on, yield_now};

type Log = RefCell<Vec<&'static str>>;

struct Logged<'a>(&'static str, &'a Log);

impl Drop for Logged<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

#[async_fn(unpin)]
fn machine(log: &Log) -> usize {
    let _copied: u8 = 1;
    let (moved, _kept) = (Logged("moved", log), Logged("kept", log));
    drop(moved);
    let short_lived = Logged("short-lived", log);
    drop(short_lived);
    yield_now!();
    Logged("temporary", log).0.len()
}

async fn native(log: &Log) -> usize {
    let _copied: u8 = 1;
    let (moved, _kept) = (Logged("moved", log), Logged("kept", log));
    drop(moved);
    let short_lived = Logged("short-lived", log);
    drop(short_lived);
    Logged("temporary", log).0.len()
}

fn main() {
    let (ours, theirs) = (Log::default(), Log::default());
    assert_eq!(block_on(machine(&ours)), block_on(native(&theirs)));
    assert_eq!(ours, theirs);
}
