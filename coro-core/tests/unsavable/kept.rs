//! The error names the local or the child that cannot be saved.

use coro_core::{async_fn, await_task, generator, yield_now, yield_value};

#[async_fn(serde)]
fn local() {
    let started = std::time::Instant::now();
    yield_now!();
    yield_now!();
    println!("{:?}", started.elapsed());
}

#[generator(yields = usize, serde)]
fn reference(text: &str) {
    yield_value!(text.len());
}

#[generator(yields = u8, serde)]
fn iterator() {
    for number in (0..9).step_by(2) {
        yield_value!(number);
    }
}

async fn native() {}

#[async_fn(serde)]
fn child() {
    await_task!(native());
}

fn main() {}
