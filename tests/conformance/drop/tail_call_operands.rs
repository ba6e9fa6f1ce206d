//! In a tail, operands and temporaries drop in one sequence. In a statement, operands drop first.

use super::{async_fn, await_task};
use crate::support::*;

fn take(_owned: Loud, _borrowed: &Loud, _number: u32) {}

fn fail(_borrowed: &Loud) -> u32 {
    panic!("argument")
}

#[async_fn]
fn tail() {
    take(Loud("operand"), &Loud("temporary"), await_task!(later(1)))
}

#[async_fn]
fn statement() {
    take(Loud("operand"), &Loud("temporary"), await_task!(later(1)));
}

#[async_fn]
fn panics(kept: Loud) {
    take(Loud("operand"), &kept, fail(&Loud("temporary")))
}

#[async_fn]
fn panics_after_waiting() {
    take(Loud("operand"), &Loud("temporary"), await_task!(later(1)) + fail(&Loud("last")))
}

pub fn main() {
    sweep(tail);
    sweep(statement);
    catch(|| run(panics(Loud("kept"))));
    catch(|| run(panics_after_waiting()));
}
