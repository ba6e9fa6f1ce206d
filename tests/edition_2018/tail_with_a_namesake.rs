//! The `view!` for the tail would start ahead of the first `text`, which would then hide the second.

use coro_core::{async_fn, yield_now};

macro_rules! show {
    ($value:expr) => {
        println!("{}", $value)
    };
}

#[async_fn]
async fn show_the_second(is_wanted: bool, waits: bool) {
    if is_wanted {
        let text = "first";
        drop(text);
        let text = String::from("second");
        let _borrowed = &text;
        if waits {
            yield_now!();
            return;
        }
        show!(text)
    }
}

fn main() {}
