//! Channels and locks for the tasks of one thread, and a bridge from callbacks on any thread.
//!
//! | To | Use |
//! | --- | --- |
//! | Pass many messages to one task | [`mpsc::channel`] |
//! | Pass one value | [`oneshot::channel`] |
//! | Keep data to one task across a suspension | [`Mutex`] |
//! | Limit how many tasks do something at once | [`Semaphore`] |
//! | Wake tasks without giving them a value | [`Notify`] |
//! | Await an API that takes a callback | [`from_callback`] |
//!
//! After 128 operations that were ready in one poll, the next makes its task yield first.

// The rule of every file here: finish changing the state, let go of it, and only then run code that
// is not ours. A waker or a message's destructor may come straight back in.
#![forbid(unsafe_code)]

mod callback;
pub mod mpsc;
mod mutex;
mod notify;
pub mod oneshot;
pub(crate) mod remote;
mod semaphore;
mod wait_queue;
mod waker;

pub use callback::{Callback, CallbackDropped, FromCallback, from_callback};
pub use mutex::{Lock, Mutex, MutexGuard, TryLockError};
pub use notify::{Notified, Notify};
pub use semaphore::{
    Acquire, AcquireError, OwnedSemaphorePermit, Permit, Semaphore, SemaphorePermit,
    TryAcquireError,
};
