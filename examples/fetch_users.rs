//! Three tasks share one thread: two wait on a pretend network, and one ticks in the background.

use std::task::{Context, Poll};
use std::time::Duration;

use coro_core::time::sleep;
use coro_core::{Awaiter, Scheduler, async_fn, await_task};

/// A request that opens no socket, and is answered at its third poll.
struct NetworkAwaiter {
    url: &'static str,
    step: u32,
    max_step: u32,
}

fn network(url: &'static str) -> impl Future<Output = ()> {
    let request = NetworkAwaiter { url, step: 0, max_step: 3 };
    request.wait()
}

impl Awaiter for NetworkAwaiter {
    type Output = ();

    fn begin(&mut self) {
        println!("[network] Starting request: {}", self.url);
    }

    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.step += 1;
        println!("[network] Request progress: {}/{}", self.step, self.max_step);
        if self.step >= self.max_step {
            return Poll::Ready(());
        }
        // A real request would hand the waker to its socket. This one asks for another turn.
        cx.waker().wake_by_ref();
        Poll::Pending
    }

    fn end(&mut self) {
        println!("[network] Request complete");
    }
}

#[async_fn]
fn fetch_user_data(url: &'static str, user_id: u32) {
    println!("Coroutine [user {user_id}] started");
    await_task!(network(url));
    println!("Coroutine [user {user_id}] received data, processing...");
    await_task!(sleep(Duration::from_millis(500)));
    println!("Coroutine [user {user_id}] finished processing");
}

#[async_fn]
fn background_task() {
    for i in 0..5 {
        println!("[background] Running... {i}");
        await_task!(sleep(Duration::from_millis(300)));
    }
    println!("[background] Done");
}

fn main() {
    println!("=== C Async/Await simulation test ===");
    let scheduler = Scheduler::new();

    scheduler.spawn(fetch_user_data("https://api.example.com/user", 1));
    scheduler.spawn(fetch_user_data("https://api.example.com/user", 2));
    scheduler.spawn(background_task());

    scheduler.run();
    println!("\nAll async tasks finished");
}
