//! Runs the command as a user would, in a folder of its own.

mod blocks;
mod depth;
mod errors;
mod formats;
mod names;
mod output;
mod replay;
// A build for Windows has no DWARF.
#[cfg(not(windows))]
mod rustc;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const FORMATS: [&str; 4] = ["text", "mermaid", "dot", "html"];

const COUNT: &str = "\
#[async_fn]
fn count(mut left: u32) {
    while left > 0 {
        await_task!(tick(left));
        left -= 1;
    }
}
";

struct Folder(TempDir);

struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    /// A folder that holds `a.rs`.
    fn with(source: impl AsRef<[u8]>) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("a.rs", source);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_coro-explain"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The standard output of a run that must succeed without a warning.
    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        let Outcome { code, stdout, stderr } = self.run(arguments);
        assert_eq!((code, stderr.as_str()), (Some(0), ""));
        stdout
    }

    #[track_caller]
    fn assert_refuses(&self, arguments: &str, message: &str) {
        let Outcome { code, stdout, stderr } = self.run(arguments);
        assert_has(&stderr, message);
        assert_eq!((code, stdout.as_str()), (Some(1), ""));
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
