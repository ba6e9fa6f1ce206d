//! Wakers and destructors that come back in or panic, and futures that are forgotten.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::{Poll, RawWaker, RawWakerVTable, Waker};

use coro_core::block_on;
use coro_core::sync::mpsc::error::SendError;
use coro_core::sync::{Mutex, Notify, from_callback, mpsc, oneshot};

use crate::support::*;
use crate::waiter::Waiter;

#[derive(Clone, Copy, PartialEq)]
enum On {
    Clone,
    Wake,
    Drop,
}

struct Trap {
    on: On,
    action: Box<dyn FnOnce()>,
}

thread_local! {
    static TRAP: RefCell<Option<Trap>> = const { RefCell::new(None) };
    static WAKES: Cell<usize> = const { Cell::new(0) };
}

/// A waker that runs `action` at the first `on`, and counts every wake in `WAKES`.
fn trapped(on: On, action: impl FnOnce() + 'static) -> Waker {
    fn spring(event: On) {
        if let Some(trap) = TRAP.with_borrow_mut(|trap| trap.take_if(|trap| trap.on == event)) {
            (trap.action)();
        }
    }
    fn wake(_: *const ()) {
        WAKES.set(WAKES.get() + 1);
        spring(On::Wake);
    }
    fn clone(data: *const ()) -> RawWaker {
        spring(On::Clone);
        RawWaker::new(data, &VTABLE)
    }
    static VTABLE: RawWakerVTable = RawWakerVTable::new(clone, wake, wake, |_| spring(On::Drop));

    TRAP.set(Some(Trap { on, action: Box::new(action) }));
    // SAFETY: the functions use no data, only the calling thread's own thread-locals.
    unsafe { Waker::new(std::ptr::null(), &VTABLE) }
}

#[test]
fn room_made_while_a_waker_is_cloned_is_not_missed() {
    for was_queued in [false, true] {
        let (sender, receiver) = mpsc::channel(1);
        sender.try_send(0).unwrap();
        let mut send = sender.send(1);
        if was_queued {
            assert!(poll_with(&mut send, Waker::noop()).is_pending());
        }
        let receiver = Rc::new(RefCell::new(receiver));
        let shared = Rc::clone(&receiver);
        let waker = trapped(On::Clone, move || assert_eq!(shared.borrow_mut().try_recv(), Ok(0)));
        let before = WAKES.get();
        assert!(poll_with(&mut send, &waker).is_pending());
        assert_eq!(WAKES.get(), before + 1);
        assert_eq!(poll_with(&mut send, &waker), Poll::Ready(Ok(())));
    }
}

#[test]
fn a_message_sent_while_a_waker_is_cloned_is_not_missed() {
    let (sender, mut receiver) = mpsc::channel(1);
    let waker = trapped(On::Clone, move || sender.try_send(1).unwrap());
    assert!(poll_with(&mut receiver.recv(), &waker).is_pending());
    assert_eq!(WAKES.get(), 1);
}

#[test]
fn a_waker_that_is_replaced_or_cancelled_may_use_the_channel_as_it_drops() {
    for is_replaced in [false, true] {
        let (sender, receiver) = mpsc::channel(1);
        sender.try_send(0).unwrap();
        let waker = trapped(On::Drop, move || drop(receiver));
        let mut send = sender.send(1);
        assert!(poll_with(&mut send, &waker).is_pending());
        if is_replaced {
            assert!(Waiter::pending(&mut send).is_woken());
        } else {
            drop(send);
        }
        assert!(sender.is_closed());
    }
}

#[test]
fn a_waker_may_take_the_lock_that_it_is_woken_for() {
    let mutex = Rc::new(Mutex::new(0));
    let guard = mutex.try_lock().unwrap();
    let shared = Rc::clone(&mutex);
    let lock = Rc::new(RefCell::new(Box::pin(async move { *shared.lock().await = 1 })));
    let inner = Rc::clone(&lock);
    let waker = trapped(On::Wake, move || _ = poll_with(&mut *inner.borrow_mut(), Waker::noop()));
    assert!(poll_with(&mut *lock.borrow_mut(), &waker).is_pending());
    drop(guard);
    assert_eq!(*mutex.try_lock().unwrap(), 1);
}

#[test]
fn a_waker_that_panics_costs_no_message_and_no_other_wake() {
    let (sender, mut receiver) = mpsc::channel(1);
    sender.try_send(0).unwrap();
    let [mut first, mut second] = [1, 2].map(|n| sender.send(n));
    let waker = trapped(On::Wake, || panic!("on room"));
    assert!(poll_with(&mut first, &waker).is_pending());
    assert!(poll_with(&mut second, &waker).is_pending());
    let third = Waiter::pending(sender.send(3));
    assert_eq!(receiver.try_recv(), Ok(0));

    trapped(On::Wake, || panic!("on close"));
    receiver.close();
    assert_eq!(WAKES.get(), 2);
    assert_eq!(third.finish(), Err(SendError(3)));
}

