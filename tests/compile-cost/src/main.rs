//! Times `cargo check` on one generated function, as native async and under `#[async_fn]`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const ROUNDS: usize = 3;

#[derive(Clone, Copy)]
struct Size {
    suspensions: usize,
    locals: usize,
    /// Each child borrows a local, so that all of them need slots.
    borrows: bool,
}

#[derive(Clone, Copy)]
enum Flavour {
    Native,
    Macro,
}

fn function(Size { suspensions, locals, borrows }: Size, flavour: Flavour) -> String {
    let keyword = match flavour {
        Flavour::Native => "async fn",
        Flavour::Macro => "fn",
    };
    let mut text = format!("pub {keyword} work(seed: usize) -> usize {{\n");
    for local in 0..locals {
        _ = writeln!(text, "let mut v{local} = make(seed + {local});");
    }
    for step in 0..suspensions {
        let other = (step + 1) % locals;
        let operand = if borrows { format!("&v{other}") } else { format!("v{other}.len()") };
        let awaited = match flavour {
            Flavour::Native => format!("std::future::ready({operand}).await"),
            Flavour::Macro => format!("coro_core::await_task!(std::future::ready({operand}))"),
        };
        _ = writeln!(text, "let r{step} = {awaited}; v{}.push(size(r{step}));", step % locals);
    }
    let lengths: Vec<_> = (0..locals).map(|local| format!("v{local}.len()")).collect();
    text + &lengths.join(" + ") + "}"
}

fn check(package: &Path, size: Size, flavour: Flavour) -> Result<Duration, Box<dyn Error>> {
    let attribute = match flavour {
        Flavour::Native => "",
        Flavour::Macro => "#[coro_core::async_fn]",
    };
    let helpers = "fn make(n: usize) -> Vec<usize> { vec![n] } fn size<T>(_: T) -> usize { 1 }";
    let source = format!("{helpers}\n{attribute}\n{}", function(size, flavour));
    std::fs::write(package.join("lib.rs"), source)?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--quiet"]).current_dir(package).env("CARGO_INCREMENTAL", "0");
    let start = Instant::now();
    if !cargo.status()?.success() {
        return Err("the generated function does not compile".into());
    }
    Ok(start.elapsed())
}

fn main() -> Result<(), Box<dyn Error>> {
    let package = tempfile::tempdir()?;
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../coro-core");
    let manifest = format!(
        "[package]\nname = 'measured'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n\
         [dependencies]\ncoro-core.path = {core:?}\n[workspace]"
    );
    std::fs::write(package.path().join("Cargo.toml"), manifest)?;
    check(package.path(), Size { suspensions: 2, locals: 2, borrows: false }, Flavour::Macro)?;

    println!("| Suspensions | Locals | Borrowed | Expansion, kB | Native, s | Macro, s | Ratio |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (suspensions, locals) in [(20, 10), (200, 10), (200, 100)] {
        for borrows in [false, true] {
            let size = Size { suspensions, locals, borrows };
            let (mut native, mut lowered) = (Duration::MAX, Duration::MAX);
            for _ in 0..ROUNDS {
                native = native.min(check(package.path(), size, Flavour::Native)?);
                lowered = lowered.min(check(package.path(), size, Flavour::Macro)?);
            }
            let item = function(size, Flavour::Macro).parse()?;
            let kilobytes = coro_lower::expand(Default::default(), item).to_string().len() / 1000;
            let (native, lowered) = (native.as_secs_f64(), lowered.as_secs_f64());
            let (borrowed, ratio) = (if borrows { "yes" } else { "no" }, lowered / native);
            println!(
                "| {suspensions} | {locals} | {borrowed} | {kilobytes} | {native:.2} | {lowered:.2} | {ratio:.1} |"
            );
        }
    }
    Ok(())
}
