//! Each of these would move out of a slot's pointer. `consume/as_the_errors_advise.rs` in the conformance cases has the rewrites.

use coro_core::async_fn;
use std::future::ready;

struct Socket(String);

impl Socket {
    fn close(self) {}

    fn with<R>(self, visit: impl FnOnce(&str) -> R) -> R {
        visit(&self.0)
    }
}

trait Stage {
    fn start(self);
}

impl Stage for Socket {
    fn start(self) {}
}

struct Job {
    id: u32,
    socket: Socket,
    on_done: Box<dyn FnOnce(u32)>,
}

#[async_fn]
async fn by_a_method(job: Job) {
    job.socket.close();
    ready(()).await;
}

#[async_fn]
async fn by_a_method_of_a_trait(job: Job) {
    job.socket.start();
    ready(()).await;
}

#[async_fn]
async fn by_a_method_with_a_closure(socket: Socket) -> usize {
    ready(()).await;
    socket.with(|name| name.len())
}

#[async_fn]
async fn by_a_call(job: Job) {
    (job.on_done)(1);
    ready(()).await;
}

#[async_fn]
async fn by_a_base(job: Job) -> u32 {
    let _next = Job { id: 1, ..job };
    ready(()).await;
    job.id
}

#[async_fn]
async fn out_of_a_box(boxed: Box<Socket>) {
    ready(*boxed).await;
}

#[async_fn]
async fn by_a_pattern(boxed: Box<Option<Socket>>) {
    if let Some(socket) = *boxed {
        ready(socket).await;
    }
}

#[async_fn]
async fn by_two_methods(pair: (Socket, Socket)) {
    ready(()).await;
    pair.0.close();
    pair.1.close();
}

#[async_fn]
async fn by_a_closure_of_a_closure(socket: Socket) {
    let close = move || socket.close();
    ready(()).await;
    let outer = || drop(close);
    outer();
}

#[async_fn]
async fn by_a_method_beside_a_closure(job: Job, limit: u32) -> bool {
    let current = job;
    let is_small = |id: u32| id < limit;
    current.socket.close();
    ready(()).await;
    is_small(1)
}

fn main() {}
