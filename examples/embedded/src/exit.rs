//! How a program ends under QEMU.

use core::panic::PanicInfo;

use cortex_m_semihosting::{debug, heprintln};

/// Ends QEMU.
pub fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    heprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}
