//! Arguments of `println!` and `format!` may suspend, and are borrowed, not moved.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn show() -> String {
    let name = String::from("ada");
    println!("{} has {} and {}", name, await_task!(later(3)), note("last", 4));
    format!(
        "{name}/{1}/{0}/{n:>3}",
        note("zero", 0),
        await_task!(later(1)),
        n = await_task!(later(2))
    )
}

pub fn main() {
    run(show());
}
