use crate::{COUNT, FORMATS, Folder, assert_has};

#[test]
fn a_file_that_cannot_be_explained_gives_the_cause_and_the_place() {
    Folder::with("").assert_refuses("b.rs", "cannot read b.rs: ");
    Folder::with(b"// \xff").assert_refuses("a.rs", "a.rs is not UTF-8");
    let deep = format!("async fn f() {{ {}{} }}", "(".repeat(100_000), ")".repeat(100_000));
    for (source, message) in [
        ("", "a.rs: nothing to explain"),
        ("fn main() {}", "a.rs: nothing to explain"),
        ("async fn é() {\n    let é = ;\n}", "a.rs:2:13: syntax error: expected an expression"),
        ("#!/bin/sh\n\nasync fn f() {", "a.rs:3:14: syntax error: an unmatched bracket"),
        ("\nasync fn f()\n", "a.rs:2:13: syntax error: unexpected end of input"),
        (&deep, "levels deep"),
        (&" ".repeat((4 << 20) + 1), "a.rs is over the limit of 4 MiB"),
    ] {
        Folder::with(source).assert_refuses("a.rs", message);
    }
}

#[test]
fn a_wrong_name_is_told_apart_from_a_plain_function() {
    let folder = Folder::with(format!("{COUNT}fn main() {{}}"));
    folder.assert_refuses("a.rs cuont", "a.rs: no function is named `cuont`; it has count");
    folder.assert_refuses("a.rs Other::count", "no function is named `Other::count`");
    folder.assert_refuses("a.rs main", "a.rs:8:4: `main` is not `async`");
}

#[test]
fn one_failure_does_not_hide_the_other_functions() {
    let folder = Folder::with(format!("#[async_fn]\nfn bad() {{ f(|| yield_now!()); }}\n{COUNT}"));
    for format in FORMATS {
        let outcome = folder.run(&format!("a.rs --format {format}"));
        assert_has(&outcome.stdout, "AwaitingTick");
        assert_has(&outcome.stderr, "error: a.rs:2:17: cannot explain `bad`: ");
        assert_eq!(outcome.code, Some(1));
    }
    assert_has(&folder.output("a.rs count"), "AwaitingTick");
    folder.assert_refuses("a.rs bad", "closure");
}
