//! Reads a string a character at a time, then turns it to upper case. Each step is a task.

use coro_core::{Scheduler, TaskStatus, run, spawn};
use coro_core::{async_fn, await_task, yield_now};

/// Pretends that each character is slow to arrive.
#[async_fn]
fn async_read_string(data_to_read: &'static str) -> &'static str {
    println!("[read] Starting to read: {data_to_read}");
    for character in data_to_read.chars() {
        println!("[read] Got char: {character}");
        yield_now!();
    }
    data_to_read
}

/// Pretends that each character is slow to convert.
#[async_fn]
fn async_to_upper(input: &'static str) -> String {
    println!("[upper] Received: {input}");
    let mut result = String::new();
    for character in input.chars() {
        result.push(character.to_ascii_uppercase());
        yield_now!();
    }
    println!("[upper] Converted to: {result}");
    result
}

#[async_fn]
fn main_async_flow() {
    let original_data = "hello, async c!";
    println!("[main] Starting async flow.");

    let read_task = spawn(async_read_string(original_data));
    let text = await_task!(read_task).expect("reading failed");

    let upper_task = spawn(async_to_upper(text));
    let final_result = await_task!(upper_task).expect("converting failed");

    println!("[main] Final result: {final_result}");
}

fn report_end(status: TaskStatus) {
    match status {
        TaskStatus::Fulfilled => println!("Task completed successfully."),
        _ => println!("Task failed."),
    }
}

fn main() {
    Scheduler::with_current(|scheduler| scheduler.on_task_end(report_end));
    println!("=== C async/await simulation demo ===");
    spawn(main_async_flow());
    run();
    println!("=== All tasks finished ===");
}
