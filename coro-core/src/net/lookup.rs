//! Looking up names. The system's call blocks, so a thread of the blocking pool makes it.

use core::net::SocketAddr;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::net::ToSocketAddrs;
use std::string::String;
use std::{format, io, vec};

use crate::threads::JoinHandle;
use crate::threads::blocking::GLOBAL;

type Answer = io::Result<vec::IntoIter<SocketAddr>>;

pub(super) struct Lookup(JoinHandle<Answer>);

impl Lookup {
    pub(super) fn start(name: String) -> io::Result<Self> {
        let look_up = move || {
            name.to_socket_addrs().map_err(|error| {
                io::Error::new(error.kind(), format!("cannot look up {name:?}: {error}"))
            })
        };
        GLOBAL.try_spawn(look_up).map(Self)
    }
}

impl Future for Lookup {
    type Output = Answer;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Answer> {
        Pin::new(&mut self.0).poll(cx).map(|joined| joined.map_err(io::Error::other)?)
    }
}

impl Drop for Lookup {
    fn drop(&mut self) {
        // If it still waits for a thread, it need never run.
        self.0.abort();
    }
}
