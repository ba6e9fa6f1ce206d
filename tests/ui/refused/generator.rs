use coro_core::{async_fn, await_task, generator, yield_value};

#[generator(yields = u8)]
fn awaits() {
    yield_value!(await_task!(std::future::ready(1)));
}

#[async_fn]
fn has_no_item_type() {
    yield_value!(1);
}

#[generator(yields = u8)]
fn in_closure() {
    (0..3).for_each(|byte| yield_value!(byte));
}

#[generator(resumes = u8)]
fn would_lose_an_input() {
    let _second = yield_value!();
}

#[generator(yields = u8)]
fn has_no_input(#[resume] first: u8) {
    yield_value!(first);
}

#[async_fn(yields = u8)]
fn stream_with_result() -> u8 {
    yield_value!(1);
    2
}

#[generator(yields = u8)]
fn wrong_item(text: String) {
    yield_value!(text.trim());
}

fn main() {
    awaits().count();
}
