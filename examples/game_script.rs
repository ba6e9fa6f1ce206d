//! A guard's script, written as straight-line code. The game loop moves a virtual clock a frame at
//! a time, so half a minute of play takes an instant and is the same on every run.

use std::cell::Cell;
use std::rc::Rc;

use coro_core::time::{self, Duration, Instant, interval, sleep, timeout};
use coro_core::{async_fn, await_task, spawn, yield_now};

const FRAME: Duration = Duration::from_millis(20);

struct World {
    start: Instant,
    noise: Cell<bool>,
}

impl World {
    fn say(&self, line: &str) {
        println!("{:4.1} s  {line}", self.start.elapsed().as_secs_f32());
    }
}

#[async_fn]
fn walk(world: &World, place: &str, steps: u32) {
    world.say(&format!("The guard walks to the {place}."));
    await_task!(sleep(Duration::from_millis(500) * steps));
}

#[async_fn]
fn hear_noise(world: &World) {
    let mut glances = interval(Duration::from_millis(200));
    while !world.noise.take() {
        await_task!(glances.tick());
    }
}

#[async_fn]
fn guard(world: Rc<World>) {
    for post in ["gate", "tower", "well"] {
        await_task!(walk(&world, post, 8));
        world.say("He stands watch.");
        if await_task!(timeout(Duration::from_secs(5), hear_noise(&world))).is_ok() {
            world.say("\"Who goes there?\"");
            await_task!(walk(&world, "bushes", 3));
            world.say("\"Only a cat.\"");
        }
    }
    world.say("His round is over.");
}

#[async_fn]
fn cat(world: Rc<World>) {
    await_task!(sleep(Duration::from_millis(15_100)));
    world.say("A cat knocks over a bucket.");
    world.noise.set(true);
}

#[async_fn]
fn main() {
    time::pause();
    let world = Rc::new(World { start: Instant::now(), noise: Cell::new(false) });
    let round = spawn(guard(Rc::clone(&world)));
    spawn(cat(world));
    // The scripts start before the first frame.
    yield_now!();

    let mut frames = 0;
    while !round.is_finished() {
        await_task!(time::advance(FRAME));
        frames += 1;
    }
    println!("{frames} frames");
}
