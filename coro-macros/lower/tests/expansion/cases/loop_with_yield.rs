use coro_core::{async_fn, yield_now};

#[async_fn]
pub fn sum_of_squares(n: u32) -> u32 {
    let mut sum = 0;
    for i in 1..=n {
        let square = i * i;
        sum += square;
        yield_now!();
    }
    sum
}
