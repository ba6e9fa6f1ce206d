//! `let else` may suspend in both its initialiser and its diverging block.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn total(lines: [&'static str; 3]) -> usize {
    let mut sum = 0;
    for line in lines {
        let Some((key, value)) = await_task!(later(line.split_once('='))) else {
            yield_now!();
            println!("skipped {line}");
            continue;
        };
        yield_now!();
        sum += key.len() + value.len();
    }
    sum
}

pub fn main() {
    run(total(["a=bc", "junk", "de=f"]));
}
