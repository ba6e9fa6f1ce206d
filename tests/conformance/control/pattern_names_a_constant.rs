//! A bare name in a pattern may be a constant or a variant instead of a new binding.

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Clone, Copy)]
enum Light {
    Red,
    Green,
}

use Light::*;

const LIMIT: u32 = 3;

#[async_fn]
fn check(light: Light, n: Option<u32>) -> u32 {
    match (light, n) {
        (Red, _) | (_, None) => await_task!(later(0)),
        (Green, Some(LIMIT)) => await_task!(later(100)) + LIMIT,
        (Green, Some(other)) => await_task!(later(200)) + other,
    }
}

pub fn main() {
    run(check(Red, Some(3)));
    run(check(Green, None));
    run(check(Green, Some(3)));
    run(check(Green, Some(4)));
}
