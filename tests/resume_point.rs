//! A machine tells where it rests, and under `#[async_fn(clone)]` it can be forked there.

use std::future::ready;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use coro_core::{Resumable, async_fn, await_task, block_on, yield_now};

fn poll<F: Future>(future: &mut Pin<Box<F>>) -> Poll<F::Output> {
    future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
}

#[async_fn(clone)]
fn pause() {
    yield_now!();
}

const FIRST_LINE: u32 = line!() + 2;
#[async_fn]
fn two_waits(text: String, fails: bool) -> usize {
    yield_now!();
    let borrowed = &text;
    await_task!(pause());
    assert!(!fails);
    borrowed.len()
}

#[test]
fn each_state_has_its_name_and_line() {
    let mut machine = Box::pin(two_waits(String::new(), false));
    for (state, offset) in [("Start", 0), ("AfterYield", 1), ("AwaitingPause", 3)] {
        let point = machine.resume_point();
        assert_eq!((point.function, point.state), ("two_waits", state));
        assert_eq!((point.file, point.line), (file!(), FIRST_LINE + offset));
        _ = poll(&mut machine);
    }
    assert_eq!(machine.resume_point().state, "Finished");
}

#[test]
fn a_panic_shows_in_the_state() {
    let mut machine = Box::pin(two_waits(String::new(), true));
    assert!(catch_unwind(AssertUnwindSafe(|| block_on(machine.as_mut()))).is_err());
    assert_eq!(machine.resume_point().state, "Panicked");
}

#[test]
fn a_resume_point_takes_no_room() {
    assert_eq!(size_of_val(&pause()), 1);
}

#[test]
fn a_frame_adds_a_tag_and_drop_flags_to_its_locals() {
    #[async_fn]
    fn holds() -> u8 {
        let bytes = [1; 4096];
        yield_now!();
        bytes[0]
    }
    assert_eq!(size_of_val(&holds()), 4096 + 2);
}

trait Source {
    #[async_fn]
    fn declared() -> u8;

    #[async_fn]
    fn method(&self) -> u8 {
        0
    }

    #[async_fn(future)]
    fn function() -> u8 {
        0
    }
}

#[deny(warnings)]
impl Source for () {
    #[async_fn]
    fn declared() -> u8 {
        1
    }

    async fn method(&self) -> u8 {
        2
    }

    async fn function() -> u8 {
        3
    }
}

#[test]
fn a_trait_can_be_implemented_either_way() {
    assert_eq!(
        [block_on(<()>::declared()), block_on(().method()), block_on(<()>::function())],
        [1, 2, 3]
    );
}

#[async_fn(clone)]
fn collect(owner: Rc<()>, limit: u32) -> Vec<u32> {
    let mut seen = Vec::new();
    let large = [1; 4096];
    for number in 0..limit {
        seen.push(number + large[0]);
        await_task!(pause());
    }
    drop(owner);
    seen
}

#[test]
fn a_fork_at_any_suspension_finishes_on_its_own() {
    let owner = Rc::new(());
    let mut machine = Box::pin(collect(Rc::clone(&owner), 3));
    for _ in 0..4 {
        let fork = machine.clone();
        assert_eq!(fork.resume_point(), machine.resume_point());
        assert_eq!(Rc::strong_count(&owner), 3);
        assert_eq!(block_on(fork), [1, 2, 3]);
        _ = poll(&mut machine);
    }
    assert_eq!(Rc::strong_count(&owner), 1);
    assert_eq!(machine.clone().resume_point().state, "Finished");
}

#[async_fn(clone)]
fn passes_copies(delay: Duration) -> Duration {
    let longer = Duration::from_secs(1);
    await_task!(ready(delay)) + await_task!(ready(longer)) + delay + longer
}

#[test]
fn a_copy_that_is_passed_on_is_no_borrow() {
    assert_eq!(block_on(passes_copies(Duration::from_secs(2)).clone()), Duration::from_secs(6));
}

macro_rules! double {
    ($value:expr) => {
        $value * 2
    };
}

#[async_fn(clone)]
fn with_a_macro<T: Clone>(left: &str, right: &str, value: T) -> (usize, T) {
    let length = double!(left.len());
    let more = await_task!(ready(right.len()));
    yield_now!();
    (length + more, value)
}

#[test]
fn generics_references_and_unknown_macros_can_be_cloned() {
    let mut machine = Box::pin(with_a_macro("ab", "c", 'x'));
    assert!(poll(&mut machine).is_pending());
    assert_eq!(block_on(machine.clone()), (5, 'x'));
    assert_eq!(block_on(machine), (5, 'x'));
}
