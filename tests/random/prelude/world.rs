//! The state of one run: its log, its coin, its fuel and the panic that awaits it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::{Arguments, Debug, Write};

/// How many rounds all the loops of one run may make together.
const FUEL: u32 = 5;

/// A run that logs more than this is looping for ever.
const MAX_LOG_BYTES: usize = 1 << 20;

/// The point at which a run panics.
#[derive(Clone, Copy, PartialEq)]
pub enum Trap {
    Call(u32),
    Drop(u32),
}

#[derive(Default)]
pub struct World {
    pub log: String,
    pub calls: u32,
    pub drops: u32,
    pub trap: Option<Trap>,
    pub remembered: Vec<&'static dyn Debug>,
    pub jobs: Vec<Box<dyn Fn() -> u32>>,
    pub submitted: BTreeMap<&'static str, *mut u32>,
    coin: u64,
    rounds: u32,
    serial: u32,
}

thread_local! {
    static WORLD: RefCell<World> = RefCell::default();
}

pub fn with<T>(action: impl FnOnce(&mut World) -> T) -> T {
    WORLD.with_borrow_mut(action)
}

/// Starts a run whose coin falls as in every other run of the same `script`.
pub fn begin(script: u64) {
    WORLD.set(World { coin: script, ..World::default() });
}

pub fn log(line: Arguments<'_>) {
    with(|world| {
        writeln!(world.log, "{line}").unwrap();
        if world.log.len() > MAX_LOG_BYTES {
            eprintln!("the log never ends");
            std::process::exit(1);
        }
    });
}

/// Logs a call, which may be the one that panics.
pub fn called(line: Arguments<'_>) {
    log(line);
    spring(with(|world| Trap::Call(count(&mut world.calls))));
}

/// Logs a destructor, which may be the one that panics.
pub fn dropped(line: Arguments<'_>) {
    log(format_args!("drop {line}"));
    spring(with(|world| Trap::Drop(count(&mut world.drops))));
}

fn spring(here: Trap) {
    if with(|world| world.trap == Some(here)) && !std::thread::panicking() {
        panic!("trap");
    }
}

fn count(counter: &mut u32) -> u32 {
    *counter += 1;
    *counter - 1
}

pub fn next_serial() -> u32 {
    with(|world| count(&mut world.serial))
}

/// The next throw of the script's coin.
pub fn flip() -> bool {
    let heads = with(|world| {
        world.coin = (world.coin + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        world.coin >> 63 == 1
    });
    log(format_args!("flip {heads}"));
    heads
}

/// Whether a loop may make another round. Every generated loop asks, so every body ends.
pub fn fuel() -> bool {
    let round = with(|world| count(&mut world.rounds));
    // Every third answer is no, so that the first loop leaves some for the others.
    let granted = round % 3 != 2 && round - round / 3 < FUEL;
    log(format_args!("fuel {granted}"));
    granted
}

/// Shows when `value` is evaluated.
pub fn note(value: u32) -> u32 {
    called(format_args!("note {value}"));
    value
}
