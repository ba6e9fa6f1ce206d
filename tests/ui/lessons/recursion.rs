//! Lesson 4: a function awaits itself with no box.

use coro_core::{async_fn, await_task};

#[async_fn]
fn sum_pages(pages: u8) -> u32 {
    if pages == 0 {
        return 0;
    }
    let page = [pages; 4096];
    let rest = await_task!(sum_pages(pages - 1));
    rest + page.iter().map(|byte| u32::from(*byte)).sum::<u32>()
}

fn main() {}
