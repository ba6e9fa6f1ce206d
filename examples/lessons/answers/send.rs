use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Context, Waker};
use std::thread;

use coro_core::{async_fn, await_task, block_on, yield_now};

#[async_fn]
fn save(count: u32) {
    println!("  saving {count} on {}", thread::current().name().unwrap());
    yield_now!();
    println!("  saved {count} on {}", thread::current().name().unwrap());
}

#[async_fn]
fn count_visit(visits: &Mutex<u32>) {
    let count = {
        let mut guard = visits.lock().unwrap();
        *guard += 1;
        *guard
    };
    await_task!(save(count));
}

fn polled_once<F: Future>(future: F) -> Pin<Box<F>> {
    let mut future = Box::pin(future);
    assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    future
}

fn finish_on_worker(future: impl Future<Output = ()> + Send) {
    let worker = thread::Builder::new().name("worker".to_owned());
    thread::scope(|scope| {
        worker.spawn_scoped(scope, || block_on(future)).unwrap();
    });
}

fn main() {
    println!("save");
    finish_on_worker(polled_once(save(0)));

    println!("count_visit, dropped");
    let visits = Mutex::new(0);
    let future = polled_once(count_visit(&visits));
    println!("  locked while it waits: {}", visits.try_lock().is_err());
    drop(future);
    println!("  locked after the drop: {}", visits.try_lock().is_err());

    println!("count_visit, finished");
    finish_on_worker(polled_once(count_visit(&visits)));
}