#[test]
fn a_wakers_panic_goes_no_further_even_if_its_payload_panics_too() {
    struct Payload;
    impl Drop for Payload {
        fn drop(&mut self) {
            panic!("on drop");
        }
    }

    let (sender, mut receiver) = mpsc::channel(1);
    let waker = trapped(On::Wake, || std::panic::panic_any(Payload));
    assert!(poll_with(&mut receiver.recv(), &waker).is_pending());
    sender.try_send(1).unwrap();
    assert_eq!((WAKES.get(), receiver.try_recv()), (1, Ok(1)));
}

#[test]
fn a_message_may_use_its_channel_and_panic_as_it_drops() {
    let log = Log::default();
    let (sender, receiver) = mpsc::channel::<Box<dyn Any>>(2);
    let (inner, inner_log) = (sender.clone(), log.clone());
    let hostile = on_drop(move || {
        inner_log.push(inner.try_send(Box::new(())).unwrap_err());
        panic!("in a destructor");
    });
    sender.try_send(Box::new(hostile)).unwrap();
    sender.try_send(Box::new(log.on_drop("next dropped"))).unwrap();
    let waiting = Waiter::pending(sender.send(Box::new(())));

    assert_eq!(panic_message(|| drop(receiver)), "in a destructor");
    assert_eq!(log.take(), ["channel closed", "next dropped"]);
    assert!(waiting.finish().is_err());
}

#[test]
fn a_cancelled_send_whose_message_panics_still_passes_its_room_on() {
    let (sender, mut receiver) = mpsc::channel::<Box<dyn Any>>(1);
    sender.try_send(Box::new(())).unwrap();
    let first = Waiter::pending(sender.send(Box::new(on_drop(|| panic!("unsent")))));
    let second = Waiter::pending(sender.send(Box::new(())));
    receiver.try_recv().unwrap();
    assert_eq!(panic_message(|| drop(first)), "unsent");
    second.finish().unwrap();
}

#[test]
fn an_unwanted_value_may_use_its_callback_as_it_drops() {
    let log = Log::default();
    let future = from_callback::<Box<dyn Any>>(|callback| {
        for name in ["unread", "late"] {
            let (inner, log) = (callback.clone(), log.clone());
            let value = on_drop(move || log.push(format!("{name} {}", inner.is_closed())));
            callback.call(Box::new(value));
        }
    });
    drop(future);
    assert_eq!(log.take(), ["late true", "unread true"]);
}

#[test]
fn a_forgotten_wait_keeps_its_place_and_harms_nothing_else() {
    let mutex = Mutex::new(());
    let guard = mutex.try_lock().unwrap();
    let mut lock = Box::new(mutex.lock());
    assert!(poll_with(&mut lock, Waker::noop()).is_pending());
    // The box is freed, so the sanitizer would see any pointer into it.
    std::mem::forget(*lock);
    let behind = Waiter::pending(mutex.lock());
    drop(guard);
    assert!(!behind.is_woken() && mutex.try_lock().is_err());

    let (sender, receiver) = mpsc::channel(1);
    sender.try_send(0).unwrap();
    let mut send = Box::new(sender.send(1));
    assert!(poll_with(&mut send, Waker::noop()).is_pending());
    std::mem::forget(*send);
    drop(receiver);
    assert_eq!(block_on(sender.send(2)), Err(SendError(2)));
}

#[test]
fn a_waker_may_drop_the_oneshot_receiver_that_it_is_woken_for() {
    let log = Log::default();
    let (sender, receiver) = oneshot::channel();
    let receiver = Rc::new(RefCell::new(receiver));
    let shared = Rc::clone(&receiver);
    let waker = trapped(On::Wake, move || drop(shared));
    assert!(poll_with(&mut *receiver.borrow_mut(), &waker).is_pending());
    drop(receiver);
    assert!(sender.send(log.on_drop("value dropped")).is_ok());
    assert_eq!(log.take(), ["value dropped"]);
}

#[test]
fn a_wait_that_a_waker_begins_is_not_ended_by_the_same_notify_waiters() {
    let notify = Rc::new(Notify::new());
    let shared = Rc::clone(&notify);
    let late = Rc::new(RefCell::new(Waiter::new(async move { shared.notified().await })));
    let inner = Rc::clone(&late);
    let waker = trapped(On::Wake, move || assert!(inner.borrow_mut().poll().is_pending()));
    let mut early = notify.notified();
    assert!(poll_with(&mut early, &waker).is_pending());
    notify.notify_waiters();
    assert!(!late.borrow().is_woken());
    notify.notify_one();
    assert!(late.borrow().is_woken() && late.borrow_mut().poll().is_ready());
}
