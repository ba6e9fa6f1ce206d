//! Task-local values.

use std::pin::pin;
use std::sync::mpsc;
use std::thread;

use coro_core::{block_on, run, spawn, task_local};

use crate::support::*;

task_local! {
    static NUMBER: u32;
    static WORD: String
}

#[test]
fn tasks_that_take_turns_each_see_their_own_value_and_children_none() {
    let read = || async {
        let first = NUMBER.get();
        let child = spawn(async { NUMBER.try_get().ok() }).await.unwrap();
        (first, child, NUMBER.get())
    };
    let tasks = [1, 2].map(|number| spawn(NUMBER.scope(number, read())));
    assert_eq!(tasks.map(|task| block_on(task).unwrap()), [(1, None, 1), (2, None, 2)]);
}

#[test]
fn an_inner_scope_hides_only_its_own_key_and_only_for_its_length() {
    let read = || WORD.with(|word| format!("{word}{}", NUMBER.get()));
    let seen = block_on(WORD.scope(
        "w".into(),
        NUMBER.scope(1, async {
            let inner = NUMBER.scope(2, async {
                yield_now().await;
                read()
            });
            [inner.await, NUMBER.sync_scope(3, read), read()]
        }),
    ));
    assert_eq!(seen, ["w2", "w3", "w1"]);
}

#[test]
fn the_value_is_set_while_a_cancelled_future_is_dropped() {
    let log = Log::default();
    let tasks = [1, 2].map(|number| {
        let log = log.clone();
        spawn(NUMBER.scope(number, hold(on_drop(move || log.push(NUMBER.get())))))
    });
    tasks[0].abort();
    block_on(settle());
    tasks[1].abort();
    run();
    assert_eq!(log.take(), ["1", "2"]);
}

#[test]
fn the_value_is_set_when_an_ending_thread_drops_the_task() {
    let (sender, seen) = mpsc::channel();
    let worker = thread::spawn(move || {
        let report = on_drop(move || sender.send(WORD.get()).unwrap());
        spawn(WORD.scope("last".into(), hold(report)));
        block_on(yield_now());
    });
    worker.join().unwrap();
    assert_eq!(seen.try_recv().unwrap(), "last");
}

#[test]
fn a_panic_ends_the_scope() {
    assert!(block_on(spawn(NUMBER.scope(1, async { panic!("in poll") }))).is_err());
    assert!(panic_message(|| NUMBER.get()).contains("not set"));
}

#[test]
fn entering_a_scope_while_the_value_is_lent_panics_and_says_why() {
    NUMBER.sync_scope(1, || {
        let message = panic_message(|| NUMBER.with(|_| block_on(NUMBER.scope(2, async {}))));
        assert!(message.contains("inside `with`"), "{message}");
        assert_eq!(NUMBER.get(), 1);
    });
}

#[test]
fn a_scope_may_move_to_another_thread_and_give_its_value_back() {
    let scope = WORD.scope("sent".into(), async { WORD.with(String::len) });
    let worker = thread::spawn(|| {
        let mut scope = pin!(scope);
        (block_on(&mut scope), scope.take_value())
    });
    assert_eq!(worker.join().unwrap(), (4, Some("sent".into())));
}
