use coro_core::{async_fn, block_on, yield_now};

fn read_page(fill: u8) -> [u8; 4096] {
    [fill; 4096]
}

#[async_fn]
fn checksum() -> u32 {
    let fill: u8 = 1;
    let page = read_page(fill);
    let sum: u32 = page.iter().map(|byte| u32::from(*byte)).sum();
    yield_now!();
    sum
}

fn main() {
    let future = checksum();
    println!("size: {:.1} KiB", size_of_val(&future) as f64 / 1024.0);
    println!("sum: {}", block_on(future));
}
