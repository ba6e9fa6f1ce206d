//! A future that does not fit fails to build. `tests/ui` cannot see that, since it only checks.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, str};

use serde_json::Value;

/// The `coro_core` that the examples link.
fn library() -> PathBuf {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--example", "countdown", "--message-format=json"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    let mut messages = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
    let artifact = messages.find(|message| {
        message["reason"] == "compiler-artifact" && message["target"]["name"] == "coro_core"
    });
    artifact.expect("coro-core should build")["filenames"][0].as_str().unwrap().into()
}

/// Builds a program whose third line is `statement`, and gives the errors.
fn build(library: &Path, statement: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let imports = "use {coro_core::protothread::*, std::future::ready, std::pin::pin};";
    let program = format!("{imports}\nfn main() {{\n{statement};\n}}");
    fs::write(folder.path().join("main.rs"), program).unwrap();
    let output = Command::new("rustc")
        .args(["--edition=2024", "--emit=obj", "main.rs"])
        .arg(format!("--extern=coro_core={}", library.display()))
        .arg(format!("-Ldependency={}", library.parent().unwrap().display()))
        .current_dir(&folder)
        .output()
        .unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

#[test]
fn each_holder_builds_only_with_a_future_that_fits() {
    let library = library();
    for holder in [
        "UnpinProtothread::<120, _>::new()",
        "pin!(Protothread::<120, _>::new())",
        "Box::leak(Box::new(StaticProtothread::<120, _>::new()))",
    ] {
        let start = |value| build(&library, &format!("{holder}.start(ready({value}))"));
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
