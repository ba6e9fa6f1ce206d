//! A panic drops every live value during that poll, and nothing is dropped again later.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn fail(_param: Loud) {
    let _saved = Loud("saved");
    let moved = Loud("moved");
    yield_now!();
    let _fresh = Loud("fresh");
    drop(moved);
    if note("check", true) {
        panic!("boom");
    }
    yield_now!();
}

pub fn main() {
    let mut future = Box::pin(fail(Loud("param")));
    let _ = poll_once(future.as_mut());
    catch(|| poll_once(future.as_mut()));
    println!("polling again panics: {}", panics(|| poll_once(future.as_mut())));
    drop(future);
    println!("gone");
}
