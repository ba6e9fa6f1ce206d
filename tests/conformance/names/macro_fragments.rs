//! What `macro_rules!` has put in the place of a `$e` stays one expression, wherever it stands.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

macro_rules! evaluate {
    ($value:expr) => {
        $value
    };
}

macro_rules! kind_of {
    ($name:ident) => {
        $name.as_str()
    };
    ($other:expr) => {
        "an expression"
    };
}

struct Counter(usize);

macro_rules! functions {
    ($text:ident, $same:expr, $sum:expr) => {
        #[async_fn]
        fn kind($text: String, bytes: [u8; $sum * 2]) -> &'static str {
            const DOUBLE: usize = $sum * 2;
            let _kept = Loud("kept");
            await_task!(later(()));
            let lengths = [bytes.len(), [0; $sum * 2].len()];
            note("doubled", (evaluate!($sum * 2), DOUBLE, const { $sum * 2 }, lengths));
            note("length", $text.len());
            kind_of!($same)
        }

        impl Counter {
            #[async_fn]
            fn add(&mut self) -> usize {
                yield_now!();
                evaluate!(self.0 + $sum * 2 + std::convert::identity($sum * 2))
            }
        }
    };
}
functions!(text, text, 1 + 1);

pub fn main() {
    run(kind("hello".to_owned(), [0; 4]));
    run(Counter(1).add());
}
