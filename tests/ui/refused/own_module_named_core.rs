//! The path looks like that of a standard macro, which would move its argument.

use coro_core::{async_fn, yield_now};

mod core {
    macro_rules! cloned {
        ($item:expr) => {
            std::vec![$item.clone()]
        };
    }
    pub(crate) use cloned as vec;
}

#[async_fn]
fn count(text: String) -> usize {
    let lent = &text;
    yield_now!();
    lent.len() + core::vec![text].len()
}

fn main() {}
