use std::{fs, io};

use crate::{COUNT, Folder, assert_has};

#[test]
fn the_extension_picks_the_format_unless_one_is_given() {
    let folder = Folder::with(COUNT);
    for (name, format) in
        [("a.html", "html"), ("a.dot", "dot"), ("a.mmd", "mermaid"), ("a", "text")]
    {
        assert_eq!(folder.output(&format!("a.rs -o {name}")), "");
        assert_eq!(folder.read(name), folder.output(&format!("a.rs -f {format}")));
    }
    folder.output("a.rs -o a.html -f text");
    assert_eq!(folder.read("a.html"), folder.read("a"));
}

#[test]
fn the_input_is_never_written_over() {
    let folder = Folder::with(COUNT);
    fs::hard_link(folder.path("a.rs"), folder.path("link")).unwrap();
    for name in ["a.rs", "./a.rs", "link"] {
        folder.assert_refuses(&format!("a.rs -o {name}"), "will not write over the input");
    }
    assert_eq!(folder.read("a.rs"), COUNT);
}

#[test]
fn a_failure_leaves_the_earlier_output() {
    let folder = Folder::with("#[async_fn] fn bad() { f(|| yield_now!()); }");
    folder.write("out", "earlier");
    folder.assert_refuses("a.rs -o out", "cannot explain `bad`");
    assert_eq!(folder.read("out"), "earlier");
    Folder::with(COUNT).assert_refuses("a.rs -o missing/out", "cannot write missing/out");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let output = Folder::with(COUNT).command("a.rs").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_macro_that_gives_a_constant_is_printed() {
    let folder = Folder::with(
        "async fn f() { let name = stringify!(x); g().await; show(name, line!(), cfg!(unix)); }",
    );
    let outline = folder.output("a.rs");
    assert_has(&outline, "stringify!(x)");
    assert_has(&outline, "line!(), cfg!(unix)");
}
