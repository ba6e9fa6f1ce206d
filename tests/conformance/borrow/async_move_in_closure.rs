//! A closure without `move` makes `async move` blocks, which copy a local that was lent earlier.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn scale() -> Vec<i32> {
    let mut factor: i32 = -4;
    println!("lent {}", await_task!(later(&factor)));
    let jobs = [10, 20].map(|base| async move { later(base).await * factor });
    factor = 0;
    let mut results = vec![factor];
    for job in jobs {
        results.push(await_task!(job));
    }
    results
}

pub fn main() {
    run(scale());
}
