//! Where a task lives: a slot of a `static`, with a header and then the future's bytes.

use core::cell::UnsafeCell;
use core::mem::{self, MaybeUninit};
use core::pin::Pin;
use core::ptr::NonNull;
use core::task::{Context, Poll};

use super::layout::{Align, Alignment};
use super::task::{Header, Task};
use super::{Full, Spawner};

/// Declares a [`Pool`](crate::embedded::Pool) whose slots fit the future that a function returns.
/// See the [module](crate::embedded) for an example.
#[doc(hidden)]
#[macro_export]
macro_rules! __task_pool {
    ($(#[$attribute:meta])* $visibility:vis static $name:ident: [$function:expr; $slots:expr] $(;)?) => {
        $(#[$attribute])*
        $visibility static $name: $crate::embedded::Pool<
            { $crate::embedded::layout::of_future(&$function).size() },
            { $crate::embedded::layout::of_future(&$function).align() },
            { $slots },
        > = $crate::embedded::Pool::new();
    };
}

/// Room for `SLOTS` tasks at a time, each of up to `SIZE` bytes and aligned to at most `ALIGN`.
/// [`task_pool!`](super::task_pool) works those two out.
///
/// ```
/// # use coro_core::embedded::{Pool, ReadyQueue};
/// # static READY: ReadyQueue = ReadyQueue::new();
/// # let spawner = READY.claim().unwrap().spawner();
/// static POOL: Pool<16, 4, 1> = Pool::new();
/// let words = [0_u32; 2];
/// POOL.spawn(spawner, async move { drop(words) }).unwrap();
/// ```
///
/// A future that is too large does not build:
///
/// ```compile_fail,E0080
/// # use coro_core::embedded::{Pool, ReadyQueue};
/// # static READY: ReadyQueue = ReadyQueue::new();
/// # let spawner = READY.claim().unwrap().spawner();
/// static POOL: Pool<4, 4, 1> = Pool::new();
/// let words = [0_u32; 2];
/// POOL.spawn(spawner, async move { drop(words) }).unwrap();
/// ```
///
/// Nor does one that needs more alignment:
///
/// ```compile_fail,E0080
/// # use coro_core::embedded::{Pool, ReadyQueue};
/// # static READY: ReadyQueue = ReadyQueue::new();
/// # let spawner = READY.claim().unwrap().spawner();
/// static POOL: Pool<16, 2, 1> = Pool::new();
/// let words = [0_u32; 2];
/// POOL.spawn(spawner, async move { drop(words) }).unwrap();
/// ```
pub struct Pool<const SIZE: usize, const ALIGN: usize, const SLOTS: usize>
where
    Align<ALIGN>: Alignment,
{
    slots: [Slot<SIZE, <Align<ALIGN> as Alignment>::Marker>; SLOTS],
}

impl<const SIZE: usize, const ALIGN: usize, const SLOTS: usize> Pool<SIZE, ALIGN, SLOTS>
where
    Align<ALIGN>: Alignment,
{
    /// Every slot is free. The value is all zeros, so it takes no flash.
    #[expect(clippy::new_without_default, reason = "only a `static` is of use")]
    pub const fn new() -> Self {
        Self { slots: [const { Slot::new() }; SLOTS] }
    }

    /// Moves the future into a free slot, and queues it on the spawner's scheduler, unpolled.
    ///
    /// # Errors
    ///
    /// Hands the future back if every slot holds an unfinished task.
    pub fn spawn<F>(&'static self, spawner: Spawner, future: F) -> Result<(), Full<F>>
    where
        F: Future<Output = ()> + 'static,
    {
        const {
            assert!(size_of::<F>() <= SIZE, "the future is larger than the pool's slots");
            assert!(align_of::<F>() <= ALIGN, "the future needs more alignment than the pool has");
        }
        let poll = Slot::<SIZE, <Align<ALIGN> as Alignment>::Marker>::poll::<F>;
        for slot in &self.slots {
            let header = NonNull::from(slot).cast();
            // SAFETY: a spawner stays where its queue was claimed, and the slot is filled next.
            if let Some(task) = unsafe { Task::reserve(header, poll, spawner.queue) } {
                // SAFETY: the slot is reserved, and the future fits.
                unsafe { slot.future.get().cast::<F>().write(future) };
                task.park();
                return Ok(());
            }
        }
        refuse(future)
    }
}

/// This is a function of its own so that a debug build makes room for its copies only on a refusal.
fn refuse<F>(future: F) -> Result<(), Full<F>> {
    Err(Full(future))
}

/// `repr(C)`, so that a pointer to the header is one to the slot.
#[repr(C)]
struct Slot<const SIZE: usize, Marker> {
    header: Header,
    align: [Marker; 0],
    future: UnsafeCell<MaybeUninit<[u8; SIZE]>>,
}

// SAFETY: locked-means-alone covers the header, and futures-stay-local the rest.
unsafe impl<const SIZE: usize, Marker> Sync for Slot<SIZE, Marker> {}

impl<const SIZE: usize, Marker> Slot<SIZE, Marker> {
    const fn new() -> Self {
        Self { header: Header::new(), align: [], future: UnsafeCell::new(MaybeUninit::uninit()) }
    }

    /// Polls the future, and drops it if it finishes or panics.
    ///
    /// # Safety
    ///
    /// `header` starts a slot of this type with a live `F`, whose `Task` the caller holds.
    unsafe fn poll<F: Future<Output = ()>>(
        header: NonNull<Header>,
        cx: &mut Context<'_>,
    ) -> Poll<()> {
        struct DropInPlace<F>(*mut F);

        impl<F> Drop for DropInPlace<F> {
            fn drop(&mut self) {
                // SAFETY: the future is alive, and the task ends with this poll.
                unsafe { self.0.drop_in_place() };
            }
        }

        // SAFETY: the caller's promise.
        let future =
            DropInPlace(unsafe { header.cast::<Self>().as_ref() }.future.get().cast::<F>());
        // SAFETY: task-means-future. A static never moves, and is reused only after the drop.
        let poll = unsafe { Pin::new_unchecked(&mut *future.0) }.poll(cx);
        if poll.is_pending() {
            mem::forget(future);
        }
        poll
    }
}
