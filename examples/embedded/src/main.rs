//! A blinker, and a producer with a slower consumer, all driven by the SysTick interrupt.
//!
//! `rustup target add thumbv7m-none-eabi`, install `qemu-system-arm`, and `cargo run` here.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod board;
mod exit;

use core::time::Duration;

use board::SysTickClock;
use coro_core::embedded::{Channel, Clock, ReadyQueue, Tick, Timers, task_pool};
use coro_core::{async_fn, await_task};
use cortex_m_rt::{entry, exception};
use cortex_m_semihosting::{debug, hprintln};

const READINGS: u32 = 4;
const TICKS_PER_SAMPLE: u64 = 10;

static READY: ReadyQueue = ReadyQueue::new();
static TIMERS: Timers<SysTickClock, 2> = Timers::new(SysTickClock::new());
/// From the interrupt to the producer.
static SAMPLES: Channel<u64, 4> = Channel::new();
/// From the producer to the consumer.
static SQUARES: Channel<u64, 1> = Channel::new();

task_pool!(static BLINKERS: [blink; 1]);
task_pool!(static PRODUCERS: [produce; 1]);
task_pool!(static CONSUMERS: [consume; 1]);

fn say(what: core::fmt::Arguments<'_>) {
    hprintln!("tick {:3}: {}", TIMERS.clock().now().count(), what);
}

#[async_fn]
fn blink(times: u32, half_period: u64) {
    let mut next = Tick::new(0);
    for edge in 0..2 * times {
        // Counting from the last deadline, and not from now, keeps the blink from drifting.
        next = next.after(half_period);
        await_task!(TIMERS.sleep_until(next)).unwrap();
        say(format_args!("LED {}", if edge % 2 == 0 { "on" } else { "off" }));
    }
}

#[async_fn]
fn produce() {
    for _ in 0..READINGS {
        let sample = await_task!(SAMPLES.recv()).unwrap();
        await_task!(SQUARES.send(sample * sample)).unwrap();
        say(format_args!("produced {}", sample * sample));
    }
}

#[async_fn]
fn consume() {
    for _ in 0..READINGS {
        let square = await_task!(SQUARES.recv()).unwrap();
        await_task!(TIMERS.sleep(Duration::from_millis(250))).unwrap();
        say(format_args!("consumed {square}"));
    }
}

#[exception]
fn SysTick() {
    TIMERS.clock().advance();
    TIMERS.wake_due();
    let now = TIMERS.clock().now().count();
    if now.is_multiple_of(TICKS_PER_SAMPLE) {
        // An interrupt cannot wait, so a sample that finds no room is dropped.
        let _ = SAMPLES.try_send(now / TICKS_PER_SAMPLE);
    }
}

#[entry]
fn main() -> ! {
    let mut scheduler = READY.claim().unwrap();
    let spawner = scheduler.spawner();
    BLINKERS.spawn(spawner, blink(2, 25)).unwrap();
    PRODUCERS.spawn(spawner, produce()).unwrap();
    CONSUMERS.spawn(spawner, consume()).unwrap();

    TIMERS.clock().start(cortex_m::Peripherals::take().unwrap().SYST);
    scheduler.run(cortex_m::asm::wfi);
    say(format_args!("every task has ended"));
    exit::exit(debug::EXIT_SUCCESS)
}
