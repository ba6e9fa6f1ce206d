use std::fmt::Debug;
use std::rc::Rc;

use coro_core::sync::Mutex;
use coro_core::{async_fn, await_task, block_on, run, spawn};

use crate::support::*;
use crate::waiter::Waiter;

#[test]
fn a_task_that_locks_again_goes_to_the_back() {
    let order = Rc::new(Mutex::new(String::new()));
    for name in ['a', 'b', 'c'] {
        let order = Rc::clone(&order);
        spawn(async move {
            for _ in 0..2 {
                let mut order = order.lock().await;
                yield_now().await;
                order.push(name);
            }
        });
    }
    run();
    assert_eq!(Rc::into_inner(order).unwrap().into_inner(), "abcabc");
}

#[test]
fn a_cancelled_wait_passes_its_turn_on() {
    let mutex = Mutex::new(());
    let guard = mutex.try_lock().unwrap();
    let [first, second, third] = [(); 3].map(|()| Waiter::pending(mutex.lock()));
    drop(second);
    drop(guard);
    assert!(first.is_woken() && !third.is_woken());
    assert!(mutex.try_lock().is_err());
    drop(first);
    drop(third.finish());
    assert!(mutex.try_lock().is_ok());
}

#[test]
fn a_panic_does_not_poison() {
    let mutex = Rc::new(Mutex::new(0));
    let shared = Rc::clone(&mutex);
    let failing = spawn(async move {
        let mut value = shared.lock().await;
        *value = 1;
        settle().await;
        panic!("while locked");
    });
    block_on(async {
        yield_now().await;
        assert_eq!(*mutex.lock().await, 1);
        assert!(failing.await.unwrap_err().is_panic());
    });
}

#[test]
fn debug_shows_the_value_only_to_whoever_may_see_it() {
    let mutex: &Mutex<dyn Debug> = &Mutex::new("text");
    assert_eq!(format!("{mutex:?}"), r#"Mutex { data: "text" }"#);
    let guard = mutex.try_lock().unwrap();
    assert_eq!(format!("{mutex:?} {guard:?}"), r#"Mutex { data: <locked> } "text""#);
}

#[test]
fn the_owner_reaches_the_value_even_after_a_forgotten_guard() {
    let mut mutex = Mutex::new(1);
    std::mem::forget(mutex.try_lock());
    assert!(mutex.try_lock().is_err());
    *mutex.get_mut() += 1;
    assert_eq!(mutex.into_inner(), 2);
}

#[test]
fn a_call_through_a_guard_may_await_its_argument() {
    #[async_fn]
    fn append(list: &Mutex<Vec<u8>>) {
        await_task!(list.lock()).push(await_task!(std::future::ready(1)));
    }
    let list = Mutex::new(Vec::new());
    block_on(append(&list));
    assert_eq!(list.into_inner(), [1]);
}
