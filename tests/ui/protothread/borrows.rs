use std::future::ready;

use coro_core::protothread::{StaticProtothread, UnpinProtothread};

fn dropped_after_what_it_borrows() {
    let mut thread = UnpinProtothread::<16>::new();
    let mut lent = ready(());
    thread.start(&mut lent);
}

fn lengthened<'a>(thread: UnpinProtothread<'a, 16>) -> UnpinProtothread<'static, 16> {
    thread
}

fn local_in_a_static() {
    static THREAD: StaticProtothread<16> = StaticProtothread::new();
    let mut lent = ready(());
    _ = THREAD.start(&mut lent);
}

fn shortened_output<'a>(
    thread: &'static StaticProtothread<16, &'static str>,
) -> &'a StaticProtothread<16, &'a str> {
    thread
}

fn main() {}
