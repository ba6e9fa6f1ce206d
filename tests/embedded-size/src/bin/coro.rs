//! Two tasks that sleep on one timer, on coro.

#![no_std]
#![no_main]

use core::time::Duration;

use coro_core::embedded::{Clock, ReadyQueue, Tick, Timers, task_pool};
use coro_core::{async_fn, await_task};
use embedded_size as board;

struct SysTickClock;

impl Clock for SysTickClock {
    const TICKS_PER_SECOND: u32 = board::TICKS_PER_SECOND;

    fn now(&self) -> Tick {
        Tick::new(board::now())
    }
}

static READY: ReadyQueue = ReadyQueue::new();
static TIMERS: Timers<SysTickClock, 2> = Timers::new(SysTickClock);
task_pool!(static BLINK: [blink; 1]);
task_pool!(static REPORT: [report; 1]);

#[cortex_m_rt::exception]
fn SysTick() {
    board::tick();
    TIMERS.wake_due();
}

#[async_fn]
fn blink() {
    loop {
        await_task!(TIMERS.sleep(Duration::from_millis(30))).unwrap();
        board::print(c"blink\n");
    }
}

#[async_fn]
fn report() {
    for _ in 0..2 {
        await_task!(TIMERS.sleep(Duration::from_millis(50))).unwrap();
        board::print(c"report\n");
    }
    board::exit();
}

#[cortex_m_rt::entry]
fn main() -> ! {
    board::start_clock();
    let mut scheduler = READY.claim().unwrap();
    BLINK.spawn(scheduler.spawner(), blink()).unwrap();
    REPORT.spawn(scheduler.spawner(), report()).unwrap();
    scheduler.run(cortex_m::asm::wfi);
    unreachable!("`blink` never ends")
}
