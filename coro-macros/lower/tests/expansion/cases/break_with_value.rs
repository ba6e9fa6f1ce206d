use coro_core::{async_fn, yield_now};

#[async_fn]
pub fn odd_part_squared(mut n: u32) -> u32 {
    let odd = loop {
        if n % 2 == 1 {
            break n;
        }
        n /= 2;
        yield_now!();
    };
    odd * odd
}
