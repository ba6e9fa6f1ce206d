//! A closure may not outlive a kept local that it borrows.
//! Native error: E0597

use coro_core::{async_fn, yield_now};

#[async_fn]
fn lengths(count: usize) {
    let mut measures = Vec::new();
    for length in 0..count {
        let text = "x".repeat(length);
        measures.push(|| text.len());
        yield_now!();
    }
    measures.iter().for_each(|measure| _ = measure());
}

fn main() {}
