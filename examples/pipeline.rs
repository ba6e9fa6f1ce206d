//! One producer and two consumers. The channel holds two jobs, so the producer can get only that
//! far ahead of the consumers, which take turns at its receiver through a mutex.

use std::rc::Rc;

use coro_core::sync::Mutex;
use coro_core::sync::mpsc::{self, Receiver, Sender};
use coro_core::{async_fn, await_task, spawn, yield_now};

/// Returning drops the only sender, which tells the consumers that there is no more to do.
#[async_fn]
fn produce(jobs: Sender<u32>) {
    for job in 1..=7 {
        if jobs.capacity() == 0 {
            println!("producer waits for room");
        }
        await_task!(jobs.send(job)).expect("the consumers are gone");
        println!("producer sent {job}");
    }
}

/// Holds the lock while it waits for a job, but not while the job is done.
#[async_fn]
fn next_job(jobs: &Mutex<Receiver<u32>>) -> Option<u32> {
    let mut receiver = await_task!(jobs.lock());
    await_task!(receiver.recv())
}

#[async_fn]
fn consume(name: &'static str, steps_per_job: u32, jobs: Rc<Mutex<Receiver<u32>>>) -> Vec<u32> {
    let mut done = Vec::new();
    while let Some(job) = await_task!(next_job(&jobs)) {
        println!("    {name} took {job}");
        for _ in 0..steps_per_job {
            yield_now!();
        }
        done.push(job);
    }
    done
}

#[async_fn]
fn main() {
    let (sender, receiver) = mpsc::channel(2);
    let jobs = Rc::new(Mutex::new(receiver));
    spawn(produce(sender));
    let quick = spawn(consume("quick", 2, Rc::clone(&jobs)));
    let slow = spawn(consume("slow", 5, jobs));

    let by_quick = await_task!(quick).expect("a consumer failed");
    let by_slow = await_task!(slow).expect("a consumer failed");
    println!("quick did {by_quick:?}, slow did {by_slow:?}");
}
