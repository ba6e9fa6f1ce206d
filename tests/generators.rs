//! Generators and streams as their callers see them, and what `debug` prints.

use std::cell::RefCell;
use std::iter::FusedIterator;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use coro_core::CoroutineState::{Complete, Yielded};
use coro_core::stream::{FusedStream, Stream, StreamExt};
use coro_core::time::{self, Duration, Instant};
use coro_core::{
    Coroutine, Resumable, async_fn, await_task, block_on, generator, yield_now, yield_value,
};

#[generator(yields = u64, clone, debug)]
fn powers() {
    let mut power = 1;
    loop {
        yield_value!(power);
        power *= 2;
    }
}

#[generator(yields = usize)]
fn word_lengths(text: String) {
    for word in text.split(' ') {
        yield_value!(word.len());
    }
}

#[generator(yields = &str, unpin)]
fn words(text: &str) {
    for word in text.split(' ') {
        yield_value!(word);
    }
}

#[generator(resumes = u8)]
fn number(radix: u32, #[resume] mut byte: u8) -> u32 {
    let mut value = 0;
    while byte != b';' {
        value = value * radix + u32::from(byte - b'0');
        byte = yield_value!();
    }
    value
}

#[async_fn(yields = u32)]
fn ticks(count: u32, period: Duration) {
    for tick in 0..count {
        await_task!(time::sleep(period));
        yield_value!(tick);
    }
}

#[async_fn(debug)]
fn countdown(mut left: u32) {
    while left > 0 {
        yield_now!();
        left -= 1;
    }
}

fn noop() -> Context<'static> {
    Context::from_waker(Waker::noop())
}

#[test]
fn iterating() {
    assert!(powers().take(4).eq([1, 2, 4, 8]));
    assert!(words("lent by the caller").eq(["lent", "by", "the", "caller"]));
    // This one borrows its own `text`, so it must not move.
    assert!(pin!(word_lengths("a bb ccc".into())).eq([1, 2, 3]));
}

#[test]
fn feeding() {
    let mut parser = number(10);
    assert_eq!(parser.resume(b'4'), Yielded(()));
    assert_eq!(parser.resume(b'2'), Yielded(()));
    assert_eq!(parser.resume(b';'), Complete(42));
}

#[test]
fn a_finished_iterator_keeps_giving_none() {
    fn check(mut items: impl FusedIterator) {
        assert_eq!(items.by_ref().count(), 2);
        assert!((0..3).all(|_| items.next().is_none()));
    }
    check(words("a b"));
    check(pin!(word_lengths("a b".into())));
    check(Box::pin(word_lengths("a b".into())));
}

#[test]
fn a_resume_after_the_end_is_a_panic() {
    let mut parser = pin!(number(10));
    assert_eq!(parser.as_mut().resume(b';'), Complete(0));
    assert!(parser.is_finished());
    assert!(catch_unwind(AssertUnwindSafe(|| parser.as_mut().resume(b'1'))).is_err());
}

#[test]
fn a_stream_waits_between_items_and_then_keeps_giving_none() {
    time::pause();
    let (start, mut stream) = (Instant::now(), pin!(ticks(2, Duration::from_secs(5))));
    for (tick, seconds) in [(Some(0), 5), (Some(1), 10), (None, 10), (None, 10)] {
        assert_eq!((block_on(stream.next()), start.elapsed().as_secs()), (tick, seconds));
    }
    assert!(stream.is_terminated());
}

#[test]
fn a_stream_tells_a_turn_from_an_item_and_may_be_unpin() {
    #[async_fn(yields = char, unpin)]
    fn slowly(letters: Vec<char>) {
        for letter in letters {
            yield_now!();
            yield_value!(letter);
        }
    }
    let mut stream = slowly(vec!['a']);
    let polls = [(); 3].map(|()| std::pin::Pin::new(&mut stream).poll_next(&mut noop()));
    assert_eq!(polls, [Poll::Pending, Poll::Ready(Some('a')), Poll::Ready(None)]);
}

