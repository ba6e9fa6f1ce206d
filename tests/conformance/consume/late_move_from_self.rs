//! A field leaves `self` after the last suspension, with newer locals alive, and a panic may
//! follow.

use super::{async_fn, await_task};
use crate::support::*;

struct Session<T> {
    socket: Loud,
    payload: T,
    journal: Loud,
}

impl<T> Session<T> {
    async fn flush(&mut self) {
        later(()).await;
        self.socket.touch();
    }

    #[async_fn]
    fn close(mut self, clean: bool) -> T {
        let _timer = Loud("timer");
        await_task!(self.flush());
        let _receipt = Loud("receipt");
        let payload = self.payload;
        assert!(clean, "closed badly");
        self.journal.touch();
        payload
    }
}

pub fn main() {
    for clean in [true, false] {
        let session = Session {
            socket: Loud("socket"),
            payload: vec![Loud("item")],
            journal: Loud("journal"),
        };
        catch(|| run(session.close(clean)));
    }
}
