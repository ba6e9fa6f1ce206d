//! A future that does not fit fails to build. `tests/ui` cannot see that, since it only checks.

#[path = "../support/rustc.rs"]
mod rustc;

use std::fs;

use rustc::Rustc;

/// Builds a program whose third line is `statement`, and gives the errors.
fn build(rustc: &Rustc, statement: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let imports = "use {coro_core::protothread::*, std::future::ready, std::pin::pin};";
    let program = format!("{imports}\nfn main() {{\n{statement};\n}}");
    fs::write(folder.path().join("main.rs"), program).unwrap();
    let output =
        rustc.command(2024).args(["--emit=obj", "main.rs"]).current_dir(&folder).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

#[test]
fn each_holder_builds_only_with_a_future_that_fits() {
    let rustc = Rustc::new();
    for holder in [
        "UnpinProtothread::<120, _>::new()",
        "pin!(Protothread::<120, _>::new())",
        "Box::leak(Box::new(StaticProtothread::<120, _>::new()))",
    ] {
        let start = |value| build(&rustc, &format!("{holder}.start(ready({value}))"));
        // `Ready` adds a byte for its tag.
        assert_eq!(start("[0_u8; 119]"), Ok(()));
        for (value, advice) in [
            ("[0_u8; 120]", "raise `BYTES` to 121\n"),
            ("[0_u8; 999]", "raise `BYTES` to 1000\n"),
            ("{ #[repr(align(32))] struct Wide; Wide }", "too aligned"),
        ] {
            let errors = start(value).unwrap_err();
            assert!(errors.contains(advice) && errors.contains("main.rs:3:"), "{errors}");
        }
    }
}
