//! A local stays at its address in the last state, where a pointer from earlier writes to it.

use super::{async_fn, await_task};
use crate::support::*;

struct Download {
    url: String,
    received: usize,
}

struct Driver(*mut Download);

impl Driver {
    fn deliver(&self, bytes: usize) {
        // SAFETY: `fetch` keeps the download in scope for as long as it uses the driver.
        unsafe { (*self.0).received += bytes }
    }
}

#[async_fn]
fn fetch() -> String {
    let mut download = Download { url: "/logo".to_owned(), received: 0 };
    let driver = Driver(&raw mut download);
    await_task!(later(()));
    for bytes in [512, 64] {
        println!("so far {}", download.received);
        driver.deliver(bytes);
    }
    format!("{} {}", download.url, download.received)
}

pub fn main() {
    run(fetch());
}
