//! Asking the processor for memory before it is needed.
//!
//! Tasks wake in no relation to where they lie, so in a crowd each one is a cache miss. The wait for
//! the next task can pass while this one is dealt with.

const CACHE_LINE: usize = 64;

/// Fetches the start of a task: its header and the first of its future. It is only a hint, so any
/// address will do.
#[inline(always)]
pub(crate) fn prefetch<T>(task: *const T) {
    fetch_line(task.cast());
    fetch_line(task.wrapping_byte_add(CACHE_LINE).cast());
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
#[inline(always)]
fn fetch_line(address: *const i8) {
    use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: the target has the instruction, which gives no value and cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

/// Stable Rust has no portable way to ask.
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse")))]
fn fetch_line(_: *const i8) {}
