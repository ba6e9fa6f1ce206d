//! The field forms of `log`, on kept locals and on `self`.

use log::{debug, info, log, warn};

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Debug)]
struct Server {
    port: u16,
    level: log::Level,
}

impl log::Log for Server {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        println!("{}: {}", self.port, record.args());
    }

    fn flush(&self) {}
}

impl Server {
    #[async_fn]
    fn hand_over<'a>(mut self: &'a Self, next: &'a Self) {
        await_task!(later(self.port));
        self = next;
        info!(logger: self, "took over");
        log!(logger: self, self.level, "is ready");
    }

    #[async_fn]
    fn serve(&mut self, peer: String, mut queue: Vec<u8>) {
        let target = "net";
        await_task!(later((&peer, &mut queue)));
        info!("{peer} on {self:?}");
        debug!(target: target, "{} left, {:?}", self.port, queue.pop());
        warn!(peer:%, queue:?, port = self.port, this:? = self; "slow {peer}");
        log!(log::Level::Info, peer = peer.as_str(), self:?; "{}", queue.len());
        log!(self.level, concat!("on ", "{}"), self.port);
        // This needs the proof that `info!` is a library's. The import says which, since `tracing` has one too.
        await_task!(later(info!("{} is done", self.port)));
    }
}

#[async_fn]
fn forward(mut request: (u32, String, Loud)) {
    request.0 += 1;
    await_task!(later(request.1));
    drop(request.2);
    info!("{} is sent", request.0);
}

pub fn main() {
    crate::printers::print_logs();
    run(Server { port: 80, level: log::Level::Warn }.serve("a".into(), vec![1, 2]));
    let server = |port| Server { port, level: log::Level::Info };
    run(server(80).hand_over(&server(443)));
    run(forward((1, "body".into(), Loud("socket"))));
}
