//! The two queues that are shared with the kernel. All the `unsafe` of `uring` is in this module.
//!
//! It rests on three invariants:
//!
//! - *owned-until-complete*: an [`Operation`] owns the memory and the descriptor that its entry
//!   names. Once submitted, it stays in [`Kernel::in_flight`] until its own completion is reaped,
//!   whatever becomes of the future or the socket.
//! - *one-key-one-completion*: an entry carries its operation's key, and completes once. Only that
//!   completion frees the key: the completion of a cancellation does not.
//! - *drained-before-freed*: [`Kernel::drain`] cancels every operation and waits for it. A
//!   `Kernel` that is dropped with any still in flight leaks them, and its provided buffers.

mod buf_ring;
mod operation;

use core::mem::{self, ManuallyDrop};
use core::task::Waker;
use core::time::Duration;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::vec::Vec;

use io_uring::types::{SubmitArgs, Timespec};
use io_uring::{EnterFlags, IoUring, cqueue, opcode};
use slab::Slab;

use super::buffer::Pool;
use buf_ring::BufRing;
pub(super) use operation::{Accepted, Operation, SharedFd};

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
pub(super) const NO_WAIT: Option<Duration> = Some(Duration::ZERO);

/// Names an operation until it completes.
pub(super) type Key = usize;

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The kernel has not seen it.
    Queued,
    Submitted,
    Cancelled,
}

enum Submission {
    Start(Key),
    Cancel(Key),
}

