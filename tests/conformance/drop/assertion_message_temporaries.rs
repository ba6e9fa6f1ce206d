//! The temporaries of a failed assertion's message drop while it unwinds, so a guard poisons its lock.

use std::sync::Mutex;

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn check(total: &Mutex<u32>, expected: u32) {
    assert_eq!(1, expected, "{} {}", *total.lock().unwrap(), await_task!(later(2)));
}

#[async_fn]
fn check_in_child(total: &Mutex<u32>, expected: u32) {
    assert_ne!(1, expected, "{}", await_task!(later(total.lock().unwrap().pow(2))));
}

pub fn main() {
    for expected in [1, 2] {
        let (first, second) = (Mutex::new(3), Mutex::new(4));
        catch(|| run(check(&first, expected)));
        catch(|| run(check_in_child(&second, expected)));
        println!("poisoned: {} {}", first.is_poisoned(), second.is_poisoned());
    }
}
