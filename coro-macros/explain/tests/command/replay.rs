use std::fs;

use crate::{Folder, assert_has};

/// Written by a real run. Every release must open it, so never regenerate it.
const RECORDING: &str = include_str!("../fixtures/version_1.jsonl");
const SOURCE: &str = include_str!("../fixtures/version_1.rs");

fn folder_with(recording: &str) -> Folder {
    let folder = Folder::with(SOURCE);
    folder.write("version_1.rs", SOURCE);
    folder.write("run.jsonl", recording);
    folder
}

#[test]
fn version_1_opens_with_every_point_matched() {
    let page = folder_with(RECORDING).output("--replay run.jsonl");
    assert_has(&page, "data-path=\"echo\"");
    assert_has(&page, "data-path=\"twice\"");
    assert_has(&page, r#""line":7,"shown":{"machine":0,"arm":1}"#);
    assert_has(&page, r#""line":14,"shown":{"machine":1,"arm":1}"#);
    assert_has(&page, "&lt;/div&gt;&lt;script&gt;alert(1)");
    assert!(!page.contains("<script>alert"));
}

#[test]
fn a_task_that_was_never_polled_has_its_function_on_the_page() {
    let folder = folder_with(include_str!("../fixtures/endings.jsonl"));
    folder.write("endings.rs", include_str!("../fixtures/endings.rs"));
    let page = folder.output("--replay run.jsonl");
    assert_has(&page, r#"data-path="never_polled""#);
    assert_has(&page, r#""line":20,"shown":{"machine":2,"arm":0}"#);
    assert!(!page.contains("<img"));
}

/// The stored run, and then a panic at `file` and `line`.
fn folder_with_panic(file: &str, line: usize) -> Folder {
    let panic = serde_json::json!({"message": "no", "file": file, "line": line});
    let finish = r#""event":"finish","task":3,"ready":[],"status":"rejected","cause":"panicked""#;
    folder_with(&format!("{RECORDING}{{{finish},\"panic\":{panic}}}\n"))
}

#[test]
fn a_panic_is_placed_in_the_innermost_async_function_around_its_line() {
    let page = folder_with_panic("version_1.rs", 8).output("--replay run.jsonl");
    assert_has(&page, r#""line":8,"code":"text.len()","machine":0"#);

    let folder = folder_with_panic("other.rs", 3);
    folder.write("other.rs", "async fn outer() {\nasync fn inner() {\n    todo!()\n}\n}");
    let page = folder.output("--replay run.jsonl");
    assert_has(&page, r#""code":"todo!()","machine":0"#);
    assert_has(&page, r#"data-path="outer::inner""#);
}

#[test]
fn a_panic_whose_source_is_not_at_hand_needs_no_warning() {
    for (file, line) in [("library/core/src/option.rs", 8), ("run.jsonl", 1), ("version_1.rs", 0)] {
        for arguments in ["--replay run.jsonl", "--replay run.jsonl a.rs"] {
            let page = folder_with_panic(file, line).output(arguments);
            assert_has(&page, r#""code":null,"machine":null"#);
        }
    }
}

#[test]
fn a_panic_is_not_placed_in_a_source_that_has_changed() {
    let folder = folder_with_panic("version_1.rs", 8);
    folder.write("version_1.rs", format!("\n{SOURCE}"));
    assert_has(&folder.run("--replay run.jsonl").stdout, r#""code":null,"machine":null"#);
}

#[test]
fn a_bom_crlf_and_blank_lines_change_nothing() {
    let saved = format!("\u{feff}{}", RECORDING.replace('\n', "\r\n\r\n"));
    let page = |recording| folder_with(recording).output("--replay run.jsonl");
    assert_eq!(page(&saved), page(RECORDING));
}

#[test]
fn the_source_is_found_above_the_runs_directory_or_given() {
    let (project, elsewhere) = (folder_with(RECORDING), folder_with(RECORDING));
    let expected = project.output("--replay run.jsonl");
    fs::remove_file(elsewhere.path("version_1.rs")).unwrap();
    elsewhere.assert_refuses("--replay run.jsonl", "cannot find version_1.rs");
    elsewhere.assert_refuses("--replay run.jsonl b.rs", "cannot read b.rs");
    assert_eq!(elsewhere.output("--replay run.jsonl a.rs"), expected);

    let directory = serde_json::to_string(&project.path("member")).unwrap();
    elsewhere.write("run.jsonl", RECORDING.replacen(r#""/""#, &directory, 1));
    assert_eq!(elsewhere.output("--replay run.jsonl"), expected);
}

#[test]
fn a_changed_source_gets_a_notice() {
    let folder = folder_with(RECORDING);
    folder.write("version_1.rs", format!("\n{SOURCE}"));
    let outcome = folder.run("--replay run.jsonl");
    assert_eq!(outcome.code, Some(0));
    assert_has(&outcome.stderr, "warning: version_1.rs no longer matches the recording");
    assert_has(&outcome.stdout, "<p class=\"notice\">version_1.rs no longer matches");
}

#[test]
fn a_bad_recording_gives_the_cause_and_the_line() {
    let header = RECORDING.lines().next().unwrap();
    for (recording, message) in [
        ("", "run.jsonl is empty"),
        (SOURCE, "run.jsonl:1: this is not the header of a recording"),
        (header, "run.jsonl has no events"),
        (&RECORDING.replacen(r#""version":1"#, r#""version":2"#, 1), "a recording of version 2"),
        (&RECORDING.replacen("spawn", "spwan", 1), "run.jsonl:2: this line is not a valid event"),
        (&RECORDING.replacen("task", "job", 1), "missing field `task`"),
    ] {
        folder_with(recording).assert_refuses("--replay run.jsonl", message);
    }
}

#[test]
fn a_last_line_that_a_kill_has_torn_is_left_out() {
    let whole = folder_with(RECORDING).output("--replay run.jsonl");
    let events = whole.lines().find(|line| line.contains(r#""event":"spawn""#)).unwrap();
    let notice = format!("run.jsonl:{}: the last line is cut off", RECORDING.lines().count() + 1);
    for end in [r#"{"event":"resume","task":1,"rea"#, "\"line\":7}}\n"] {
        let outcome = folder_with(&format!("{RECORDING}{end}")).run("--replay run.jsonl");
        assert_eq!(outcome.code, Some(0));
        assert_has(&outcome.stderr, &notice);
        assert_has(&outcome.stdout, events);
    }
}

#[test]
fn an_await_tree_may_be_62_frames_deep() {
    let nested = |depth| {
        let frame = r#"{"function":"echo","state":"AfterYield","file":"version_1.rs","line":7,
            "locals":[{"name":"text","type":"&str"}],"children":["#
            .replace('\n', "");
        let frames = frame.repeat(depth) + &"]}".repeat(depth);
        let event = format!(r#"{{"event":"suspend","task":1,"ready":[],"frames":[{frames}]}}"#);
        folder_with(&format!("{RECORDING}{event}\n{{\"event\":\"limit\"}}\n"))
    };
    assert_has(&nested(62).output("--replay run.jsonl"), r#"{"event":"limit"}"#);
    nested(63).assert_refuses("--replay run.jsonl", "over the limit of 62 frames deep");
}

#[test]
fn neither_the_recording_nor_its_source_is_written_over() {
    for name in ["run.jsonl", "version_1.rs"] {
        folder_with(RECORDING)
            .assert_refuses(&format!("--replay run.jsonl -o {name}"), "will not write over");
    }
}
