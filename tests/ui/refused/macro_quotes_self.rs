//! The crate's own `info!` prints its argument as text, which would not say `self`.

use coro_core::{async_fn, yield_now};

macro_rules! info {
    ($value:expr) => {
        println!("{} = {}", stringify!($value), $value)
    };
}

struct Meter {
    reading: u32,
}

impl Meter {
    #[async_fn]
    fn report(&mut self) {
        yield_now!();
        info!(self.reading);
    }
}

fn main() {}
