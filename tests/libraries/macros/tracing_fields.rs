//! The field forms of `tracing`, on kept locals and on `self`.

// This must not make us take the `info!` of `tracing` for one that has a logger.
#[expect(unused_imports)]
use slog::info as slog_info;
use tracing::{Instrument, Level, debug, event, info, info_span, warn};

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Debug)]
struct Server {
    port: u16,
    name: String,
}

impl Server {
    #[async_fn]
    fn serve(mut self, peer: String, mut queue: Vec<u8>) {
        let span = info_span!("connection", peer, %self.name, done = tracing::field::Empty);
        await_task!(later((&peer, &mut queue, &mut self)));
        info!(peer, ?queue, %peer, self.port, ?self, "hello {peer}, from {self:?}");
        debug!(target: "net", parent: &span, peer = %peer, "quoted.name" = ?queue.pop(), queue = queue.len());
        warn!({ net.address = %peer, self.port, queue = queue.pop() }, "{} of {}", queue.len(), self.name,);
        event!(Level::INFO, queue = ?queue.pop(), "{} left", peer);
        await_task!(later(()).instrument(info_span!("write", %peer, name = Loud("field").name())));
        await_task!(later(tracing::debug!(?self.name)));
        await_task!(later(warn!(?self.name)));
        span.record("done", true);
    }
}

pub fn main() {
    crate::printers::print_spans();
    run(Server { port: 80, name: "web".into() }.serve("a".into(), vec![1, 2, 3]));
}
