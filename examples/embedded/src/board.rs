//! What depends on the board: a clock that counts SysTick interrupts.

use core::cell::Cell;

use coro_core::embedded::{Clock, Tick};
use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use critical_section::Mutex;

const CORE_HERTZ: u32 = 12_500_000;

pub struct SysTickClock(Mutex<Cell<Tick>>);

impl SysTickClock {
    pub const fn new() -> Self {
        Self(Mutex::new(Cell::new(Tick::new(0))))
    }

    pub fn start(&self, mut systick: SYST) {
        systick.set_clock_source(SystClkSource::Core);
        systick.set_reload(CORE_HERTZ / Self::TICKS_PER_SECOND - 1);
        systick.clear_current();
        systick.enable_interrupt();
        systick.enable_counter();
    }

    pub fn advance(&self) {
        critical_section::with(|locked| self.0.borrow(locked).update(|now| now.after(1)));
    }
}

impl Clock for SysTickClock {
    const TICKS_PER_SECOND: u32 = 100;

    fn now(&self) -> Tick {
        critical_section::with(|locked| self.0.borrow(locked).get())
    }
}
