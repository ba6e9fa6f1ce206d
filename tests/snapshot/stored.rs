//! Snapshots in files: from another process, from an earlier release, and after an editor.

use std::process::Command;
use std::{env, fs};

use coro_core::{async_fn, await_task, block_on, snapshot, yield_now};

use crate::machines::{poll, products, report};

/// Never write these again. If they stop opening, the format has changed and needs a new version.
pub const REPORT: &str = include_str!("fixtures/report.v1.ron");
const PRODUCTS: &str = include_str!("fixtures/products.v1.ron");

#[test]
fn version_1_still_opens() {
    assert_eq!(block_on(snapshot::restore(report, REPORT).unwrap()), "Σ\r\n 3 6 10");
    assert!(snapshot::restore(products, PRODUCTS).unwrap().eq([108, 120, 100]));
}

#[async_fn(serde)]
fn read_u8() -> u8 {
    yield_now!();
    1
}

#[async_fn(serde)]
#[deny(non_camel_case_types)]
fn read_twice() -> u8 {
    let first: u8 = await_task!(read_u8());
    let second: u8 = await_task!(read_u8());
    first + second
}

#[test]
fn a_numbered_state_opens_without_its_underscore_too() {
    let mut machine = Box::pin(read_twice());
    assert!(poll(machine.as_mut()).is_pending() && poll(machine.as_mut()).is_pending());
    let text = snapshot::save(&*machine).unwrap();
    assert!(text.contains("AwaitingReadU8_2"), "{text}");
    let body = Vec::from_iter(text.lines().skip(1)).join("\n").replace("U8_2", "U82");
    let older = format!("coro-snapshot 1 {:08x}\n{body}", crc32fast::hash(body.as_bytes()));
    for text in [text, older] {
        assert_eq!(block_on(snapshot::restore(read_twice, &text).unwrap()), 2);
    }
}

#[test]
fn a_file_opens_however_an_editor_saved_it() {
    let unix = REPORT.replace("\r\n", "\n");
    let windows = unix.replace('\n', "\r\n");
    let padded = unix.replace('\n', " \t\n");
    for text in [
        &format!("\u{feff}{windows}"),
        &windows,
        &padded,
        unix.trim_end(),
        &format!("\n{unix}\n\n"),
    ] {
        assert_eq!(block_on(snapshot::restore(report, text).unwrap()), "Σ\r\n 3 6 10");
    }
}

/// The test runs itself again, with the file's path in a variable.
#[test]
fn another_process_goes_on() {
    const PATH: &str = "CORO_TEST_SNAPSHOT";
    if let Some(path) = env::var_os(PATH) {
        let machine = snapshot::restore(report, &fs::read_to_string(&path).unwrap()).unwrap();
        return fs::write(path, block_on(machine)).unwrap();
    }
    let mut machine = Box::pin(report(std::process::id().to_string(), vec![2, 3]));
    (0..3).for_each(|_| assert!(poll(machine.as_mut()).is_pending()));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.ron");
    fs::write(&path, snapshot::save(&machine).unwrap()).unwrap();

    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "stored::another_process_goes_on"]).env(PATH, &path);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(fs::read_to_string(path).unwrap(), block_on(machine));
}
