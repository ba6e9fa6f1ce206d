//! Functions with `#[context]` parameters. `tests/porting` compares more of them with C.

use std::fmt::Write;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::time::Duration;

use coro_core::CoroutineState::{Complete, Yielded};
use coro_core::Step::{Ended, Finished, Waiting};
use coro_core::protothread::{Protothread, StaticProtothread, UnpinProtothread, Yields};
use coro_core::{Resumable, async_fn, await_task, block_on, generator, step_with, time};
use coro_core::{wait_until, yield_now, yield_value};

#[derive(Default)]
struct Link {
    sent: Vec<u8>,
    has_reply: bool,
}

#[async_fn]
fn reply(#[context] link: &mut Link) -> bool {
    yield_now!();
    std::mem::take(&mut link.has_reply)
}

#[async_fn]
fn ping(tries: u8, #[context] link: &mut Link) -> bool {
    for attempt in 0..tries {
        link.sent.push(attempt);
        if await_task!(reply()) {
            return true;
        }
    }
    false
}

#[test]
fn each_step_and_its_child_see_the_context_of_that_step() {
    let mut machine = pin!(ping(3));
    let mut links = [false, false, true].map(|has_reply| Link { sent: Vec::new(), has_reply });
    let steps = links.each_mut().map(|link| step_with(machine.as_mut(), link));
    assert_eq!(steps, [Waiting, Waiting, Finished(true)]);
    assert_eq!(links.map(|link| link.sent), [vec![0], vec![1], vec![]]);
    assert_eq!(step_with(machine, &mut Link::default()), Ended);
}

#[test]
fn a_slice_may_be_freed_between_steps() {
    #[async_fn]
    fn longest_line(#[context] chunk: &[u8]) -> usize {
        let (mut longest, mut length) = (0, 0);
        while !chunk.is_empty() {
            for &byte in chunk {
                length = if byte == b'\n' { 0 } else { length + 1 };
                longest = longest.max(length);
            }
            yield_now!();
        }
        longest
    }

    let mut machine = pin!(longest_line());
    let steps = ["ab", "c\nd", ""].map(|text| step_with(machine.as_mut(), &*Vec::from(text)));
    assert_eq!(steps, [Waiting, Waiting, Finished(3)]);
}

#[test]
fn operands_are_read_in_the_step_that_evaluates_them() {
    #[async_fn]
    fn pause() -> u32 {
        yield_now!();
        0
    }

    #[async_fn]
    async fn digits(#[context] digit: u32) -> (u32, u32, u32) {
        (digit, pause().await, digit)
    }

    let mut machine = pin!(digits());
    assert_eq!([1, 2].map(|it| step_with(machine.as_mut(), it)), [Waiting, Finished((1, 0, 2))]);
}

#[test]
fn a_context_may_be_generic_unsized_or_borrow_in_turn() {
    struct Io<'a> {
        input: &'a str,
    }

    #[async_fn]
    fn copy<W: Write + ?Sized>(#[context] out: &mut W, #[context] io: &mut Io<'_>) {
        loop {
            out.write_str(std::mem::take(&mut io.input)).unwrap();
            yield_now!();
        }
    }

    let (mut machine, mut out) = (pin!(copy::<dyn Write>()), String::new());
    for number in 1..=3 {
        let text = number.to_string();
        let mut io = Io { input: &text };
        step_with(machine.as_mut(), (&mut out as &mut dyn Write, &mut io));
        assert_eq!(io.input, "");
    }
    assert_eq!(out, "123");
}

#[test]
fn a_method_keeps_its_receiver() {
    struct Sender(u8);

    impl Sender {
        #[async_fn]
        fn send(&mut self, #[context] link: &mut Link) {
            wait_until!(link.has_reply);
            self.0 += 1;
            link.sent.push(self.0);
        }
    }

    let (mut sender, mut link) = (Sender(6), Link::default());
    let mut machine = pin!(sender.send());
    assert_eq!(step_with(machine.as_mut(), &mut link), Waiting);
    link.has_reply = true;
    assert_eq!(step_with(machine, &mut link), Finished(()));
    assert_eq!(link.sent, [7]);
}

#[test]
fn a_task_can_lend_the_context_and_is_woken_by_what_the_machine_awaits() {
    #[async_fn]
    fn later(#[context] steps: &mut u32) -> u32 {
        await_task!(time::sleep(Duration::from_millis(1)));
        *steps
    }

    let (mut machine, mut steps) = (pin!(later()), 0);
    let counted = poll_fn(|cx| {
        steps += 1;
        machine.as_mut().poll_with(cx, &mut steps)
    });
    assert_eq!(block_on(counted), 2);
}

