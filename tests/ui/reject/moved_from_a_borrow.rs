//! Native async cannot make these moves either, so they get rustc's own error, and no advice of ours.

use coro_core::async_fn;
use std::future::ready;

struct Socket;

impl Socket {
    fn close(self) {}
}

#[async_fn]
async fn by_value(sockets: &[Socket]) {
    for socket in sockets {
        ready(()).await;
        ready(*socket).await;
    }
}

#[async_fn]
async fn by_a_method(jobs: &[(Socket,)]) {
    for job in jobs {
        ready(()).await;
        job.0.close();
        ready(()).await;
    }
}

fn main() {}
