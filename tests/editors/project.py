"""A user's crate, which has each case twice: as it is written, and as native async on the same lines."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
ROOT = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")).resolve() / "editors"
ATTRIBUTE = r"#\[(?:async_fn|generator)\b.*\]"

# A workspace of its own has cargo's default profile, with the debug information for locals.
MANIFEST = f"""[workspace]

[package]
name = "cases"
edition = "2024"

[dependencies]
coro-core = {{ path = {json.dumps(str(REPOSITORY / "coro-core"))} }}
"""

MAIN = """#![allow(unused)]

mod edited;
mod edited_native;
mod stepped;
mod stepped_native;
mod support;

fn main() {
    stepped::run();
    stepped_native::run();
}
"""


@dataclass(frozen=True)
class Function:
    """Lines count from 0. `head` is that of `fn`, and `end` that of the closing brace."""

    name: str
    head: int
    end: int


def functions(source: str) -> list[Function]:
    pattern = rf"^( *){ATTRIBUTE}\n *fn (\w+)(?s:.*?)\n\1}}"
    found = [
        Function(it[2], source.count("\n", 0, it.start()) + 1, source.count("\n", 0, it.end()))
        for it in re.finditer(pattern, source, re.MULTILINE)
    ]
    assert found and len(found) == len(re.findall(ATTRIBUTE, source))
    return found


def as_native(source: str) -> str:
    arguments = r"\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)"
    for pattern, replacement in [
        (rf"{ATTRIBUTE}\n( *)fn", r"\n\1async fn"),
        (r"#\[resume\] ", ""),
        (rf"await_task!{arguments}", r"(\1).await"),
        (rf"wait_until!{arguments}", r"while !(\1) { turn().await }"),
        (r"yield_now!\(\)", "turn().await"),
        (r"yield_value!", "give!"),
    ]:
        source = re.sub(pattern, replacement, source)
    return source


def cargo(*arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    variables = {**os.environ, "CARGO_TARGET_DIR": str(ROOT / "target"), **environment}
    command = ["cargo", *arguments]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


def build() -> Path:
    """Writes the crate and builds it. Gives the program."""
    (ROOT / "src").mkdir(parents=True, exist_ok=True)
    (ROOT / "Cargo.toml").write_text(MANIFEST)
    shutil.copy(REPOSITORY / "Cargo.lock", ROOT)
    shutil.copy(HERE / "support.rs", ROOT / "src")
    (ROOT / "src/main.rs").write_text(MAIN)
    for name in ["edited", "stepped"]:
        source = (HERE / f"{name}.rs").read_text()
        (ROOT / f"src/{name}.rs").write_text(source)
        (ROOT / f"src/{name}_native.rs").write_text(as_native(source))
    built = cargo("build")
    assert built.returncode == 0, built.stderr
    return ROOT / "target/debug/cases"
