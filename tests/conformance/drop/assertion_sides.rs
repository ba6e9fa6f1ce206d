//! The temporaries of the two sides of `assert_eq!` belong to the statement around it.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn side_suspends() {
    (assert_eq!(Loud("a").name(), await_task!(later("a"))), println!("next")).1
}

#[async_fn]
fn suspension_follows() {
    (assert_ne!(Loud("b").name(), "c", "{}", Loud("message").name()), await_task!(later(()))).1
}

#[async_fn]
fn message_suspends() {
    (assert_eq!(Loud("d").name(), "d", "{}", await_task!(later(1))), println!("next")).1
}

#[async_fn]
fn is_the_tail() {
    let _local = Loud("local");
    assert_eq!(Loud("e").name(), await_task!(later("e")))
}

pub fn main() {
    sweep(side_suspends);
    sweep(suspension_follows);
    sweep(message_suspends);
    sweep(is_the_tail);
}
