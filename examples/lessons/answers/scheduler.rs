use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};

use coro_core::{async_fn, await_task};

type Task = Pin<Box<dyn Future<Output = ()>>>;

/// A task's waker: its number, and the line to put that in.
struct Ticket {
    id: usize,
    ready: Arc<Mutex<VecDeque<usize>>>,
}

impl Wake for Ticket {
    fn wake(self: Arc<Self>) {
        let mut ready = self.ready.lock().unwrap();
        if !ready.contains(&self.id) {
            ready.push_back(self.id);
        }
    }
}

fn run_all(tasks: Vec<Task>) {
    let ready = Arc::new(Mutex::new(VecDeque::from_iter(0..tasks.len())));
    let mut tasks: Vec<Option<Task>> = tasks.into_iter().map(Some).collect();
    let next_ready = || ready.lock().unwrap().pop_front();
    while let Some(id) = next_ready() {
        let Some(task) = &mut tasks[id] else { continue };
        let waker = Waker::from(Arc::new(Ticket { id, ready: ready.clone() }));
        if task.as_mut().poll(&mut Context::from_waker(&waker)).is_ready() {
            tasks[id] = None;
        }
    }
}

/// Suspends after each number, and asks to be woken `wakes` times.
#[async_fn]
fn count(name: char, wakes: u32) {
    for number in 1..=4 {
        print!(" {name}{number}");
        await_task!(pause(wakes));
    }
}

fn pause(mut wakes: u32) -> impl Future<Output = ()> {
    poll_fn(move |cx| {
        if wakes == 0 {
            return Poll::Ready(());
        }
        for _ in 0..std::mem::take(&mut wakes) {
            cx.waker().wake_by_ref();
        }
        Poll::Pending
    })
}

pub fn main() {
    print!("toy: ");
    run_all(vec![Box::pin(count('a', 2)), Box::pin(count('b', 1))]);
    print!("\ncoro:");
    coro_core::spawn(count('a', 2));
    coro_core::spawn(count('b', 1));
    coro_core::run();
    println!();
}
