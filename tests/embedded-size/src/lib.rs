//! What both programs share: a count of SysTick interrupts, output, and a panic that only stops.

#![no_std]

use core::cell::Cell;
use core::ffi::CStr;

use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_semihosting::{debug, nr, syscall1};
use critical_section::Mutex;

pub const TICKS_PER_SECOND: u32 = 1000;

static TICKS: Mutex<Cell<u64>> = Mutex::new(Cell::new(0));

pub fn start_clock() {
    let mut systick = cortex_m::Peripherals::take().unwrap().SYST;
    systick.set_clock_source(SystClkSource::Core);
    systick.set_reload(12_500_000 / TICKS_PER_SECOND - 1);
    systick.clear_current();
    systick.enable_interrupt();
    systick.enable_counter();
}

pub fn tick() {
    critical_section::with(|locked| TICKS.borrow(locked).update(|ticks| ticks + 1));
}

pub fn now() -> u64 {
    critical_section::with(|locked| TICKS.borrow(locked).get())
}

pub fn print(text: &CStr) {
    // SAFETY: the call takes a string that ends in a zero.
    unsafe { syscall1(nr::WRITE0, text.as_ptr() as usize) };
}

pub fn exit() {
    debug::exit(debug::EXIT_SUCCESS);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    cortex_m::asm::udf()
}
