//! The two queues that are shared with the kernel. All the `unsafe` of `uring` is in this module.
//!
//! It rests on three invariants:
//!
//! - *owned-until-complete*: an [`Operation`] owns the memory and the descriptor that its entry
//!   names. It stays in [`Kernel::flights`] until its own completion is reaped, whatever becomes of
//!   the future or the socket.
//! - *one-key-one-completion*: an entry carries its operation's key, and is answered once. Only
//!   that answer frees the key: the answer to a cancellation does not.
//! - *drained-before-freed*: [`Kernel::drain`] cancels every operation and waits for it. A
//!   `Kernel` that is dropped with any still in flight leaks them, and its shelf.

mod operation;
mod shelf;

use core::mem::{self, ManuallyDrop};
use core::task::Waker;
use core::time::Duration;
use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::rc::Rc;
use std::vec::Vec;

use io_uring::types::{CancelBuilder, Fd, SubmitArgs, Timespec};
use io_uring::{EnterFlags, IoUring, opcode, squeue};
use slab::Slab;

use super::buffer::Pool;
pub(super) use operation::{Accepted, Operation, PeerAddress};
use shelf::Shelf;

/// The most entries that one system call submits.
const SUBMISSIONS: u32 = 256;
/// The kernel keeps any completions beyond these for the next call.
const COMPLETIONS: u32 = 4096;
/// What a cancellation carries in place of a key.
const NO_KEY: u64 = u64::MAX;
/// The kernel takes a far longer wait for one that is over.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);
/// A cancellation can miss an operation that a kernel thread is just starting.
const CANCEL_AGAIN_AFTER: Duration = Duration::from_millis(10);

/// Names an operation until it completes.
#[derive(Clone, Copy)]
pub(super) struct Key(usize);

struct Flight {
    operation: Operation,
    cancelled: bool,
}

pub(super) struct Kernel {
    ring: IoUring,
    flights: Slab<Flight>,
    /// Entries that are not yet in the submission queue. They keep their order, so a cancellation
    /// cannot hit a later operation that has the same key or descriptor.
    waiting: VecDeque<squeue::Entry>,
    shelf: ManuallyDrop<Shelf>,
}

impl Kernel {
    pub(super) fn new(pool: Rc<Pool>) -> io::Result<Self> {
        // The kernel finishes operations only when this thread asks, and so never interrupts it.
        let ring = IoUring::builder()
            .setup_single_issuer()
            .setup_defer_taskrun()
            .setup_submit_all()
            .setup_cqsize(COMPLETIONS)
            .build(SUBMISSIONS)?;
        // SAFETY: *drained-before-freed*.
        let shelf = ManuallyDrop::new(unsafe { Shelf::register(&ring, pool) }?);
        Ok(Self { ring, flights: Slab::new(), waiting: VecDeque::new(), shelf })
    }

    pub(super) fn in_flight(&self) -> usize {
        self.flights.len()
    }

    /// Queues `operation` for the next [`exchange`](Self::exchange).
    pub(super) fn start(&mut self, operation: Operation) -> Key {
        let key = self.flights.insert(Flight { operation, cancelled: false });
        self.waiting.push_back(self.flights[key].operation.entry().user_data(key as u64));
        Key(key)
    }

    /// Asks for an early completion. The operation may still succeed.
    pub(super) fn cancel(&mut self, key: Key) {
        self.flights[key.0].cancelled = true;
        self.queue_cancellation(CancelBuilder::user_data(key.0 as u64));
    }

    /// Cancels whatever uses `fd`. The kernel has to look through all operations for it.
    pub(super) fn cancel_users_of(&mut self, fd: &OwnedFd) {
        self.queue_cancellation(CancelBuilder::fd(Fd(fd.as_raw_fd())).all());
    }

    fn queue_cancellation(&mut self, of: CancelBuilder) {
        self.waiting.push_back(opcode::AsyncCancel2::new(of).build().user_data(NO_KEY));
    }