#[test]
fn nothing_runs_before_the_first_resume_and_a_drop_ends_the_locals() {
    #[generator(yields = usize)]
    fn watch(log: Rc<RefCell<Vec<u8>>>) {
        let mut entries = log.borrow_mut();
        entries.push(1);
        yield_value!(entries.len());
        entries.push(2);
    }
    let log = Rc::new(RefCell::new(Vec::new()));
    let mut watcher = Box::pin(watch(Rc::clone(&log)));
    assert!(log.borrow().is_empty());
    assert_eq!(watcher.next(), Some(1));
    assert!(log.try_borrow().is_err());
    drop(watcher);
    assert_eq!(Rc::into_inner(log).unwrap().into_inner(), [1]);
}

#[test]
fn a_clone_goes_on_from_the_same_place() {
    let mut original = powers();
    original.nth(2);
    assert!(original.clone().take(2).eq([8, 16]));
    assert_eq!((original.resume_point().state, original.next()), ("AfterYield", Some(8)));
}

#[test]
fn methods_traits_and_generics() {
    trait Items<T> {
        #[generator(yields = &'a T, unpin)]
        fn items<'a>(&'a self)
        where
            T: 'a;
    }
    impl<T> Items<T> for [T] {
        #[generator(yields = &'a T, unpin)]
        fn items<'a>(&'a self)
        where
            T: 'a,
        {
            for item in self {
                yield_value!(item);
            }
        }
    }
    assert!([1, 2].items().eq(&[1, 2]));
}

#[test]
fn a_generator_is_send_if_its_locals_are() {
    #[generator(yields = Rc<u8>)]
    fn shared(bytes: Vec<u8>) {
        for byte in bytes.iter() {
            yield_value!(Rc::new(*byte));
        }
    }
    let generator = Box::pin(shared(vec![7]));
    assert_eq!(std::thread::spawn(|| generator.map(|byte| *byte).sum::<u8>()).join().unwrap(), 7);
}

#[test]
fn debug_prints_the_state_and_its_locals() {
    let mut machine = pin!(countdown(2));
    for state in ["Start { left: 2 }", "AfterYield { left: 2 }", "AfterYield { left: 1 }"] {
        assert_eq!(format!("{machine:?}"), state);
        _ = machine.as_mut().poll(&mut noop());
    }
    assert_eq!(format!("{machine:?}"), "Finished");
}

#[test]
fn debug_prints_a_child_and_leaves_out_what_it_cannot_read() {
    struct Opaque;

    #[async_fn(debug)]
    fn fill(buffer: &mut Vec<u8>) {
        yield_now!();
        buffer.push(1);
    }

    #[async_fn(debug)]
    fn parent(name: String, opaque: Opaque) -> (usize, Opaque) {
        await_task!(countdown(1));
        let mut buffer = Vec::new();
        await_task!(fill(&mut buffer));
        (name.len() + buffer.len(), opaque)
    }

    let mut machine = pin!(parent("a".into(), Opaque));
    for state in [
        r#"Start { name: "a", .. }"#,
        r#"AwaitingCountdown { name: "a", child: AfterYield { left: 1 }, .. }"#,
        r#"AwaitingFill { name: "a", child: AfterYield { buffer: [] }, .. }"#,
    ] {
        assert_eq!(format!("{machine:?}"), state);
        _ = machine.as_mut().poll(&mut noop());
    }
}

#[test]
fn a_generator_prints_its_locals_only_under_debug() {
    let (mut shown, mut plain) = (powers(), words("a"));
    _ = (shown.nth(2), plain.next());
    assert_eq!(format!("{shown:?}, {plain:?}"), "AfterYield { power: 4 }, AfterYield { .. }");
}

#[test]
fn copied_locals_of_unknown_types_need_no_pinning() {
    #[generator(yields = u32)]
    fn fibonacci() {
        let (mut a, mut b) = (0, 1);
        loop {
            yield_value!(a);
            (a, b) = (b, a + b);
        }
    }
    assert!(fibonacci().take(6).eq([0, 1, 1, 2, 3, 5]));
}

#[test]
fn a_reference_whose_address_may_be_kept_stays_in_place() {
    trait Address {
        // Named as a method of a map that would keep nothing.
        fn keys(&self) -> usize {
            std::ptr::from_ref(self).addr()
        }
    }
    impl Address for &str {}

    #[generator(yields = usize)]
    fn addresses(text: &str) {
        yield_value!(text.keys());
    }
    let mut generator = Box::pin(addresses("a"));
    let start = std::ptr::from_ref(&*generator).addr();
    assert!((start..start + size_of_val(&*generator)).contains(&generator.next().unwrap()));
}
