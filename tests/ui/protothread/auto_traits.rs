use std::future::ready;
use std::pin::Pin;
use std::rc::Rc;

use coro_core::protothread::{Protothread, StaticProtothread, UnpinProtothread};

fn send(_: impl Send) {}

fn main() {
    static THREAD: StaticProtothread<16, Rc<()>> = StaticProtothread::new();
    _ = THREAD.start(ready(Rc::new(())));
    UnpinProtothread::<16>::new().start(async {});
    Pin::new(&mut Protothread::<16>::new());
    send(UnpinProtothread::<16>::new());
}
