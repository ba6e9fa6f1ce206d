//! The temporary of an arm's tail drops before the bindings that the arm took from a kept local.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn arms() -> usize {
    let (pair, option, mut stack) =
        ((Loud("first"), Loud("second")), Some(Loud("some")), vec![Loud("popped")]);
    yield_now!();
    let matched = match pair {
        (_first, _) => {
            note("arm", ());
            Loud("tail of an arm").name().len()
        }
    };
    let tested = if let Some(_some) = option { Loud("tail of a branch").name().len() } else { 0 };
    while let Some(_popped) = stack.pop() {
        Loud("tail of a round").touch()
    }
    yield_now!();
    matched + tested
}

pub fn main() {
    run(arms());
}
