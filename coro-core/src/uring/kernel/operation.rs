//! What can be asked of the kernel: how each request is written, and how its result is read.

use core::cell::UnsafeCell;
use core::net::SocketAddr;
use core::task::Waker;
use std::boxed::Box;
use std::ffi::CStr;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::rc::Rc;
use std::sync::Arc;
use std::vec::Vec;

use io_uring::types::Fd;
use io_uring::{opcode, squeue};
use socket2::{SockAddr, SockAddrStorage};

use super::buf_ring;
use crate::driver::Reactor;
use crate::uring::buffer::Buffer;
use crate::uring::reply::Reply;

pub(crate) type SharedFd = Rc<dyn AsRawFd>;
pub(crate) type Accepted = (OwnedFd, SockAddr);
/// The kernel's count or descriptor, and the provided buffer that it picked, if any.
type Completion = io::Result<(usize, Buffer)>;
type Complete = dyn FnOnce(Completion, &mut Vec<Waker>);

/// A request, with all that the kernel will use to carry it out.
pub(crate) struct Operation {
    pub(super) entry: squeue::Entry,
    pub(super) fd: Option<SharedFd>,
    /// It owns whatever `entry` points at. That is on the heap, so the operation may move. It must
    /// be given an error, or else the kernel's own result for `entry`.
    pub(super) complete: Box<Complete>,
}

impl Operation {
    /// `output` makes an owned value of a success. If nobody wants that any more, dropping it
    /// closes the descriptor or returns the buffer.
    fn new<T: 'static>(
        entry: squeue::Entry,
        fd: Option<SharedFd>,
        reply: Rc<Reply<T>>,
        output: impl FnOnce((usize, Buffer)) -> T + 'static,
    ) -> Self {
        let complete = Box::new(move |result: Completion, woken: &mut _| {
            reply.deliver(result.map(output), woken);
        });
        Self { entry, fd, complete }
    }

    pub(super) fn nop() -> Self {
        Self { entry: opcode::Nop::new().build(), fd: None, complete: Box::new(|_, _| {}) }
    }

    pub(crate) fn accept(fd: SharedFd, reply: Rc<Reply<Accepted>>) -> Self {
        // Asking the socket for its peer would fail once that has reset it.
        let storage = SockAddrStorage::zeroed();
        let peer = Rc::new((UnsafeCell::new(storage.size_of()), UnsafeCell::new(storage)));
        let accept = opcode::Accept::new(Fd(fd.as_raw_fd()), peer.1.get().cast(), peer.0.get());
        Self::new(accept.flags(libc::SOCK_CLOEXEC).build(), Some(fd), reply, |(new, _)| {
            let (len, storage) = Rc::into_inner(peer).expect("it is never shared");
            // SAFETY: the kernel wrote an address and its length.
            let peer = unsafe { SockAddr::new(storage.into_inner(), len.into_inner()) };
            // SAFETY: this operation made the descriptor, so it has no other owner.
            (unsafe { OwnedFd::from_raw_fd(new as RawFd) }, peer)
        })
    }

    pub(crate) fn connect(fd: SharedFd, address: SocketAddr, reply: Rc<Reply<()>>) -> Self {
        let peer = Rc::new(SockAddr::from(address));
        let connect = opcode::Connect::new(Fd(fd.as_raw_fd()), peer.as_ptr().cast(), peer.len());
        Self::new(connect.build(), Some(fd), reply, |_| drop(peer))
    }

    pub(crate) fn recv(fd: SharedFd, reply: Rc<Reply<Buffer>>) -> Self {
        let recv = opcode::Recv::new(Fd(fd.as_raw_fd()), core::ptr::null_mut(), 0);
        let entry = recv.buf_group(buf_ring::GROUP).build().flags(squeue::Flags::BUFFER_SELECT);
        Self::new(entry, Some(fd), reply, |(_, provided)| provided)
    }

    /// The reply is what is left to send.
    pub(crate) fn send(fd: SharedFd, mut buffer: Buffer, reply: Rc<Reply<Buffer>>) -> Self {
        // The count comes back as an `i32`.
        let len = buffer.len().min(i32::MAX as usize) as u32;
        let send = opcode::Send::new(Fd(fd.as_raw_fd()), buffer.as_ptr(), len);
        Self::new(send.flags(libc::MSG_NOSIGNAL).build(), Some(fd), reply, |(sent, _)| {
            buffer.advance(sent);
            buffer
        })
    }

    pub(crate) fn open(path: Rc<CStr>, reply: Rc<Reply<OwnedFd>>) -> Self {
        let open = opcode::OpenAt::new(Fd(libc::AT_FDCWD), path.as_ptr());
        Self::new(open.flags(libc::O_RDONLY | libc::O_CLOEXEC).build(), None, reply, |(new, _)| {
            drop(path);
            // SAFETY: this operation made the descriptor, so it has no other owner.
            unsafe { OwnedFd::from_raw_fd(new as RawFd) }
        })
    }

    pub(crate) fn read(
        fd: SharedFd,
        offset: u64,
        len: u32,
        mut buffer: Buffer,
        reply: Rc<Reply<Buffer>>,
    ) -> Self {
        let spare = buffer.block.spare_capacity_mut()[..len as usize].as_mut_ptr();
        let read = opcode::Read::new(Fd(fd.as_raw_fd()), spare.cast(), len);
        Self::new(read.offset(offset).build(), Some(fd), reply, |(count, _)| {
            let len = buffer.block.len() + count;
            // SAFETY: the kernel wrote that many bytes into the spare capacity.
            unsafe { buffer.block.set_len(len) };
            buffer
        })
    }

    /// Completes when a turn of `reactor` would find something.
    pub(crate) fn poll_reactor(reactor: Arc<Reactor>, reply: Rc<Reply<()>>) -> Self {
        let poll = opcode::PollAdd::new(Fd(reactor.registry.as_raw_fd()), libc::POLLIN as u32);
        Self::new(poll.build(), None, reply, |_| drop(reactor))
    }
}
