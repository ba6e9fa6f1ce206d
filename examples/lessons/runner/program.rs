//! Finds and builds the program of one lesson, or of its answer.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs, io};

use super::lessons::LESSONS;

pub struct Program {
    pub lesson: usize,
    pub is_answer: bool,
}

pub struct Build {
    /// `None` if the program does not compile.
    pub executable: Option<PathBuf>,
    /// The compiler's errors and warnings.
    pub messages: String,
}

impl Program {
    /// What it prints once the exercise is solved.
    pub fn expected(&self) -> io::Result<String> {
        let name = LESSONS[self.lesson - 1].name;
        fs::read_to_string(root().join(format!("examples/lessons/answers/{name}.out")))
    }

    /// A C program is written to `scratch`.
    pub fn build(&self, scratch: &Path) -> io::Result<Build> {
        let (executable, output) =
            if self.lesson == 1 { self.build_c(scratch)? } else { self.build_rust()? };
        Ok(Build {
            executable: executable.filter(|_| output.status.success()),
            messages: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }

    fn build_c(&self, scratch: &Path) -> io::Result<(Option<PathBuf>, Output)> {
        let name = LESSONS[0].name;
        let folder = if self.is_answer { "examples/lessons/answers" } else { "examples/lessons" };
        let executable = scratch.join(name).with_extension(env::consts::EXE_EXTENSION);
        let mut cc = Command::new(env::var_os("CC").unwrap_or("cc".into()));
        let output = compile(cc.arg(format!("{folder}/{name}.c")).arg("-o").arg(&executable))?;
        Ok((Some(executable), output))
    }

    fn build_rust(&self) -> io::Result<(Option<PathBuf>, Output)> {
        let example =
            format!("{}{}", if self.is_answer { "answer" } else { "lesson" }, self.lesson);
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--message-format=json-render-diagnostics"]);
        let output = compile(cargo.args(["--example", &example]))?;
        let executable = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<serde_json::Value>()
            .find_map(|message| message.ok()?["executable"].as_str().map(PathBuf::from));
        Ok((executable, output))
    }
}

fn compile(compiler: &mut Command) -> io::Result<Output> {
    compiler.current_dir(root()).output().map_err(|error| {
        io::Error::other(format!("cannot start {}: {error}", compiler.get_program().display()))
    })
}

/// `cargo run` names the package, wherever it lies now.
fn root() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()).into()
}
