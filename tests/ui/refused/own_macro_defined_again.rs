//! The machine defines a function's own macros again where it calls one. No later statement may see that.

use coro_core::{async_fn, yield_now};

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

fn name(text: &str) -> &str {
    text
}

/// `pick!` calls the function, and not the closure.
#[async_fn]
async fn keeps_the_meaning_of_a_name() {
    let text = String::from("text");
    yield_now!();
    let one = 1;
    macro_rules! stops {
        () => {
            one > 1
        };
    }
    macro_rules! pick {
        ($value:expr) => {
            name($value)
        };
    }
    let name = |_: &str| "static";
    loop {
        let _length = same!(text.len()) + if stops!() { break } else { name("").len() };
        let kept = pick!(&text);
        drop(text);
        println!("{kept}");
        break;
    }
}

macro_rules! lock {
    ($mutex:expr) => {
        let _guard = $mutex.lock();
    };
}

struct Shared(std::sync::Mutex<u8>);

impl Shared {
    /// The guard would end with the braces around the macro.
    #[async_fn]
    async fn holds_the_guard(&mut self) -> bool {
        lock!(self.0);
        yield_now!();
        self.0.try_lock().is_ok()
    }
}

fn main() {}
