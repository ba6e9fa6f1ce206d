use std::cell::Cell;
use std::time::Duration;

use coro_core::time::{Instant, pause, sleep, timeout};
use coro_core::{async_fn, await_task, block_on, join, run, spawn};

#[async_fn]
fn fetch(what: &str, millis: u64) {
    await_task!(sleep(Duration::from_millis(millis)));
    log(what);
}

#[async_fn]
fn in_turn() {
    let user = fetch("user", 30);
    let news = fetch("news", 40);
    await_task!(user);
    await_task!(news);
}

#[async_fn]
fn joined() {
    let user = fetch("user", 30);
    let news = fetch("news", 40);
    join!(user, news);
}

#[async_fn]
fn spawned() {
    let user = spawn(fetch("user", 30));
    let news = spawn(fetch("news", 40));
    await_task!(user).unwrap();
    await_task!(news).unwrap();
}

#[async_fn]
fn page() {
    await_task!(fetch("user", 30));
    await_task!(fetch("orders", 20));
    await_task!(fetch("news", 40));
}

thread_local! {
    static START: Cell<Instant> = Cell::new(Instant::now());
}

fn log(event: &str) {
    print!(" [{event} at {}]", START.get().elapsed().as_millis());
}

/// Runs a function to its end, and then again with a timeout that drops it part of the way.
fn run_twice<F: Future>(name: &str, function: fn() -> F) {
    println!("{name}");
    for limit in [Duration::MAX, Duration::from_millis(35)] {
        print!(" ");
        START.set(Instant::now());
        let result = block_on(timeout(limit, function()));
        log(if result.is_ok() { "returned" } else { "dropped" });
        // Any task that the function has left behind gets to finish.
        run();
        println!();
    }
}

fn main() {
    pause();
    run_twice("in_turn", in_turn);
    run_twice("joined", joined);
    run_twice("spawned", spawned);
    run_twice("page", page);
}
