//! Each awaiting frame of a backtrace names the line of its `await_task!`.

use std::backtrace::Backtrace;

use coro_core::{async_fn, await_task, block_on, yield_now};

const FIRST_LINE: u32 = line!();

#[async_fn]
fn innermost(_lent: &str) -> String {
    yield_now!();
    Backtrace::force_capture().to_string()
}

#[async_fn]
fn in_place(name: String) -> String {
    await_task!(innermost(&name))
}

#[async_fn]
fn by_value(count: usize) -> String {
    let trace = await_task!(in_place(String::new()));
    trace + &" ".repeat(count)
}

#[test]
fn each_awaiting_frame_names_its_line() {
    let trace = block_on(by_value(1));
    let lines = trace.lines().filter_map(|line| line.split_once("tests/backtrace.rs:"));
    let lines = lines.map(|(_, place)| place.split(':').next().unwrap().parse::<u32>().unwrap());
    assert_eq!(Vec::from_iter(lines.map(|line| line - FIRST_LINE).take(3)), [5, 10, 15], "{trace}");
}
