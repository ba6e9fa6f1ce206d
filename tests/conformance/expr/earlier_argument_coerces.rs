//! A `&String` inside `Ok(..)` becomes a `&str`, although a later argument suspends.

use super::{async_fn, await_task};
use crate::support::*;

fn pad(title: Result<&str, ()>, width: usize) -> String {
    format!("{:*^width$}", title.unwrap_or("untitled"))
}

#[async_fn]
fn banner() -> String {
    let title = "menu".to_uppercase();
    pad(Ok(&title), await_task!(later(10)))
}

pub fn main() {
    run(banner());
}
