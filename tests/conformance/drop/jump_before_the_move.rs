//! A local that a jump keeps from being moved drops at the end of its own scope.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn in_let_else(sends: bool) {
    let message = Loud("message");
    'sent: {
        let true = sends else { break 'sent };
        await_task!(later(message));
    }
    println!("after");
}

#[async_fn]
fn in_an_earlier_operand(sends: bool) {
    let message = Loud("message");
    'sent: {
        await_task!(later((if sends { 1 } else { break 'sent }, message)));
    }
    println!("after");
}

pub fn main() {
    for sends in [false, true] {
        sweep(|| in_let_else(sends));
        sweep(|| in_an_earlier_operand(sends));
    }
}
