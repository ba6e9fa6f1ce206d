//! What can be asked of the kernel: how each request is written, and how its answer is read.

use core::cell::UnsafeCell;
use core::task::Waker;
use std::ffi::CString;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::rc::Rc;
use std::sync::Arc;
use std::vec::Vec;

use io_uring::types::Fd;
use io_uring::{cqueue, opcode, squeue};
use socket2::{SockAddr, SockAddrStorage};

use super::shelf::{self, Shelf};
use crate::uring::buffer::Buffer;
use crate::uring::reply::Reply;

/// A request, with all that the kernel will use to carry it out.
///
/// Whatever the kernel gets a pointer to is on the heap, so the operation itself may move.
pub(in crate::uring) enum Operation {
    Accept {
        fd: Rc<OwnedFd>,
        peer: PeerAddress,
        reply: Reply<Accepted>,
    },
    Connect {
        fd: Rc<OwnedFd>,
        address: Rc<SockAddr>,
        reply: Reply<()>,
    },
    Receive {
        fd: Rc<OwnedFd>,
        reply: Reply<Buffer>,
    },
    /// The reply is what is left to send.
    Send {
        fd: Rc<OwnedFd>,
        buffer: Buffer,
        reply: Reply<Buffer>,
    },
    Open {
        path: Rc<CString>,
        reply: Reply<OwnedFd>,
    },
    Read {
        fd: Rc<OwnedFd>,
        offset: u64,
        len: u32,
        buffer: Buffer,
        reply: Reply<Buffer>,
    },
    /// Waits until a descriptor is readable.
    Watch {
        fd: Arc<dyn AsRawFd>,
        reply: Reply<()>,
    },
}

pub(in crate::uring) struct Accepted {
    pub(in crate::uring) fd: OwnedFd,
    pub(in crate::uring) peer: SockAddr,
}

/// Where an accept writes who connected. Asking the socket would fail once the peer has reset it.
pub(in crate::uring) struct PeerAddress(Rc<UnsafeCell<RawAddress>>);

struct RawAddress {
    storage: SockAddrStorage,
    len: libc::socklen_t,
}

impl PeerAddress {
    pub(in crate::uring) fn new() -> Self {
        let storage = SockAddrStorage::zeroed();
        Self(Rc::new(UnsafeCell::new(RawAddress { len: storage.size_of(), storage })))
    }
}

impl Operation {
    /// The request as the kernel reads it. It points only at what `self` owns.
    pub(super) fn entry(&mut self) -> squeue::Entry {
        match self {
            Self::Accept { fd, peer, .. } => {
                let address = peer.0.get();
                // SAFETY: `address` points into a live `Rc`.
                let (storage, len) =
                    unsafe { (&raw mut (*address).storage, &raw mut (*address).len) };
                let accept = opcode::Accept::new(Fd(fd.as_raw_fd()), storage.cast(), len);
                accept.flags(libc::SOCK_CLOEXEC).build()
            }
            Self::Connect { fd, address, .. } => {
                opcode::Connect::new(Fd(fd.as_raw_fd()), address.as_ptr().cast(), address.len())
                    .build()
            }
            Self::Receive { fd, .. } => {
                let receive = opcode::Recv::new(Fd(fd.as_raw_fd()), core::ptr::null_mut(), 0);
                receive.buf_group(shelf::GROUP).build().flags(squeue::Flags::BUFFER_SELECT)
            }
            Self::Send { fd, buffer, .. } => {
                // The count comes back as an `i32`.
                let len = buffer.len().min(i32::MAX as usize) as u32;
                let send = opcode::Send::new(Fd(fd.as_raw_fd()), buffer.as_ptr(), len);
                send.flags(libc::MSG_NOSIGNAL).build()
            }
            Self::Open { path, .. } => {
                let open = opcode::OpenAt::new(Fd(libc::AT_FDCWD), path.as_ptr());
                open.flags(libc::O_RDONLY | libc::O_CLOEXEC).build()
            }
            Self::Read { fd, offset, len, buffer, .. } => {
                let room = &mut buffer.block.spare_capacity_mut()[..*len as usize];
                let read = opcode::Read::new(Fd(fd.as_raw_fd()), room.as_mut_ptr().cast(), *len);
                read.offset(*offset).build()
            }
            Self::Watch { fd, .. } => {
                opcode::PollAdd::new(Fd(fd.as_raw_fd()), libc::POLLIN as u32).build()
            }
        }
    }

    /// Turns the kernel's answer into an owned value, and delivers it. If nobody wants it any more,
    /// dropping it closes the descriptor or returns the buffer.
    ///
    /// # Safety
    ///
    /// `completion` must be the kernel's answer to [`entry`](Self::entry), not seen before.
    pub(super) unsafe fn complete(
        self,
        completion: &cqueue::Entry,
        shelf: &mut Shelf,
        woken: &mut Vec<Waker>,
    ) {
        let result = completion.result();
        let count = usize::try_from(result).map_err(|_| io::Error::from_raw_os_error(-result));
        // SAFETY: this is called only for a descriptor that the operation made, so it has no owner.
        let own = |fd: usize| unsafe { OwnedFd::from_raw_fd(fd as RawFd) };
        match self {
            Self::Accept { peer, reply, .. } => {
                let accepted = count.map(own).map(|fd| {
                    let address = Rc::into_inner(peer.0).expect("it is never shared").into_inner();
                    // SAFETY: the kernel wrote an address, and its length.
                    let peer = unsafe { SockAddr::new(address.storage, address.len) };
                    Accepted { fd, peer }
                });
                reply.deliver(accepted, woken);
            }
            Self::Connect { reply, .. } | Self::Watch { reply, .. } => {
                reply.deliver(count.map(drop), woken);
            }
            Self::Receive { reply, .. } => {
                // A block that is named has left the shelf, even with an error or no bytes.
                let len = *count.as_ref().unwrap_or(&0);
                let block = cqueue::buffer_select(completion.flags());
                // SAFETY: this completion reports `len` bytes in that block.
                let buffer = block.map(|id| unsafe { shelf.take(id, len) });
                reply.deliver(count.map(|_| buffer.unwrap_or_default()), woken);
            }
            Self::Send { mut buffer, reply, .. } => {
                let rest = count.map(|sent| {
                    buffer.advance(sent);
                    buffer
                });
                reply.deliver(rest, woken);
            }
            Self::Open { reply, .. } => reply.deliver(count.map(own), woken),
            Self::Read { mut buffer, reply, .. } => {
                let filled = count.map(|read| {
                    let len = buffer.block.len() + read;
                    // SAFETY: the kernel wrote that many bytes into the spare capacity.
                    unsafe { buffer.block.set_len(len) };
                    buffer
                });
                reply.deliver(filled, woken);
            }
        }
    }
}
