use std::cell::Cell;
use std::rc::Rc;

use coro_core::sync::{Semaphore, TryAcquireError};
use coro_core::{block_on, run, spawn};

use crate::support::*;
use crate::waiter::Waiter;

#[test]
fn owned_permits_limit_how_many_tasks_run() {
    let semaphore = Rc::new(Semaphore::new(3));
    let (running, most) = (Rc::new(Cell::new(0)), Rc::new(Cell::new(0)));
    for _ in 0..10 {
        let permit = block_on(Rc::clone(&semaphore).acquire_owned()).unwrap();
        let (running, most) = (Rc::clone(&running), Rc::clone(&most));
        spawn(async move {
            running.update(|count| count + 1);
            most.update(|most| most.max(running.get()));
            yield_now().await;
            running.update(|count| count - 1);
            drop(permit);
        });
    }
    run();
    assert_eq!((most.get(), semaphore.available_permits()), (3, 3));
    assert_eq!(Rc::strong_count(&semaphore), 1);
}

#[test]
fn a_wait_for_many_holds_up_those_behind_it_until_it_is_cancelled() {
    let semaphore = Rc::new(Semaphore::new(2));
    let many = Waiter::pending(Rc::clone(&semaphore).acquire_many_owned(3));
    let one = Waiter::pending(semaphore.acquire());
    assert_eq!(Rc::clone(&semaphore).try_acquire_owned().err(), Some(TryAcquireError::NoPermits));
    drop(many);
    assert_eq!(one.finish().unwrap().num_permits(), 1);
    assert_eq!(semaphore.try_acquire_many_owned(2).unwrap().num_permits(), 2);
}

#[test]
fn permits_cannot_overflow() {
    let semaphore = Semaphore::new(Semaphore::MAX_PERMITS);
    assert_eq!(panic_message(|| semaphore.add_permits(1)), "too many permits");
}
