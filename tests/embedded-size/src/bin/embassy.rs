//! Two tasks that sleep on one timer, on embassy.

#![no_std]
#![no_main]

use core::cell::RefCell;
use core::task::Waker;

use critical_section::Mutex;
use embassy_executor::Executor;
use embassy_time::Timer;
use embassy_time_driver::{Driver, time_driver_impl};
use embassy_time_queue_utils::Queue;
use embedded_size as board;

struct SysTickDriver(Mutex<RefCell<Queue>>);

impl Driver for SysTickDriver {
    fn now(&self) -> u64 {
        board::now()
    }

    fn schedule_wake(&self, at: u64, waker: &Waker) {
        critical_section::with(|locked| self.0.borrow_ref_mut(locked).schedule_wake(at, waker));
    }
}

time_driver_impl!(static DRIVER: SysTickDriver = SysTickDriver(Mutex::new(RefCell::new(Queue::new()))));

#[cortex_m_rt::exception]
fn SysTick() {
    board::tick();
    let now = board::now();
    critical_section::with(|locked| DRIVER.0.borrow_ref_mut(locked).next_expiration(now));
}

#[embassy_executor::task]
async fn blink() {
    loop {
        Timer::after_millis(30).await;
        board::print(c"blink\n");
    }
}

#[embassy_executor::task]
async fn report() {
    for _ in 0..2 {
        Timer::after_millis(50).await;
        board::print(c"report\n");
    }
    board::exit();
}

// `#[embassy_executor::main]` would add a third task.
#[cortex_m_rt::entry]
fn main() -> ! {
    board::start_clock();
    let mut executor = Executor::new();
    // SAFETY: `main` never returns. Embassy's own macro does the same.
    let executor: &'static mut Executor = unsafe { &mut *&raw mut executor };
    executor.run(|spawner| {
        spawner.spawn(blink().unwrap());
        spawner.spawn(report().unwrap());
    })
}
