//! `bail!` and `ensure!` return from the function, and a log macro names a borrowed local.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

macro_rules! bail {
    ($($message:tt)*) => {
        return Err(format!($($message)*).into())
    };
}

macro_rules! ensure {
    ($condition:expr, $message:literal) => {
        if !$condition {
            bail!($message);
        }
    };
}

macro_rules! debug {
    (?$key:ident) => {
        debug!($key = ?$key)
    };
    ($key:ident = ?$value:expr) => {
        println!("{} = {:?}", stringify!($key), $value)
    };
}

#[async_fn]
fn check(text: String) -> Result<usize, Box<dyn std::error::Error>> {
    thread_local! { static LONGEST: usize = const { 3 }; }
    let _guard = Loud("guard");
    debug! { ?text }
    let length = await_task!(later(&text)).len();
    debug!(text = ?length);
    ensure!(length > 0, "empty");
    yield_now!();
    if length > LONGEST.with(|longest| *longest) {
        bail!("{length} is too long");
    }
    Ok(length)
}

pub fn main() {
    for text in ["", "ok", "too long"] {
        run(check(text.to_owned()));
    }
}
