//! `Protothread` and `UnpinProtothread`.

use std::cell::{Cell, RefCell};
use std::future::{poll_fn, ready};
use std::marker::PhantomPinned;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::ptr;
use std::rc::Rc;
use std::task::Poll;

use coro_core::protothread::{Protothread, Step, UnpinProtothread};
use coro_core::{async_fn, yield_now};

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// A future that keeps `held` until it is dropped, even after it has finished.
fn holding<T>(held: impl Sized, mut poll: impl FnMut() -> Poll<T>) -> impl Future<Output = T> {
    poll_fn(move |_| {
        let _ = &held;
        poll()
    })
}

fn panics<T>(body: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(body)).is_err()
}

#[async_fn(unpin)]
fn count(total: &Cell<u32>, mut left: u32) -> u32 {
    while left > 0 {
        total.set(total.get() + 1);
        left -= 1;
        yield_now!();
    }
    total.get()
}

#[test]
fn an_empty_one_has_ended() {
    let mut thread = UnpinProtothread::<0>::default();
    thread.stop();
    assert!(!thread.is_running());
    assert_eq!(thread.step(), Step::Ended);
}

#[test]
fn a_field_is_stepped_moved_and_restarted() {
    struct Device<'a> {
        thread: UnpinProtothread<'a, 32, u32>,
    }
    let total = Cell::new(0);
    let mut device = Device { thread: UnpinProtothread::new() };
    device.thread.start(count(&total, 9));
    assert_eq!((device.thread.is_running(), total.get()), (true, 0));
    assert_eq!(device.thread.step(), Step::Waiting);

    device.thread.start(count(&total, 2));
    assert_eq!(device.thread.step(), Step::Waiting);
    let mut moved = Box::new(device);
    let steps = [(); 3].map(|()| moved.thread.step());
    assert_eq!(steps, [Step::Waiting, Step::Finished(3), Step::Ended]);
    assert!(!moved.thread.is_running());

    moved.thread.start(ready(8));
    assert_eq!(moved.thread.step(), Step::Finished(8));
}

#[test]
fn a_pinned_one_keeps_a_machine_that_borrows_its_own_locals() {
    #[async_fn]
    fn fill() -> [u8; 3] {
        let mut bytes = [0; 3];
        for (byte, value) in bytes.iter_mut().zip(1..) {
            yield_now!();
            *byte = value;
        }
        bytes
    }
    let mut thread = pin!(Protothread::<128, _>::new());
    thread.as_mut().start(fill());
    for _ in 0..3 {
        assert_eq!(thread.as_mut().step(), Step::Waiting);
        assert!(thread.is_running());
    }
    assert_eq!(thread.step(), Step::Finished([1, 2, 3]));
}

#[test]
fn a_future_is_dropped_once_by_a_restart_a_stop_its_end_or_the_holder() {
    let log = RefCell::new(String::new());
    let named = |name, poll| {
        let log = &log;
        holding(OnDrop(move || log.borrow_mut().push(name)), move || poll)
    };
    {
        let mut thread = pin!(Protothread::<64>::new());
        thread.as_mut().start(named('a', Poll::Pending));
        thread.as_mut().step();
        assert_eq!(*log.borrow(), "");
        thread.as_mut().start(named('b', Poll::Pending));
        assert_eq!(*log.borrow(), "a");
        thread.as_mut().stop();
        assert_eq!(*log.borrow(), "ab");
        thread.as_mut().start(named('c', Poll::Ready(())));
        thread.as_mut().step();
        assert_eq!(*log.borrow(), "abc");
        thread.as_mut().start(named('d', Poll::Pending));
    }
    assert_eq!(*log.borrow(), "abcd");
}

#[test]
fn a_future_is_aligned_and_is_dropped_where_it_was_polled() {
    struct Located<'a>(&'a RefCell<Vec<usize>>, [u128; 0], PhantomPinned);
    impl Located<'_> {
        fn note(&self) {
            self.0.borrow_mut().push(ptr::from_ref(&self.1).addr());
        }
    }
    impl Drop for Located<'_> {
        fn drop(&mut self) {
            self.note();
        }
    }

    let addresses = RefCell::new(Vec::new());
    let located = Located(&addresses, [], PhantomPinned);
    let mut thread = Box::pin(Protothread::<33>::new());
    thread.as_mut().start(poll_fn(move |_| {
        located.note();
        Poll::Pending
    }));
    thread.as_mut().step();
    drop(thread);
    let [polled, dropped] = addresses.take()[..] else { panic!("expected one poll and one drop") };
    assert_eq!((polled, polled % align_of::<u128>()), (dropped, 0));
}

#[test]
fn a_panic_in_a_step_drops_the_future_and_leaves_it_empty() {
    let held = Rc::new(());
    let mut thread = pin!(Protothread::<16>::new());
    thread.as_mut().start(holding(held.clone(), || panic!("in poll")));
    assert!(panics(|| thread.as_mut().step()));
    assert_eq!(Rc::strong_count(&held), 1);
    assert_eq!(thread.step(), Step::Ended);
}

#[test]
fn a_panic_in_a_destructor_leaves_it_empty_and_leaks_nothing() {
    let (drops, output) = (Cell::new(0), Rc::new(()));
    let faulty = || {
        let on_drop = OnDrop(|| {
            drops.set(drops.get() + 1);
            panic!("in drop");
        });
        holding(on_drop, || Poll::Ready(output.clone()))
    };
    let mut thread = pin!(Protothread::<32, _>::new());

    thread.as_mut().start(faulty());
    assert!(panics(|| thread.as_mut().stop()) && !thread.is_running());
    thread.as_mut().start(faulty());
    assert!(panics(|| thread.as_mut().start(ready(output.clone()))) && !thread.is_running());
    thread.as_mut().start(faulty());
    assert!(panics(|| thread.as_mut().step()) && !thread.is_running());
    assert_eq!((drops.get(), Rc::strong_count(&output)), (3, 1));
}

#[test]
fn its_lifetime_can_be_shortened() {
    let mut lasting = UnpinProtothread::<'static, 32, u32>::new();
    lasting.start(ready(1));
    let total = Cell::new(5);
    let mut thread = lasting;
    thread.start(count(&total, 0));
    assert_eq!(thread.step(), Step::Finished(5));
}
