//! The field forms of `log`, on kept locals and on `self`.

use log::{debug, info, log, warn};

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Debug)]
struct Server {
    port: u16,
    level: log::Level,
}

impl Server {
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
    run(forward((1, "body".into(), Loud("socket"))));
}
