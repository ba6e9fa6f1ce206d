//! In a tail, operands and temporaries drop in one sequence. Elsewhere, operands drop first.

use super::{async_fn, await_task, yield_now};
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

#[async_fn]
fn arm(first: bool) {
    match first {
        true => take(Loud("operand"), &Loud("temporary"), await_task!(later(1))),
        false => {
            yield_now!();
            take(Loud("operand"), &Loud("temporary"), await_task!(later(2)))
        }
    }
}

#[async_fn]
fn arm_after_a_guard() {
    match 1 {
        1 if await_task!(later(true)) => take(Loud("operand"), &Loud("kept"), fail(&Loud("last"))),
        _ => {}
    }
}

fn measure(_borrowed: &Loud, _number: u32) -> Loud {
    Loud("measured")
}

#[async_fn]
fn list() -> usize {
    let made = { vec![Loud("operand"), measure(&Loud("temporary"), await_task!(later(1)))] };
    made.len()
}

pub fn main() {
    sweep(|| arm(true));
    sweep(|| arm(false));
    sweep(list);
    catch(|| run(arm_after_a_guard()));
    sweep(tail);
    sweep(statement);
    catch(|| run(panics(Loud("kept"))));
    catch(|| run(panics_after_waiting()));
}
