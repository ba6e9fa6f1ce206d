//! The macros of `slog` have the names of `tracing`'s, but their first argument is a logger and no field.

use slog::{Drain, Logger, Never, OwnedKVList, Record, info, o};

use super::{async_fn, await_task};
use crate::support::*;

struct Printer;

impl Drain for Printer {
    type Ok = ();
    type Err = Never;

    fn log(&self, record: &Record<'_>, _: &OwnedKVList) -> Result<(), Never> {
        println!("{}", record.msg());
        Ok(())
    }
}

struct Server {
    log: Logger,
    served: u32,
}

impl Server {
    #[async_fn]
    fn serve(&mut self, peer: String) {
        self.served += await_task!(later(&peer)).len() as u32;
        info!(self.log, "served {}", self.served; "peer" => &peer, "total" => self.served);
        slog::warn!(self.log, "{peer} has left");
    }
}

pub fn main() {
    run(Server { log: Logger::root(Printer, o!()), served: 0 }.serve("ada".into()));
}
