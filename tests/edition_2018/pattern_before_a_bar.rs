use coro_core::{async_fn, block_on, yield_now};

macro_rules! is {
    ($value:expr, $($pattern:pat)|+) => {
        matches!($value, $($pattern)|+)
    };
}

struct Meter {
    reading: u32,
}

impl Meter {
    #[async_fn]
    fn is_low(&mut self) -> bool {
        yield_now!();
        is!(self.reading, 1 | 2)
    }
}

fn main() {
    assert!(block_on(Meter { reading: 2 }.is_low()));
    assert!(!block_on(Meter { reading: 3 }.is_low()));
}
