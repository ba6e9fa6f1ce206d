//! A guard that suspends sees a binding where it lies, even behind a reference.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn is_in_place(pair: &(u64, u64)) -> bool {
    match pair {
        &(first, _) if await_task!(later(std::ptr::eq(&first, &pair.0))) => true,
        _ => false,
    }
}

#[async_fn]
fn is_long(name: Option<String>) -> bool {
    match &name {
        Some(text) if await_task!(later(text.len())) > 3 => true,
        _ => false,
    }
}

pub fn main() {
    run(is_in_place(&(1, 2)));
    run(is_long(Some("Grace".to_owned())));
}
