//! A lock that can be held across a suspension: a semaphore with one permit, and a `RefCell`.

use core::cell::{RefCell, RefMut};
use core::fmt;
use core::ops::{Deref, DerefMut};
use core::pin::Pin;
use core::task::{Context, Poll};

use super::{Acquire, Semaphore, SemaphorePermit};
use crate::error::impl_error;

/// Keeps a value to one task at a time, even across suspensions.
///
/// Tasks get the lock in the order in which they began to wait. A panic releases it, and does not
/// poison it. It is not `Sync`: share it among the tasks of one thread, with an `Rc`. For data that
/// is not held across a suspension, a `RefCell` is enough.
///
/// ```
/// use std::rc::Rc;
/// use coro_core::sync::Mutex;
/// use coro_core::{async_fn, await_task, run, spawn, yield_now};
///
/// #[async_fn]
/// fn write_twice(page: Rc<Mutex<String>>, letter: char) {
///     let mut text = await_task!(page.lock());
///     text.push(letter);
///     yield_now!();
///     text.push(letter);
/// }
///
/// let page = Rc::new(Mutex::default());
/// spawn(write_twice(Rc::clone(&page), 'a'));
/// spawn(write_twice(Rc::clone(&page), 'b'));
/// run();
/// assert_eq!(*page.try_lock().unwrap(), "aabb");
/// ```
pub struct Mutex<T: ?Sized> {
    semaphore: Semaphore,
    /// Borrowed only by whoever has the permit.
    value: RefCell<T>,
}

impl<T> Mutex<T> {
    /// Makes an unlocked mutex. It allocates only when a task has to wait.
    pub const fn new(value: T) -> Self {
        Self { semaphore: Semaphore::new(1), value: RefCell::new(value) }
    }

    /// Takes the value out.
    pub fn into_inner(self) -> T {
        self.value.into_inner()
    }
}

impl<T: ?Sized> Mutex<T> {
    /// Waits for the lock. A task that already holds it waits for ever.
    ///
    /// # Cancellation
    ///
    /// Dropping the future leaves the queue. If it had been given the lock, the next waiter gets it.
    pub fn lock(&self) -> Lock<'_, T> {
        Lock { mutex: self, acquire: self.semaphore.acquire() }
    }

    /// Takes the lock without waiting.
    ///
    /// # Errors
    ///
    /// If it is held, or has been handed to a waiting task.
    pub fn try_lock(&self) -> Result<MutexGuard<'_, T>, TryLockError> {
        self.semaphore.try_acquire().map(|permit| self.guard(permit)).or(Err(TryLockError(())))
    }

    /// Lends the value without locking, since `&mut` shows that nobody else has the mutex.
    pub fn get_mut(&mut self) -> &mut T {
        self.value.get_mut()
    }

    fn guard<'a>(&'a self, _permit: SemaphorePermit<'a>) -> MutexGuard<'a, T> {
        MutexGuard { value: self.value.borrow_mut(), _permit }
    }
}

impl<T: Default> Default for Mutex<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> From<T> for Mutex<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Mutex<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut mutex = f.debug_struct("Mutex");
        match self.try_lock() {
            Ok(guard) => mutex.field("data", &guard),
            Err(_) => mutex.field("data", &format_args!("<locked>")),
        };
        mutex.finish()
    }
}

/// The future of [`Mutex::lock`].
#[must_use = "the lock is not taken unless this is awaited"]
pub struct Lock<'a, T: ?Sized> {
    mutex: &'a Mutex<T>,
    acquire: Acquire<&'a Semaphore>,
}

impl<'a, T: ?Sized> Future for Lock<'a, T> {
    type Output = MutexGuard<'a, T>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let permit = Pin::new(&mut self.acquire).poll(cx);
        permit.map(|permit| self.mutex.guard(permit.expect("its semaphore is never closed")))
    }
}

impl<T: ?Sized> fmt::Debug for Lock<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lock").finish_non_exhaustive()
    }
}

/// Lends the value of a locked [`Mutex`], and unlocks it when dropped.
#[must_use = "the mutex is unlocked as soon as this is dropped"]
pub struct MutexGuard<'a, T: ?Sized> {
    /// First, so that the borrow has ended when the next task is woken.
    value: RefMut<'a, T>,
    _permit: SemaphorePermit<'a>,
}

impl<T: ?Sized> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

// So that `guard.push(await_task!(..))` compiles.
impl<T: ?Sized> crate::machine::StandardPointer for MutexGuard<'_, T> {}

impl<T: ?Sized> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for MutexGuard<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: ?Sized + fmt::Display> fmt::Display for MutexGuard<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

/// [`Mutex::try_lock`] would have had to wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TryLockError(());

impl_error!(TryLockError { _ => "the mutex is locked" });
