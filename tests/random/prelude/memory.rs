//! What shows where a value is, and whether it is still there.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::Debug;
use std::hint::black_box;
use std::ptr;

use crate::futures::pause;
use crate::world::{self, log};

/// Overwrites what is freed, so that a pointer into a dropped future reads garbage.
struct Scribbler;

#[global_allocator]
static ALLOCATOR: Scribbler = Scribbler;

// SAFETY: every block comes from `System` and goes back to it, with the same layout.
unsafe impl GlobalAlloc for Scribbler {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is the one that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives up a live block of this layout.
        unsafe {
            block.write_bytes(0x5A, layout.size());
            System.dealloc(black_box(block), layout);
        }
    }
}

/// Logs `value` once the future has been dropped.
pub fn remember(value: &'static impl Debug) {
    world::with(|world| world.remembered.push(value));
}

/// A number, so that nothing shows that a borrow lasts.
pub fn address<T>(value: &T) -> usize {
    ptr::from_ref(value).addr()
}

pub fn same_address<T>(earlier: usize, value: &T) {
    log(format_args!("same address: {}", earlier == address(value)));
}

pub fn same_place<T>(first: *const T, second: *const T) {
    log(format_args!("same place: {}", first == second));
}

/// Keeps `target` for `complete`, as a kernel keeps a buffer.
pub fn submit(key: &'static str, target: *mut u32) {
    world::with(|world| world.submitted.insert(key, target));
}

/// # Safety
///
/// The pointer last submitted under `key` must still be good for reads and writes.
pub unsafe fn complete(key: &'static str) {
    let target = world::with(|world| world.submitted[key]);
    // SAFETY: the caller's promise.
    log(format_args!("complete {}", unsafe { target.replace(77) }));
}

/// # Safety
///
/// `target` must be good for writes until the future ends.
pub async unsafe fn overwrite(target: *mut u32) -> u32 {
    pause().await;
    // SAFETY: the caller's promise.
    unsafe { target.write(88) };
    1
}
