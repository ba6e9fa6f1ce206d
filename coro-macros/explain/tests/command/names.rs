//! No two functions of a file, and no two states of a function, are shown under one name.

use crate::{Folder, assert_has};

const TWINS: &str = "\
impl A { async fn handle() {} async fn alone() {} }
impl io::Read for A { async fn handle() {} }
impl From<u8> for A { async fn handle() {} }
impl From<(u8, &'a mut B)> for A { async fn handle() {} }
mod m { impl B<u8> { async fn get() {} } impl B<u16> { async fn get() {} } }
#[cfg(unix)] async fn open() {}
#[cfg(windows)] async fn open() {}
async fn f() {} async fn f() {}
";

fn paths_shown(folder: &Folder, function: Option<&str>) -> Vec<String> {
    let output = folder.command("a.rs").args(function).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let headings = text.lines().filter_map(|line| line.strip_prefix("== ")?.split_once(" (a.rs"));
    headings.map(|(path, _)| path.to_owned()).collect()
}

#[test]
fn each_function_has_a_path_of_its_own_that_picks_it() {
    let folder = Folder::with(TWINS);
    let paths = [
        "<A>::handle",
        "A::alone",
        "<A as Read>::handle",
        "<A as From<u8>>::handle",
        "<A as From<(u8, &'a mut B)>>::handle",
        "m::<B<u8>>::get",
        "m::<B<u16>>::get",
        "open@6",
        "open@7",
        "f@8:10",
        "f@8:26",
    ];
    assert_eq!(paths_shown(&folder, None), paths);
    for path in paths {
        assert_eq!(paths_shown(&folder, Some(path)), [path]);
    }
    assert_eq!(paths_shown(&folder, Some("<B<u8>>::get")), ["m::<B<u8>>::get"]);
    assert_eq!(paths_shown(&folder, Some("A::handle")).len(), 4);
    folder.assert_refuses("a.rs crate::<B<u8>>::get", "no function is named");
}

const WRITES: &str =
    "async fn send() {\nwrite_u8().await;\nwrite_u8().await;\nf().await;\nf().await;\n}";

#[test]
fn a_number_is_set_apart_from_a_name_that_ends_in_a_digit() {
    let text = Folder::with(WRITES).output("a.rs");
    assert_has(&text, "\nAwaitingWriteU8_2, line 3");
    assert_has(&text, "\nAwaitingF2, line 5");
}

#[test]
fn a_recording_matches_with_either_spelling_of_such_a_state() {
    let folder = Folder::with(WRITES);
    for state in ["AwaitingWriteU8_2", "AwaitingWriteU82"] {
        let header = r#"{"format":"coro-recording","version":1,"directory":"/"}"#;
        let at = format!(r#"{{"function":"send","state":"{state}","file":"a.rs","line":3}}"#);
        let event = format!(r#"{{"event":"resume","task":1,"ready":[],"at":{at}}}"#);
        folder.write("run.jsonl", format!("{header}\n{event}\n"));
        assert_has(&folder.output("--replay run.jsonl"), r#""shown":{"machine":0,"arm":2}"#);
    }
}
