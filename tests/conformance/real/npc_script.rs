//! A guard patrols one step a frame, chases the player when near, and then goes home.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::cell::RefCell;

#[derive(Debug)]
struct World {
    guard: i32,
    player: i32,
    speech: Option<String>,
}

#[async_fn]
fn say(world: &RefCell<World>, text: &str, frames: u32) {
    world.borrow_mut().speech = Some(text.to_owned());
    for _ in 0..frames {
        yield_now!();
    }
    world.borrow_mut().speech = None;
}

#[async_fn]
fn step_towards(world: &RefCell<World>, target: i32) -> bool {
    let gap = target - world.borrow().guard;
    world.borrow_mut().guard += gap.signum();
    yield_now!();
    gap.abs() <= 1
}

#[async_fn]
fn guard(world: &RefCell<World>, route: Vec<i32>) -> u32 {
    let home = world.borrow().guard;
    let mut visited = 0;
    'patrol: for &waypoint in route.iter().cycle() {
        while !await_task!(step_towards(world, waypoint)) {
            let distance = (world.borrow().player - world.borrow().guard).abs();
            if distance <= 2 {
                break 'patrol;
            }
        }
        visited += 1;
        await_task!(say(world, &format!("post {visited} clear"), 1));
    }
    await_task!(say(world, "halt!", 2));
    loop {
        let player = world.borrow().player;
        if await_task!(step_towards(world, player)) {
            break;
        }
    }
    while !await_task!(step_towards(world, home)) {}
    visited
}

pub fn main() {
    let world = RefCell::new(World { guard: 0, player: 12, speech: None });
    let mut script = Box::pin(guard(&world, vec![2, 0]));
    while poll_once(script.as_mut()).is_pending() {
        let mut world = world.borrow_mut();
        world.player = (world.player - 1).max(3);
        println!("{world:?}");
    }
}
