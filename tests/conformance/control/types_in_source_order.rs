//! rustc infers types in the order of the source, although a suspension splits a branch.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

use std::any::type_name_of_val;

fn missing<T>() -> T {
    panic!("this branch is not taken")
}

#[async_fn]
fn after_an_if(is_taken: bool, text: String) {
    let view;
    if is_taken {
        yield_now!();
        view = missing();
        let _: &str = view;
    } else {
        view = &text;
    }
    println!("{}", type_name_of_val(&view));
}

#[async_fn]
fn after_a_loop(rounds: u32) -> usize {
    let mut lines = Vec::new();
    for round in 0..rounds {
        lines.push(await_task!(later(round.to_string())));
    }
    lines[0].len()
}

#[async_fn]
fn in_a_match(commands: Vec<Option<u32>>) -> u32 {
    let mut total = 0;
    for command in commands {
        match command {
            Some(0) => {
                use std::convert::identity;
                let _guard = Loud("guard");
                total += identity(await_task!(later(1)));
            }
            Some(count) if count < 3 => {
                if count == 1 {
                    yield_now!();
                    continue;
                }
                total += count;
            }
            Some(_) => break,
            None => total *= 2,
        }
    }
    total
}

pub fn main() {
    run(after_an_if(false, "text".to_owned()));
    run(after_a_loop(2));
    run(in_a_match(vec![Some(0), Some(1), Some(2), None, Some(9), Some(0)]));
}
