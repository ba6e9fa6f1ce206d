use std::pin::Pin;

use coro_core::{async_fn, await_task, block_on, yield_now};

#[async_fn]
fn sum_pages(pages: u8) -> u32 {
    if pages == 0 {
        return 0;
    }
    let page = [pages; 4096];
    let rest = await_task!(Box::pin(sum_pages(pages - 1)));
    rest + page.iter().map(|byte| u32::from(*byte)).sum::<u32>()
}

#[async_fn]
fn cached(sum: u32) -> u32 {
    yield_now!();
    sum
}

type BoxedSum = Pin<Box<dyn Future<Output = u32>>>;

fn main() {
    let futures: [(&str, BoxedSum); 3] = [
        ("sum_pages(1)", Box::pin(sum_pages(1))),
        ("sum_pages(9)", Box::pin(sum_pages(9))),
        ("cached(4096)", Box::pin(cached(4096))),
    ];
    for (call, future) in futures {
        let pointers = size_of_val(&future) / size_of::<usize>();
        let machine = size_of_val(&*future) as f64 / 1024.0;
        println!("{call}: {pointers} pointers, for {machine:.1} KiB; sum: {}", block_on(future));
    }
}
