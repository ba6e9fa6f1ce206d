use coro_core::{async_fn, run, spawn, yield_now};

#[async_fn]
fn countdown(name: char, mut left: u32) {
    while left > 0 {
        println!("{name}: {left}");
        yield_now!();
        left -= 1;
    }
}

fn main() {
    spawn(countdown('a', 3));
    spawn(countdown('b', 2));
    run();
}
