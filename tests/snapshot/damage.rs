//! Text that is not what `save` wrote is an error.

use coro_core::snapshot::{self, Error};

use crate::machines::report;
use crate::released::describe;
use crate::stored::{DESCRIBE_2, REPORT};

fn error_of(text: &str) -> Error {
    snapshot::restore(report, text).err().unwrap_or_else(|| panic!("this was restored: {text}"))
}

/// A fixture after an edit, with a checksum to match.
fn edited(fixture: &str, from: &str, to: &str) -> String {
    let body = Vec::from_iter(fixture.lines().skip(1)).join("\n").replacen(from, to, 1);
    let header = &fixture[.."coro-snapshot 1".len()];
    format!("{header} {:08x}\n{body}", crc32fast::hash(body.as_bytes()))
}

#[test]
fn every_truncation_is_refused() {
    for (end, _) in REPORT.trim_end().char_indices() {
        let expected =
            if end < "coro-snapshot 1".len() { Error::NotASnapshot } else { Error::Damaged };
        assert_eq!(error_of(&REPORT[..end]), expected);
    }
}

#[test]
fn every_flipped_bit_is_refused() {
    let checksum = "coro-snapshot 1 ".len();
    for (position, bit) in
        (0..REPORT.len()).flat_map(|position| (0..8).map(move |bit| (position, bit)))
    {
        let mut bytes = REPORT.as_bytes().to_vec();
        bytes[position] ^= 1 << bit;
        let text = String::from_utf8_lossy(&bytes);
        if text.trim_end() != REPORT.trim_end() {
            let error = error_of(&text);
            assert!(position < checksum || error == Error::Damaged, "{error}");
        }
    }
}

#[test]
fn another_version_or_another_file_is_named_as_such() {
    assert_eq!(error_of(&REPORT.replacen(" 1 ", " 3 ", 1)), Error::UnknownVersion { version: 3 });
    assert_eq!(error_of("{\"state\": 1}"), Error::NotASnapshot);
}

#[test]
fn a_right_checksum_does_not_excuse_a_wrong_state() {
    for (from, to, message) in [
        ("AwaitingSumTo", "Panicked", "cannot be restored to a state `Panicked`"),
        ("AwaitingSumTo", "Finished", "keeps no `(child)` in `Finished`"),
        ("\"text\"", "\"other\"", "`text` of `report` does not fit a snapshot: it is missing"),
        ("\"sum\":6", "\"sum\":-6", "`sum` of `sum_to` does not fit"),
        ("state:", "stage:", "malformed"),
    ] {
        let error = error_of(&edited(REPORT, from, to)).to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for [open, close] in
        [["[", "]"], ["(", ")"], ["Some(", ")"], ["(a:", ")"], ["{1:", "}"], ["A(", ")"]]
    {
        let deep = format!("{}4{}", open.repeat(100_000), close.repeat(100_000));
        let error = error_of(&edited(REPORT, "[4]", &deep));
        assert_eq!(error, Error::Malformed { reason: "its values nest too deeply".into() });
    }
}

#[test]
fn a_right_checksum_does_not_excuse_wrong_calls() {
    let deep_value = format!("Value([{}Unit])", "OptionSome, ".repeat(100_000));
    let machine = "Machine((function: \"\", fingerprint: \"\", state: \"\", locals: {\"\": ";
    // With the two of the fixture, these are as many machines as `save` lets nest.
    let deepest_machine = format!("{}Value([Bytes([1])]){}", machine.repeat(30), "}))".repeat(30));
    for (to, message) in [
        ("Value([])", "lacks a part"),
        ("Value([Seq, U32(1)])", "lacks a part"),
        ("Value([OptionSome, End])", "lacks a part"),
        ("Value([U32(1), End])", "follows the end"),
        ("Value([F32(\"one\")])", "is not a float"),
        ("Value([Field(\"a\"), U32(1)])", "is out of place"),
        ("Value([U8(1)])", "`sum` of `sum_to` does not fit"),
        (&deepest_machine, "it was saved as a machine"),
        (&deep_value, "more than 512 levels"),
        (&machine.repeat(100_000), "nest too deeply"),
    ] {
        let text = edited(DESCRIBE_2, "Value([U32(1)])", to);
        let error = snapshot::restore(describe, &text).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}