pub(super) struct Kernel {
    ring: IoUring,
    in_flight: Slab<(Operation, State)>,
    /// What is not yet in the submission queue. It keeps its order, so a cancellation cannot hit a
    /// later operation that has the same key.
    backlog: VecDeque<Submission>,
    buf_ring: ManuallyDrop<BufRing>,
    /// The wakers of what has completed, for the owner to call.
    pub(super) woken: Vec<Waker>,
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
        let buf_ring = ManuallyDrop::new(unsafe { BufRing::register(&ring, pool) }?);
        let (in_flight, backlog, woken) = Default::default();
        Ok(Self { ring, in_flight, backlog, buf_ring, woken })
    }

    pub(super) fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    pub(super) fn has_file_operations(&self) -> bool {
        self.in_flight.iter().any(|(_, (operation, state))| {
            let code = operation.entry.get_opcode() as u8;
            *state != State::Cancelled && matches!(code, opcode::OpenAt::CODE | opcode::Read::CODE)
        })
    }

    /// Queues `operation` for the next [`submit_and_wait`](Self::submit_and_wait).
    pub(super) fn start(&mut self, operation: Operation) -> Key {
        let key = self.in_flight.insert((operation, State::Queued));
        self.backlog.push_back(Submission::Start(key));
        key
    }

    /// An operation that the kernel has not seen never happens. Any other may still succeed, and
    /// its cancellation is submitted now: the scheduler may never turn again, and a socket stays
    /// open for as long as an operation on it.
    pub(super) fn cancel(&mut self, keys: impl IntoIterator<Item = Key>) {
        // These stay unseen, since their futures may be the next to be dropped.
        let held_back = mem::take(&mut self.backlog);
        for key in keys {
            let (operation, state) = &mut self.in_flight[key];
            if mem::replace(state, State::Cancelled) == State::Queued {
                // The backlog still names the key, so a no-op takes the operation's place.
                let error = io::Error::from_raw_os_error(libc::ECANCELED);
                (mem::replace(operation, Operation::nop()).complete)(Err(error), &mut self.woken);
            } else {
                self.backlog.push_back(Submission::Cancel(key));
            }
        }
        if !self.backlog.is_empty() {
            // One call finishes only so many. If one fails, so will the next turn, which reports it.
            while let Ok(1..) = self.submit_and_wait(NO_WAIT) {}
        }
        let unsubmitted = mem::replace(&mut self.backlog, held_back);
        self.backlog.extend(unsubmitted);
    }

    /// Cancels the operations whose descriptor passes `test`. It has to look through them all.
    pub(super) fn cancel_where(&mut self, test: impl Fn(Option<&SharedFd>) -> bool) {
        let chosen =
            self.in_flight.iter().filter(|(_, (operation, _))| test(operation.fd.as_ref()));
        self.cancel(chosen.map(|(key, _)| key).collect::<Vec<_>>());
    }

    /// Submits the backlog, waits up to `limit` for a completion, and delivers and counts those
    /// that have come. That is one system call, unless the submission queue is too short.
    pub(super) fn submit_and_wait(&mut self, limit: Option<Duration>) -> io::Result<usize> {
        let mut reaped = 0;
        loop {
            self.fill_submission_queue();
            self.enter(if reaped == 0 && self.backlog.is_empty() { limit } else { NO_WAIT })?;
            reaped += self.reap();
            if self.backlog.is_empty() {
                return Ok(reaped);
            }
        }
    }

    fn fill_submission_queue(&mut self) {
        let mut queue = self.ring.submission();
        let count = self.backlog.len().min(queue.capacity() - queue.len());
        for submission in self.backlog.drain(..count) {
            let entry = match submission {
                Submission::Start(key) => {
                    let (operation, state) = &mut self.in_flight[key];
                    *state = State::Submitted;
                    operation.entry.clone().user_data(key as u64)
                }
                Submission::Cancel(key) => {
                    opcode::AsyncCancel::new(key as u64).build().user_data(NO_KEY)
                }
            };
            // SAFETY: *owned-until-complete*. A cancellation points at nothing.
            unsafe { queue.push(&entry) }.expect("there is room");
        }
    }

    fn enter(&mut self, limit: Option<Duration>) -> io::Result<()> {
        let queued = self.ring.submission().len() as u32;
        let wanted = u32::from(limit != NO_WAIT);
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
        let entered = unsafe { submitter.enter(queued, wanted, flags.bits(), Some(&arguments)) };
        match entered.as_ref().err().and_then(io::Error::raw_os_error) {
            // Time is up, a signal came, or the kernel needs room. What it did not take stays queued.
            Some(libc::ETIME | libc::EINTR | libc::EBUSY | libc::EAGAIN) => Ok(()),
            _ => entered.map(drop),
        }
    }

    fn reap(&mut self) -> usize {
        let completions = self.ring.completion();
        let count = completions.len();
        for completion in completions.filter(|completion| completion.user_data() != NO_KEY) {
            let (key, result) = (completion.user_data() as usize, completion.result());
            let (operation, state) = &mut self.in_flight[key];
            let is_recv = operation.entry.get_opcode() == u32::from(opcode::Recv::CODE);
            if is_recv && result == -libc::ENOBUFS && *state != State::Cancelled {
                // This loop provides more, and the receive goes again before any task can ask.
                *state = State::Queued;
                self.backlog.push_back(Submission::Start(key));
                continue;
            }
            let len = usize::try_from(result).map_err(|_| io::Error::from_raw_os_error(-result));
            // A block that is named has left the kernel's list, even with an error or no bytes.
            let provided = cqueue::buffer_select(completion.flags()).map(|id| {
                // SAFETY: this completion reports that many bytes in that block.
                unsafe { self.buf_ring.take(id, *len.as_ref().unwrap_or(&0)) }
            });
            // By *one-key-one-completion*, the result is this operation's own.
            let (operation, _) = self.in_flight.remove(key);
            let result = len.map(|len| (len, provided.unwrap_or_default()));
            (operation.complete)(result, &mut self.woken);
        }
        count
    }

    /// Cancels every operation, and waits until the kernel has let go of them all.
    pub(super) fn drain(&mut self) -> io::Result<()> {
        self.cancel_where(|_| true);
        while !self.in_flight.is_empty() {
            if self.submit_and_wait(Some(CANCEL_AGAIN_AFTER))? == 0 {
                self.cancel_where(|_| true);
            }
        }
        Ok(())
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // Closing the ring does not wait, so the kernel could still write to what is in flight.
        if !self.in_flight.is_empty() {
            mem::forget(mem::take(&mut self.in_flight));
        } else {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.buf_ring) };
        }
    }
}