    /// Submits all that is queued, waits up to `limit` for a completion, and delivers those that
    /// have come. That is one system call, unless the submission queue is too short.
    ///
    /// Gives the number of completions, and adds their waiters to `woken`.
    pub(super) fn exchange(
        &mut self,
        limit: Option<Duration>,
        woken: &mut Vec<Waker>,
    ) -> io::Result<usize> {
        let mut reaped = 0;
        loop {
            self.fill_submission_queue();
            let may_wait = reaped == 0 && self.waiting.is_empty();
            self.enter(if may_wait { limit } else { Some(Duration::ZERO) })?;
            reaped += self.reap(woken);
            if self.waiting.is_empty() {
                return Ok(reaped);
            }
        }
    }

    fn fill_submission_queue(&mut self) {
        let mut queue = self.ring.submission();
        while let Some(entry) = self.waiting.front() {
            // SAFETY: *owned-until-complete*. A cancellation points at nothing.
            if unsafe { queue.push(entry) }.is_err() {
                break;
            }
            self.waiting.pop_front();
        }
    }

    fn enter(&mut self, limit: Option<Duration>) -> io::Result<()> {
        let queued = self.ring.submission().len() as u32;
        let wanted = u32::from(limit != Some(Duration::ZERO));
        // Without `GETEVENTS` nothing is finished, and a scheduler that never waits gets no I/O.
        let mut flags = EnterFlags::GETEVENTS | EnterFlags::EXT_ARG;
        // Otherwise an idle server shows up as a processor that waits for a disk.
        flags.set(EnterFlags::NO_IOWAIT, self.ring.params().is_feature_no_iowait());
        let timeout = limit.map(|limit| Timespec::from(limit.min(LONGEST_WAIT)));
        let arguments = match &timeout {
            Some(timeout) => SubmitArgs::new().timespec(timeout),
            None => SubmitArgs::new(),
        };
        let submitter = self.ring.submitter();
        // SAFETY: `EXT_ARG` calls for a `SubmitArgs`, whose timeout outlives the call.
        let Err(error) =
            (unsafe { submitter.enter(queued, wanted, flags.bits(), Some(&arguments)) })
        else {
            return Ok(());
        };
        match error.raw_os_error() {
            // Time is up, a signal came, or the kernel needs room. What it did not take stays queued.
            Some(libc::ETIME | libc::EINTR | libc::EBUSY | libc::EAGAIN) => Ok(()),
            _ => Err(error),
        }
    }

    fn reap(&mut self, woken: &mut Vec<Waker>) -> usize {
        let completions = self.ring.completion();
        let count = completions.len();
        for completion in completions.filter(|completion| completion.user_data() != NO_KEY) {
            let key = completion.user_data();
            let flight = &mut self.flights[key as usize];
            let found_shelf_bare = completion.result() == -libc::ENOBUFS
                && matches!(flight.operation, Operation::Receive { .. });
            if found_shelf_bare && !flight.cancelled {
                // This loop restocks it, and the receive goes again before any task can ask for more.
                self.waiting.push_back(flight.operation.entry().user_data(key));
                continue;
            }
            let operation = self.flights.remove(key as usize).operation;
            // SAFETY: *one-key-one-completion*.
            unsafe { operation.complete(&completion, &mut self.shelf, woken) };
        }
        count
    }

    /// Cancels every operation, and waits until the kernel has let go of them all.
    pub(super) fn drain(&mut self, woken: &mut Vec<Waker>) -> io::Result<()> {
        let mut reaped = 0;
        while !self.flights.is_empty() {
            if reaped == 0 {
                self.flights.iter_mut().for_each(|(_, flight)| flight.cancelled = true);
                self.queue_cancellation(CancelBuilder::any());
                self.exchange(Some(Duration::ZERO), woken)?;
            }
            if !self.flights.is_empty() {
                reaped = self.exchange(Some(CANCEL_AGAIN_AFTER), woken)?;
            }
        }
        Ok(())
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // Closing the ring does not wait, so the kernel could still write to what is in flight.
        if !self.flights.is_empty() {
            mem::forget(mem::take(&mut self.flights));
        } else {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.shelf) };
        }
    }
}
