//! `join!` and `try_join!` suspend by themselves, and their futures may borrow locals.

use coro_core::future::{FutureExt, join_all, race};
use coro_core::{join, try_join};

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn fill(into: &mut Vec<u32>, count: u32) -> Loud {
    let _guard = Loud("filling");
    for number in 0..count {
        into.push(note("pushed", number));
        yield_now!();
    }
    Loud("filled")
}

#[async_fn]
fn all() -> usize {
    let (mut left, mut right) = (Vec::new(), Vec::new());
    let (_first, _, length) = join!(
        fill(&mut left, 1),
        fill(&mut right, await_task!(later(3))),
        later(String::from("ab").len())
    );
    let (only,) = coro_core::join!(later(1));
    assert!(only == 1, "{:?}", join!(later(note("never", 0))));
    left.len() + right.len() + length + only
}

#[async_fn]
fn step(name: &'static str, turns: u32, fails: bool) -> Result<Loud, &'static str> {
    let _guard = Loud(name);
    for _ in 0..turns {
        yield_now!();
    }
    if fails { Err(name) } else { Ok(Loud("output")) }
}

#[async_fn]
fn fallible(fails: bool) -> Result<u32, &'static str> {
    let (_a, _b, _c) = try_join!(step("a", 0, false), step("b", 1, fails), step("c", 3, false))?;
    yield_now!();
    Ok(1)
}

#[async_fn]
fn functions(names: Vec<String>) -> usize {
    let lengths = await_task!(join_all(names.iter().map(|name| later(name.len()))));
    let chained = await_task!(later(2).then(|number| later(number + names.len())));
    let raced = await_task!(race(step("slow", 3, false), step("quick", 1, true)));
    lengths.len() + chained + usize::from(raced.is_ok())
}

#[async_fn]
fn temporaries() -> Result<usize, &'static str> {
    let (first, _) =
        join!(biased; later(Loud("operand").0.len()), &mut Box::pin(step("lent", 1, false)));
    let (second,) = try_join!(biased; later(Ok(Loud("fallible operand").0.len())))?;
    Ok(first + second + join!(later(1), later(2)).1)
}

pub fn main() {
    sweep(temporaries);
    sweep(all);
    sweep(|| fallible(false));
    sweep(|| fallible(true));
    sweep(|| functions(vec!["a".into(), "bc".into()]));
}
