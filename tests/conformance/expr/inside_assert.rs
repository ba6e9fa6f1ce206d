//! Assertion operands may suspend, and the message is evaluated only on failure.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn check(n: u32) {
    let word = String::from("ok");
    assert_eq!(word, await_task!(later("ok")), "{}", await_task!(later("unused")));
    assert!(await_task!(later(n)) < 5, "{word} until {}", await_task!(later(n)));
    println!("passed");
}

pub fn main() {
    run(check(1));
    catch(|| run(check(7)));
}
