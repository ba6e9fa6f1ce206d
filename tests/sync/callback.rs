use std::rc::Rc;
use std::thread;

use coro_core::block_on;
use coro_core::sync::{Callback, FromCallback, from_callback};

use crate::waiter::Waiter;

fn pair<T>() -> (Callback<T>, FromCallback<T>) {
    let mut kept = None;
    let future = from_callback(|callback| kept = Some(callback));
    (kept.expect("`start` runs at once"), future)
}

#[test]
fn a_call_before_the_first_poll_is_kept() {
    assert_eq!(block_on(from_callback(|callback| callback.call(1))), Ok(1));
}

#[test]
fn a_call_from_another_thread_wakes_the_latest_waker() {
    let (callback, future) = pair();
    let mut waiting = Waiter::pending(future);
    assert!(waiting.poll().is_pending());
    thread::scope(|scope| drop(scope.spawn(|| callback.call(2))));
    assert_eq!(waiting.finish(), Ok(2));
}

#[test]
fn only_the_first_call_counts() {
    let (success, future) = pair();
    let failure = success.clone();
    assert!(!failure.is_closed());
    success.call("first");
    assert!(failure.is_closed());
    failure.call("second");
    assert_eq!(block_on(future), Ok("first"));
}

#[test]
fn dropping_the_last_clone_uncalled_is_an_error() {
    let (callback, future) = pair::<u8>();
    let waiting = Waiter::pending(future);
    drop(callback.clone());
    assert!(!waiting.is_woken());
    drop(callback);
    assert!(waiting.finish().unwrap_err().to_string().contains("without being called"));
}

#[test]
fn a_dropped_future_keeps_no_value_whenever_it_comes() {
    let value = Rc::new(());
    let (early, future) = pair();
    early.call(Rc::clone(&value));
    drop(future);

    let (late, future) = pair();
    drop(Waiter::pending(future));
    assert!(late.is_closed());
    late.call(Rc::clone(&value));
    assert_eq!(Rc::strong_count(&value), 1);
}

#[test]
fn calls_and_drops_that_race_with_the_poll_are_never_lost() {
    let (requests, inbox) = std::sync::mpsc::channel::<Callback<usize>>();
    let worker = thread::spawn(move || {
        let to_answer = inbox.iter().enumerate().filter(|(n, _)| n % 3 > 0);
        to_answer.for_each(|(n, callback)| callback.call(n));
    });
    block_on(async move {
        for n in 0..1000 {
            let answer = from_callback(|callback| requests.send(callback).unwrap()).await;
            assert_eq!(answer.ok(), (n % 3 > 0).then_some(n));
        }
    });
    worker.join().unwrap();
}

#[test]
fn a_callback_api_becomes_a_future() {
    fn measure(text: &'static str, done: impl FnOnce(usize) + Send + 'static) {
        thread::spawn(move || done(text.len()));
    }

    let length = from_callback(|callback| measure("coro", move |length| callback.call(length)));
    assert_eq!(block_on(length), Ok(4));
}
