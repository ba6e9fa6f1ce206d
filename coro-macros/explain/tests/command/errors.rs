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
        ("#!/bin/sh\n\nasync fn f() {", "a.rs:3:14: syntax error: this `{` is never closed"),
        ("\nasync fn f()\n", "a.rs:2:13: syntax error: unexpected end of input"),
        (&deep, "levels deep"),
        (&" ".repeat((4 << 20) + 1), "a.rs is over the limit of 4 MiB"),
    ] {
        Folder::with(source).assert_refuses("a.rs", message);
    }
}

#[test]
fn a_syntax_error_is_at_the_bracket_or_the_statement_that_is_left_open() {
    for (body, message) in [
        (
            "if a {\n        b('{', \"}\"); // }\n    c();",
            "2:10: syntax error: this `{` is never closed",
        ),
        ("a(b[1);", "2:8: syntax error: this `[` is never closed"),
        ("a(b;", "2:6: syntax error: this `(` is never closed"),
        ("a(b];", "2:6: syntax error: this `(` is closed by a `]`"),
        ("a());", "2:8: syntax error: this `)` closes nothing"),
        ("a();\n    }\n    b();", "3:5: syntax error: this `}` closes nothing"),
        ("a(\"one);\n    b(\"two\");", "2:7: syntax error: this `\"` is never closed"),
        ("/* a();", "2:5: syntax error: this comment is never closed"),
        ("let é = a() // Why.\n\n    b();", "2:15: syntax error: expected `;` after this"),
        ("a().await\n    let b = 1;", "2:9: syntax error: expected `;` after this"),
        ("a(\\);", "syntax error: an unmatched quote, or a stray character"),
    ] {
        Folder::with(format!("async fn f() {{\n    {body}\n}}\n")).assert_refuses("a.rs", message);
    }
}

#[test]
fn a_wait_or_a_jump_that_has_nowhere_to_go_is_a_mistake() {
    for (source, message) in [
        (
            "fn f() { g().await; }",
            "1:14: cannot explain `f`: `.await` is not allowed here: a plain `fn`",
        ),
        ("fn f() { println!(\"{}\", g().await); }", "write `async fn`"),
        ("fn f() { yield_now!(); }", "put `#[async_fn]`"),
        ("async fn f() { v.map(|x| x.await); }", "a plain closure cannot wait"),
        ("async fn f() { break; }", "1:16: cannot explain `f`: `break` is outside a loop"),
        ("async fn f() { loop { g(|| continue); } }", "`continue` is outside a loop"),
        ("fn f() { loop { spawn(async { break }); } }", "`f::{async block}`: `break` is outside"),
        ("async fn f() { loop { break 'outer; } }", "outside the loop `'outer`"),
    ] {
        Folder::with(source).assert_refuses("a.rs", message);
    }
    let allowed = "async fn f() { 'a: { for x in v { g(|| async { x.await }); break 'a; } } }
        fn g() { stream! { h().await; break; } }";
    assert_has(&Folder::with(allowed).output("a.rs"), "AwaitingX");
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
