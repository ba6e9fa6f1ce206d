//! A type with `Drop` stays whole in its temporary.

use coro_core::{async_fn, yield_now};

struct Socket(u32);

impl Drop for Socket {
    fn drop(&mut self) {}
}

#[async_fn]
fn serve(open: fn() -> Socket) -> u32 {
    match open() {
        Socket(port) => {
            yield_now!();
            port
        }
    }
}

fn main() {}