#[test]
fn a_panic_ends_the_machine_and_leaves_the_context_to_its_owner() {
    #[async_fn]
    fn fails(#[context] link: &mut Link) {
        link.sent.push(1);
        assert!(link.has_reply);
        yield_now!();
    }

    let (mut machine, mut link) = (pin!(fails()), Link::default());
    assert!(catch_unwind(AssertUnwindSafe(|| step_with(machine.as_mut(), &mut link))).is_err());
    assert_eq!(step_with(machine, &mut link), Ended);
    assert_eq!(link.sent, [1]);
}

#[test]
fn debug_shows_the_locals_and_not_the_context_and_a_clone_goes_its_own_way() {
    #[async_fn(clone, debug, unpin)]
    fn add(mut total: u32, #[context] more: u32) -> u32 {
        total += more;
        yield_now!();
        total + more
    }

    let mut machine = add(1);
    step_with(std::pin::Pin::new(&mut machine), 2);
    let text = format!("{machine:?}");
    assert!(text.contains("total: 3") && !text.contains("more"), "{text}");
    assert_eq!(machine.resume_point().state, "AfterYield");
    assert_eq!(step_with(pin!(machine.clone()), 10), Finished(13));
    assert_eq!(step_with(pin!(machine), 20), Finished(23));
}

#[test]
fn a_machine_by_value_passes_a_copy_on_to_its_child() {
    #[async_fn(unpin)]
    fn next(#[context] event: u8) -> u8 {
        yield_now!();
        event
    }

    #[async_fn(unpin)]
    fn sum(#[context] event: u8) -> u8 {
        event + await_task!(next())
    }

    let mut machine = pin!(sum());
    assert_eq!([1, 20].map(|it| step_with(machine.as_mut(), it)), [Waiting, Finished(21)]);
}

#[generator(yields = u8, resumes = usize, unpin)]
fn pick(#[resume] mut index: usize, #[context] bytes: &[u8]) -> usize {
    while index < bytes.len() {
        index = yield_value!(bytes[index]);
    }
    index
}

#[test]
fn a_generator_takes_an_input_and_a_context() {
    let mut machine = pin!(pick());
    assert_eq!(machine.as_mut().resume_with(1, &[4, 5][..]), Yielded(5));
    assert_eq!(machine.as_mut().resume_with(0, &[6][..]), Yielded(6));
    assert_eq!(machine.as_mut().resume_with(3, &[7][..]), Complete(3));
}

#[test]
fn each_holder_lends_a_context() {
    static SHARED: StaticProtothread<32, bool, fn(&mut Link)> = StaticProtothread::new();
    let mut pinned = pin!(Protothread::<32, bool, fn(&mut Link)>::new());
    SHARED.start(ping(1)).unwrap();
    pinned.as_mut().start(ping(1));
    let mut link = Link::default();
    for expected in [Waiting, Finished(false), Ended] {
        assert_eq!(SHARED.step_with(&mut link), Ok(expected));
        assert_eq!(pinned.as_mut().step_with(&mut link), expected);
    }
    assert_eq!(link.sent, [0, 0]);

    pinned.as_mut().start(async { true });
    assert_eq!(pinned.step_with(&mut link), Finished(true));
}

#[test]
fn holders_keep_generators_with_a_context_or_without() {
    #[generator(yields = u8)]
    fn count(limit: u8) {
        for number in 0..limit {
            yield_value!(number);
        }
    }

    static COUNTER: StaticProtothread<16, (), (), Yields<u8, ()>> = StaticProtothread::new();
    COUNTER.start(count(1)).unwrap();
    let states = [(); 3].map(|()| COUNTER.resume(()).unwrap());
    assert_eq!(states, [Some(Yielded(0)), Some(Complete(())), None]);

    let mut picker = UnpinProtothread::<16, usize, fn(&[u8]), Yields<u8, usize>>::new();
    picker.start(pick());
    assert_eq!(picker.resume_with(0, &[9][..]), Some(Yielded(9)));
    assert_eq!(picker.resume_with(1, &[9][..]), Some(Complete(1)));
    assert!(!picker.is_running());
}

#[test]
fn a_number_that_is_added_is_read_before_its_place_suspends() {
    #[async_fn]
    fn index() -> usize {
        yield_now!();
        0
    }

    #[async_fn]
    fn add(#[context] event: u32) -> u32 {
        let mut totals = [0];
        totals[await_task!(index())] += event;
        totals[0]
    }

    let mut machine = pin!(add());
    assert_eq!([1, 2].map(|event| step_with(machine.as_mut(), event)), [Waiting, Finished(1)]);
}
