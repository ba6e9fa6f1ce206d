//! Provided buffers: empty blocks, from which the kernel picks one when bytes arrive. So a receive
//! that waits holds no memory.

use core::mem;
use core::ptr::NonNull;
use std::boxed::Box;
use std::io;
use std::rc::Rc;
use std::vec::Vec;

use io_uring::IoUring;
use io_uring::types::BufRingEntry;

use crate::uring::buffer::{BLOCK_SIZE, Buffer, Pool};

/// The number by which a receive names this ring.
pub(super) const GROUP: u16 = 0;
/// A power of two, as the kernel requires.
const BLOCKS: u16 = 256;

/// The list of blocks that the kernel reads. It must begin a page, whatever the size of a page.
#[repr(C, align(65536))]
struct Entries([BufRingEntry; BLOCKS as usize]);

pub(super) struct BufRing {
    /// From a `Box`, which would claim that nobody else reads it.
    entries: NonNull<Entries>,
    /// How many blocks were ever provided. It wraps.
    tail: u16,
    /// By the id that the kernel reports. Each is empty, has room for `BLOCK_SIZE` bytes, and
    /// belongs to the kernel until a completion names it.
    blocks: Vec<Vec<u8>>,
    pool: Rc<Pool>,
}

impl BufRing {
    /// # Safety
    ///
    /// It must be kept until `ring` has no receive in flight, and will start no other.
    pub(super) unsafe fn register(ring: &IoUring, pool: Rc<Pool>) -> io::Result<Self> {
        // SAFETY: an entry is only integers.
        let entries = unsafe { Box::<Entries>::new_zeroed().assume_init() };
        let blocks = (0..BLOCKS).map(|_| pool.take().expect("the pool has enough"));
        let blocks = blocks.collect();
        let mut buf_ring =
            Self { entries: NonNull::from(Box::leak(entries)), tail: 0, blocks, pool };
        (0..BLOCKS).for_each(|id| buf_ring.provide(id));
        let address = buf_ring.entries.as_ptr() as u64;
        // SAFETY: the list has `BLOCKS` entries, and the caller keeps it while receives read it.
        unsafe { ring.submitter().register_buf_ring_with_flags(address, BLOCKS, GROUP, 0) }?;
        Ok(buf_ring)
    }

    /// Takes what the kernel put in a block, and fills the gap at once. So however many buffers
    /// some tasks hold on to, the others can still receive.
    ///
    /// # Safety
    ///
    /// A completion must have just reported `len` bytes in block `id`.
    pub(super) unsafe fn take(&mut self, id: u16, len: usize) -> Buffer {
        let block = &mut self.blocks[usize::from(id)];
        // SAFETY: the kernel wrote that many bytes, and has let go of the block.
        unsafe { block.set_len(len) };
        let buffer = match (len > 0).then(|| self.pool.take()).flatten() {
            Some(spare) => self.pool.lend(mem::replace(block, spare)),
            None => Buffer::from(block.as_slice()),
        };
        block.clear();
        self.provide(id);
        buffer
    }

    fn provide(&mut self, id: u16) {
        let first = self.entries.as_ptr().cast::<BufRingEntry>();
        // SAFETY: the index is within the list. There are as many entries as blocks and this block
        // is not provided, so the kernel has finished with the entry at the tail.
        let entry = unsafe { &mut *first.add(usize::from(self.tail % BLOCKS)) };
        entry.set_addr(self.blocks[usize::from(id)].as_mut_ptr() as u64);
        entry.set_len(BLOCK_SIZE as u32);
        entry.set_bid(id);
        self.tail = self.tail.wrapping_add(1);
        // SAFETY: `first` begins the list, whose entries up to the tail are filled in.
        unsafe { BufRingEntry::publish_tail(first, self.tail) };
    }
}

impl Drop for BufRing {
    fn drop(&mut self) {
        // SAFETY: it came from a `Box`, and no receive reads it any more: see `register`.
        drop(unsafe { Box::from_raw(self.entries.as_ptr()) });
    }
}
