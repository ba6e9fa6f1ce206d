//! A panic before the yield drops a temporary, or a local that got its value late, in its turn.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

fn fail() -> u32 {
    panic!("no item")
}

#[generator(yields = u32)]
fn assigned_later() {
    let _older = Loud("older");
    let _late;
    let _newer = Loud("newer");
    _late = Loud("late");
    yield_value!(fail());
}

#[generator(yields = u32, resumes = Loud, unpin)]
fn extended(#[resume] _input: Loud) {
    let _borrowed = &note("temporary", Loud("temporary"));
    yield_value!(fail());
}

#[generator(yields = u32, unpin)]
fn in_branch(option: Option<Loud>) {
    if let Some(_bound) = std::convert::identity(option) {
        let _late;
        _late = Loud("late");
        yield_value!(fail());
    }
}

pub fn main() {
    catch(|| resume_all(assigned_later()));
    catch(|| resume_with(extended(), || Loud("input")));
    catch(|| in_branch(Some(Loud("bound"))).next());
}
