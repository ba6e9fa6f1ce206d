use coro_core::{async_fn, await_task, yield_now};

struct Ticket;

#[async_fn(clone)]
fn keeps_a_local() -> Ticket {
    let ticket = Ticket;
    yield_now!();
    yield_now!();
    ticket
}

async fn native() {}

#[async_fn(clone)]
fn awaits_a_child() {
    await_task!(native());
}

#[async_fn(clone)]
fn borrows_a_local() {
    let text = String::new();
    for _ in text.chars() {
        yield_now!();
    }
}

fn main() {
    let _ = (keeps_a_local().clone(), awaits_a_child().clone(), borrows_a_local().clone());
}
