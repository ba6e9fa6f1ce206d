//! The handlers of a `select!` are the function's own code: they may suspend, jump and move.

use std::future::{pending, ready};
use std::pin::pin;

use coro_core::select;

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Queue(Vec<Loud>);

impl Queue {
    #[async_fn]
    fn next(&mut self) -> Option<Loud> {
        let _guard = Loud("waiting");
        yield_now!();
        self.0.pop()
    }
}

#[async_fn]
fn slow(turns: u32) -> u32 {
    for _ in 0..turns {
        yield_now!();
    }
    turns
}

#[async_fn]
fn serve(mut queue: Queue, turns: u32) -> Result<u32, String> {
    let mut deadline = pin!(slow(turns));
    let mut seen = Vec::new();
    let total = loop {
        select! {
            biased;
            Some(item) = queue.next(), if seen.len() < 5 => {
                await_task!(later(()));
                queue.0.truncate(2);
                seen.push(item);
                if seen.len() == 2 {
                    continue;
                }
                note("handled", ());
            }
            waited = &mut deadline => break waited,
            _ = pending::<()>() => return Err("never".into()),
        }
    };
    Ok(total)
}

#[async_fn]
fn disabled(first: bool) -> usize {
    let text = String::from("text");
    select! {
        Ok::<Loud, Loud>(mut kept) = later(Err(Loud("turned down"))) => {
            kept.0 = "changed";
            yield_now!();
            1
        },
        (length, _loud) = ready((text.len(), Loud("pair"))), if note("condition", first) => {
            await_task!(later(length))
        }
        else => await_task!(later(0)),
    }
}

#[async_fn]
fn ignores_the_output() {
    select! {
        _ = later(Loud("ignored")) => {
            yield_now!();
            select! { 1 | 2 = later(3) => {} }
        }
    }
}

#[async_fn]
fn temporaries() -> usize {
    select! {
        biased;
        _ = pin!(slow(Loud("pinned operand").0.len() as u32)) => 0,
        _ = &mut later(Loud("lent")), if Loud("condition").0.is_empty() => 1,
        length = later(Loud("operand").0.len()) => note("handler", length),
    }
}

#[async_fn]
fn configured() -> u32 {
    let first = select! {
        #[cfg(any())]
        _ = missing() => missing!(),
        #[cfg(all())]
        number = later(1) => {
            #[cfg(any())]
            await_task!(missing());
            select! { #[cfg(not(all()))] _ = missing() => 0, else => number }
        }
    };
    let second = await_task!(later(select! {
        biased;
        #[cfg(all())]
        #[cfg(any())]
        _ = missing(), if missing() => 0,
        number = later(2) => number,
    }));
    println!("{}", select! { #[cfg(all())] number = later(3) => number });
    first + second
}

#[async_fn]
fn configured_away() {
    select! { #[cfg(any())] _ = missing() => {} }
}

pub fn main() {
    sweep(temporaries);
    sweep(configured);
    catch(|| run(configured_away()));
    let queue = || Queue(vec![Loud("a"), Loud("b"), Loud("c")]);
    sweep(|| serve(queue(), 2));
    sweep(|| serve(queue(), 9));
    sweep(|| disabled(true));
    sweep(|| disabled(false));
    catch(|| run(ignores_the_output()));
}
