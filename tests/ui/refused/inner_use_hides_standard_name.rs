//! In these blocks `vec!` and `Ok` are not the standard ones that the compiler took them for.

use coro_core::{async_fn, yield_now};

mod cloning {
    macro_rules! cloned {
        ($item:expr) => {
            std::vec![$item.clone()]
        };
    }
    pub(crate) use cloned as vec;
}

struct Guard(u8);

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[async_fn]
fn own_macro(text: String) -> usize {
    let lent = &text;
    yield_now!();
    let length = lent.len();
    {
        use cloning::vec;
        length + vec![text].len()
    }
}

#[async_fn]
fn own_constructor(pair: (String, Guard)) -> usize {
    yield_now!();
    {
        use Guard as Ok;
        let (text, Ok(number)) = pair;
        yield_now!();
        text.len() + usize::from(number)
    }
}

fn main() {}
