//! A slot ends with its scope, even where the source seems to have moved its value. The next slot shares its bytes.

use super::{async_fn, await_task};
use crate::support::*;

fn weigh(_: Loud) -> usize {
    1
}

#[async_fn]
fn refilled_by_the_index() {
    {
        let (mut parcel, mut weights) = (Loud("first"), [0]);
        await_task!(later(&parcel));
        // A built-in `+=` evaluates its right side first.
        weights[{
            parcel = Loud("second");
            0
        }] += weigh(parcel);
    }
    let filler = [usize::MAX; 4];
    await_task!(later(&filler));
}

#[async_fn]
fn moved_under_cfg() {
    {
        let parcel = Loud("kept");
        await_task!(later(&parcel));
        println!("{}", {
            #[cfg(false)]
            drop(parcel);
            1
        });
    }
    let filler = [usize::MAX; 4];
    await_task!(later(&filler));
}

pub fn main() {
    run(refilled_by_the_index());
    run(moved_under_cfg());
}
