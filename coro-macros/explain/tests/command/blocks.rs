//! `async` blocks and closures, which have machines of their own.

use crate::{Folder, assert_has};

const SPAWNS: &str = "fn main() {
    let (tx, unused, name) = channel();
    for id in 0..3 {
        spawn(async move {
            let guard = lock().await;
            println!(\"{id}\");
            tx.clone().send(1).await;
        });
    }
    join!(async { greet(&name).await }, other());
    let retry = async |tries| attempt(tries, &name).await;
}";

#[test]
fn each_block_has_a_machine_whose_arguments_are_what_it_captures() {
    let text = Folder::with(SPAWNS).output("a.rs");
    let machines = Vec::from_iter(text.split("== ").skip(1));
    let [spawned, joined, closure] = machines[..] else { panic!("{text}") };
    assert_has(spawned, "main::{async block}@4 (a.rs:4)");
    assert_has(spawned, "    Start { id, tx },\n    AwaitingLock { id, tx, child },");
    assert_has(spawned, "tx: moved into the block");
    assert_has(spawned, "then guard, then id, then tx\n");
    assert_has(joined, "name: borrowed from outside the block");
    assert_has(closure, "main::{async closure} (a.rs:11)");
    assert_has(closure, "Start { name, tries }");
}

#[test]
fn a_function_is_shown_with_its_blocks_and_says_where_they_are() {
    let source = "async fn serve() {\n spawn(async { a().await });\n}
        impl S { fn boxed(&self) -> Boxed { Box::pin(async move { self.b().await }) } }";
    let folder = Folder::with(source);
    let text = folder.output("a.rs serve");
    assert_has(&text, "Line 2 makes a future with a machine of its own: serve::{async block}");
    assert!(text.contains("AwaitingA") && !text.contains("AwaitingB"), "{text}");
    assert_has(&folder.output("a.rs S::boxed"), "AwaitingB { self, child }");
}

#[test]
fn a_block_in_a_macro_captures_what_the_arguments_bind() {
    let source = "fn f() { spawn!(connect().and_then(|link| async { greet(link).await })); }";
    assert_has(&Folder::with(source).output("a.rs"), "Start { link }");
}
