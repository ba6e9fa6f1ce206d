//! Runs `examples/lease.rs`, which needs no scheduler: `cargo run --bin lease`.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

macro_rules! println {
    ($($arguments:tt)*) => { cortex_m_semihosting::hprintln!($($arguments)*) };
}

#[path = "../exit.rs"]
mod exit;
#[path = "../../../lease.rs"]
mod lease;

// Semihosting takes a critical section, which this crate implements.
use cortex_m as _;
use cortex_m_semihosting::debug;

#[cortex_m_rt::entry]
fn main() -> ! {
    lease::main();
    exit::exit(debug::EXIT_SUCCESS)
}
