//! `#[test]` on either side of the attribute runs the future. `examples/` shows `main`.

use std::future::ready;
use std::num::ParseIntError;

use coro_core::{async_fn, await_task, block_on, spawn, yield_now};

#[test]
#[should_panic(expected = "the body ran")]
#[async_fn]
fn test_before_the_attribute_runs() {
    yield_now!();
    panic!("the body ran");
}

#[async_fn]
#[test]
#[should_panic(expected = "the body ran")]
fn test_after_the_attribute_runs() {
    yield_now!();
    panic!("the body ran");
}

#[test]
#[async_fn]
fn a_test_may_return_a_result_and_spawn() -> Result<(), ParseIntError> {
    let text = await_task!(spawn(ready("7"))).unwrap();
    assert_eq!(text.parse::<u32>()?, 7);
    Ok(())
}

#[test]
fn a_function_inside_a_test_stays_a_future() {
    #[async_fn]
    fn seven() -> u32 {
        7
    }
    #[async_fn(future)]
    fn main() -> u32 {
        await_task!(seven())
    }
    assert_eq!(block_on(main()), 7);
}

thread_local!(static NAME: String = "there".into());
static SAW_NAME: std::sync::OnceLock<bool> = std::sync::OnceLock::new();

struct ReadsName;

impl Drop for ReadsName {
    fn drop(&mut self) {
        SAW_NAME.set(NAME.try_with(String::len).is_ok()).unwrap();
    }
}

#[coro_core::async_fn]
fn main() {
    coro_core::spawn(async { (ReadsName, std::future::pending::<()>().await) });
    NAME.with(|_| ());
    coro_core::yield_now!();
}

#[test]
fn main_drops_its_unfinished_tasks_while_thread_locals_are_there() {
    std::thread::spawn(main).join().unwrap();
    assert_eq!(SAW_NAME.get(), Some(&true));
}
