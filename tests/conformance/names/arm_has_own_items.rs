//! The items of an arm's block do not change what its pattern means.

use super::{async_fn, yield_now};
use crate::support::*;

enum Pair {
    Left(String, String),
    Right(String, String),
}
use Pair::*;

const LIMIT: u32 = 1;

#[async_fn]
fn swapped(pair: Pair) {
    yield_now!();
    match pair {
        Left(taken, _) | Right(_, taken) => {
            use Pair::{Left as Right, Right as Left};
            let _makers = (Left, Right);
            println!("took {taken}");
        }
    }
    yield_now!();
}

#[async_fn]
fn hidden_constant(counted: (Loud, u32)) -> u32 {
    yield_now!();
    match counted {
        (taken, LIMIT) => {
            const LIMIT: u32 = 2;
            taken.touch();
            LIMIT
        }
        _ => 0,
    }
}

pub fn main() {
    run(swapped(Left("a".into(), "b".into())));
    run(swapped(Right("a".into(), "b".into())));
    run(hidden_constant((Loud("counted"), 1)));
}
