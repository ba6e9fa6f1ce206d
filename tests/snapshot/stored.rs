//! Snapshots in files: from another process, from an earlier release, and after an editor.

use std::process::Command;
use std::{env, fs};

use coro_core::{block_on, snapshot};

use crate::machines::{poll, products, report};
use crate::released::{after_jumps, after_return, describe, order};

/// Never write these again. If they stop opening, the format has changed and needs a new version.
pub const REPORT: &str = include_str!("fixtures/report.v1.ron");
const PRODUCTS: &str = include_str!("fixtures/products.v1.ron");
const DESCRIBE_1: &str = include_str!("fixtures/describe.v1.ron");
const AFTER_RETURN: &str = include_str!("fixtures/after_return.v1.ron");
const AFTER_JUMPS: &str = include_str!("fixtures/after_jumps.v1.ron");
pub const DESCRIBE_2: &str = include_str!("fixtures/describe.v2.ron");

#[test]
fn version_1_still_opens() {
    assert_eq!(block_on(snapshot::restore(report, REPORT).unwrap()), "Σ\r\n 3 6 10");
    assert!(snapshot::restore(products, PRODUCTS).unwrap().eq([108, 120, 100]));
}

#[test]
fn every_kind_of_value_opens_in_both_versions() {
    for text in [DESCRIBE_1, DESCRIBE_2] {
        let machine = snapshot::restore(describe, text).unwrap();
        assert_eq!(snapshot::save(&machine).unwrap(), DESCRIBE_2.replace("\r\n", "\n"));
        assert_eq!(block_on(machine), format!("3 {:?}", order()));
    }
}

#[test]
fn a_snapshot_needs_no_local_that_only_dead_code_names() {
    assert_eq!(block_on(snapshot::restore(after_return, AFTER_RETURN).unwrap()), 6);
    assert!(snapshot::restore(after_jumps, AFTER_JUMPS).unwrap().take(4).eq([1, 10, 20, 40]));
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
