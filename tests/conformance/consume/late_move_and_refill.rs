//! A loop after the last suspension moves a field out of `self`, and puts another in or returns.

use super::{async_fn, await_task};
use crate::support::*;

struct Printer {
    cartridge: Loud,
    tray: Loud,
}

impl Printer {
    #[async_fn]
    fn service(mut self, spares: &[&'static str]) -> Option<Loud> {
        let _toolbox = Loud("toolbox");
        await_task!(later(&self)).tray.touch();
        for &spare in spares {
            let _glove = Loud("glove");
            let used = self.cartridge;
            if spare.is_empty() {
                return Some(used);
            }
            self.cartridge = Loud(spare);
        }
        None
    }
}

pub fn main() {
    for spares in [["cyan", "yellow"], ["cyan", ""]] {
        run(Printer { cartridge: Loud("black"), tray: Loud("tray") }.service(&spares));
    }
}
