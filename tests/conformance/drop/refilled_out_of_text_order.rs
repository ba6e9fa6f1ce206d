//! A field is assigned after it has moved, in code that does not run in the order of its text.

use super::{async_fn, yield_now};
use crate::support::*;

fn pair() -> (Loud, Loud) {
    (Loud("first"), Loud("second"))
}

#[async_fn]
fn left_of_a_compound_assignment() {
    let (mut both, mut counts) = ((Some(Loud("first")), Loud("second")), [0]);
    counts[{
        both.0 = Some(Loud("new"));
        0
    }] += {
        let (_first, _) = both;
        1
    };
    yield_now!();
    note("counts", counts);
}

#[async_fn]
#[allow(unreachable_code, unused_mut)]
fn left_side_that_jumps() {
    let (mut both, mut counts) = (pair(), [0]);
    yield_now!();
    drop(both.1);
    counts[{
        return;
        0usize
    }] += {
        drop(both.0);
        both.0 = Loud("new");
        1
    };
}

#[async_fn]
#[allow(unreachable_code)]
fn after_a_message_that_jumps() {
    let mut both = (Some(Loud("first")), Loud("second"));
    let (_first, _) = both;
    assert!(note("holds", true), "{}", {
        return;
        0
    });
    assert!(note("holds", true), "{}", {
        both = (None, Loud("never"));
        0
    });
    both.0 = Some(Loud("new"));
    yield_now!();
}

pub fn main() {
    sweep(left_of_a_compound_assignment);
    sweep(left_side_that_jumps);
    sweep(after_a_message_that_jumps);
}
