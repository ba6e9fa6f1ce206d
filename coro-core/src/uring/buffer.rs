//! Bytes that can be handed to the kernel, and the pool that they come from.

use core::cell::{Cell, RefCell};
use core::ops::{Deref, DerefMut};
use core::{fmt, mem};
use std::rc::Rc;
use std::vec::Vec;

/// The capacity of a pool's blocks, and so the most that one receive gives.
pub(super) const BLOCK_SIZE: usize = 16 * 1024;
/// The most blocks that a pool makes: 16 MiB.
const MAX_BLOCKS: usize = 1024;

/// Blocks of memory, made as they are first needed and then used again.
#[derive(Default)]
pub(super) struct Pool {
    spare: RefCell<Vec<Vec<u8>>>,
    made: Cell<usize>,
}

impl Pool {
    /// An empty block, or `None` if all are in use.
    pub(super) fn take(&self) -> Option<Vec<u8>> {
        self.spare.borrow_mut().pop().or_else(|| {
            (self.made.get() < MAX_BLOCKS).then(|| {
                self.made.update(|made| made + 1);
                Vec::with_capacity(BLOCK_SIZE)
            })
        })
    }

    /// Wraps a block from [`take`](Self::take), so that dropping it brings it back.
    pub(super) fn lend(self: &Rc<Self>, block: Vec<u8>) -> Buffer {
        Buffer { block, start: 0, pool: Some(Rc::clone(self)) }
    }

    /// An empty buffer with room for `len` bytes: one of the pool's, if it can be.
    pub(super) fn with_capacity(self: &Rc<Self>, len: usize) -> Buffer {
        match (len <= BLOCK_SIZE).then(|| self.take()).flatten() {
            Some(block) => self.lend(block),
            None => Vec::with_capacity(len).into(),
        }
    }
}

/// Owned bytes, which an operation keeps for as long as the kernel uses them.
///
/// It dereferences to `[u8]`. One that was received goes back to its pool when it is dropped, and
/// can be sent on with no copy.
///
/// ```
/// use coro_core::uring::Buffer;
///
/// let mut buffer = Buffer::from("> hello");
/// buffer.advance(2);
/// buffer.make_ascii_uppercase();
/// assert_eq!(&buffer[..], b"HELLO");
/// ```
#[derive(Default)]
pub struct Buffer {
    pub(super) block: Vec<u8>,
    start: usize,
    pool: Option<Rc<Pool>>,
}

impl Buffer {
    /// Discards the first `count` bytes, without moving the rest.
    ///
    /// # Panics
    ///
    /// If there are fewer than `count`.
    #[track_caller]
    pub fn advance(&mut self, count: usize) {
        assert!(count <= self.len(), "cannot advance {count} bytes in a buffer of {}", self.len());
        self.start += count;
    }

    /// Keeps only the first `len` bytes, or all if there are fewer.
    pub fn truncate(&mut self, len: usize) {
        self.block.truncate(self.start.saturating_add(len));
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let Some(pool) = &self.pool {
            self.block.clear();
            pool.spare.borrow_mut().push(mem::take(&mut self.block));
        }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.block[self.start..]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.block[self.start..]
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// A `Vec<u8>` or a `String` is taken as it is, and a slice is copied.
impl<T: Into<Vec<u8>>> From<T> for Buffer {
    fn from(bytes: T) -> Self {
        Self { block: bytes.into(), start: 0, pool: None }
    }
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "b\"{}\"", self.escape_ascii())
    }
}
