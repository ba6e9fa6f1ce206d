//! `--rustc`, on copies of a crate that has no dependencies.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::expect_file;
use walkdir::WalkDir;

use crate::{Folder, Outcome, assert_has};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|entry| entry.path().strip_prefix(folder).unwrap().to_owned()).collect()
}

impl Folder {
    /// A folder that holds the fixture as `sizes`.
    fn with_crate() -> Self {
        let folder = Self::with("");
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/sizes");
        for file in files(&fixture) {
            let copy = folder.path("sizes").join(&file);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(fixture.join(file), copy).unwrap();
        }
        folder
    }

    fn measure(&self, arguments: &str) -> Outcome {
        self.run(&format!("{arguments} --rustc --target-dir built"))
    }

    #[track_caller]
    fn measured(&self, arguments: &str) -> String {
        let Outcome { code, stdout, stderr } = self.measure(arguments);
        assert_eq!(code, Some(0), "{stderr}");
        stdout
    }

    #[track_caller]
    fn assert_cannot_measure(&self, arguments: &str, messages: &[&str]) {
        let Outcome { code, stdout, stderr } = self.measure(arguments);
        messages.iter().for_each(|message| assert_has(&stderr, message));
        assert_eq!((code, stdout.as_str()), (Some(1), ""));
    }
}

/// `program` prints a line `NAME: BYTES` for each future.
#[track_caller]
fn assert_totals(list: &str, mut program: Command) {
    let printed = String::from_utf8(program.output().unwrap().stdout).unwrap();
    assert!(!printed.is_empty());
    for (name, bytes) in printed.lines().map(|line| line.rsplit_once(": ").unwrap()) {
        let line = list.lines().find(|line| line.contains(&format!("  {name} (")));
        let listed = line.and_then(|line| line.split_whitespace().next());
        assert_eq!(listed.map(|it| it.replace(',', "")).as_deref(), Some(bytes), "{name}\n{list}");
    }
}

/// The names of the futures, without their places.
fn titles(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line.strip_prefix("== ")?.rsplit_once(" (")?.0)).collect()
}

/// What is said of the future with this name.
#[track_caller]
fn section<'a>(text: &'a str, name: &str) -> &'a str {
    text.split("== ").find(|it| it.starts_with(&format!("{name} ("))).expect(text)
}

#[test]
fn a_crate_is_listed_largest_first_with_the_totals_of_size_of_val() {
    let folder = Folder::with_crate();
    let before = files(&folder.path("sizes"));
    let list = folder.measured("sizes");
    assert_totals(&list, Command::new(folder.path("built/debug/sizes")));
    let totals = list.lines().filter_map(|line| line.split_whitespace().next());
    let totals = Vec::from_iter(totals.filter_map(|it| it.replace(',', "").parse::<u64>().ok()));
    assert!(totals.is_sorted_by(|a, b| a >= b), "{list}");
    assert_eq!(folder.measured("sizes/Cargo.toml"), list);
    assert_eq!(files(&folder.path("sizes")), before);
}

#[test]
fn each_state_has_its_line_and_its_locals_beside_ours() {
    let folder = Folder::with_crate();
    let text = |function: &str| folder.measured(&format!("sizes/src/lib.rs {function}"));
    let twice = text("twice");
    assert_has(&twice, "2,000  `buffer: [u8; 1000]` is stored twice");
    let (_, last) = twice.split_once("Suspend1, line 10").unwrap();
    assert_has(last, "ours: AwaitingNap2 keeps buffer");
    assert!(twice.contains("String") && !last.contains("String"), "{twice}");

    let shadowed = text("shadowed");
    assert_has(&shadowed, " 30  data            [u8; 30]");
    assert_has(&shadowed, "400  data            [u64; 50]");
    assert_has(&text("prefix"), "300  room for `both: [u8; 300]`, which only other states keep");
    assert_has(&text("unnamed"), "?  _  (the debug info has only its name)");
    assert!(!text("rebound").contains("twice"));
    let refused = text("refused");
    assert!(refused.contains("Suspend0") && !refused.contains("ours"), "{refused}");
    assert_eq!(text("generic").matches("== generic<").count(), 2);

    let loads = folder.measured("sizes/src/shapes.rs load");
    let headings = Vec::from_iter(loads.lines().filter_map(|line| line.strip_prefix("== ")));
    let places = [("Small::load", 5), ("Large::load", 13), ("Large::load::load", 14)];
    assert_eq!(headings, places.map(|(name, line)| format!("{name} (sizes/src/shapes.rs:{line})")));
}

#[test]
fn each_block_and_closure_has_its_layout_beside_its_machine() {
    let folder = Folder::with_crate();
    let boxed = folder.measured("sizes/src/blocks.rs boxed");
    assert_eq!(titles(&boxed), ["boxed::{async block}"]);
    assert_has(&boxed, "Suspend0, line 8: 42 bytes");
    assert_has(&boxed, "ours: AwaitingNap keeps captured, child");
    assert_has(&folder.measured("sizes/src/shapes.rs block"), "`captured: [u8; 5000]` is captured");

    let one_line = folder.measured("sizes/src/blocks.rs one_line");
    for (column, captures) in [(17, "a, b"), (30, "a"), (59, "c")] {
        let block = section(&one_line, &format!("one_line::{{async block}}@15:{column}"));
        let (_, start) = block.split_once("Unresumed, line 15: ").unwrap();
        let (start, ours) = start.split_once("ours: Start keeps ").unwrap();
        assert_eq!(ours.lines().next(), Some(captures));
        let fields = start.lines().filter(|line| line.ends_with("(captured)"));
        let names = Vec::from_iter(fields.filter_map(|line| line.split_whitespace().nth(1)));
        assert_eq!(names.join(", "), captures);
    }

    let closure = folder.measured("sizes/src/blocks.rs closure");
    let closure = section(&closure, "closure::{async closure}");
    assert_has(closure, "`extra: [u8; 50]` is stored twice");
    assert_has(closure, "ours: AwaitingNap keeps text, extra, child");
}

#[test]
fn a_body_that_an_attribute_has_made_into_a_block_is_shown_once() {
    let folder = Folder::with_crate();
    fs::create_dir(folder.path("sizes/rewrite")).unwrap();
    folder.write(
        "sizes/rewrite/Cargo.toml",
        "[package]\nname = 'rewrite'\nedition = '2024'\n[lib]\nproc-macro = true\npath = '../rewrite.rs'",
    );
    let manifest = folder.read("sizes/Cargo.toml") + "[dependencies]\nrewrite.path = 'rewrite'";
    folder.write("sizes/Cargo.toml", manifest);
    let body = "{\n async { crate::nap().await }.await;\n}";
    folder.write(
        "sizes/src/blocks.rs",
        format!(
            "#[rewrite::as_block]\nasync fn a() {body}\n#[rewrite::wrapped]\nasync fn b() {body}"
        ),
    );
    let text = folder.measured("sizes/src/blocks.rs");
    let expected =
        ["async block in a", "a::{async block}", "b", "async block in b", "b::{async block}"];
    assert_eq!(titles(&text), expected);
    for body in ["async block in a", "async block in b"] {
        assert_has(section(&text, body), "ours: AwaitingFuture keeps child");
    }
}

#[test]
fn an_awaited_future_has_its_type_and_its_place() {
    let parent = Folder::with_crate().measured("sizes/src/blocks.rs parent");
    assert_has(&parent, "the awaited `{async fn Large::load}`");
    assert_has(&parent, "{async fn Large::load}  (sizes/src/shapes.rs:13)");
    assert_has(&parent, "Pin<Box<{async fn closure}>>  (sizes/src/blocks.rs:20)");
}

#[test]
fn similar_parts_are_counted_together() {
    assert_has(
        &Folder::with_crate().measured("sizes"),
        "1,200: twelve locals of 100 bytes are kept across the await: `a`, `b`, `c`, `d` and 8 more",
    );
}

#[test]
fn what_we_keep_or_have_room_for_is_what_rustc_keeps() {
    let text = Folder::with_crate().measured("sizes/src/rooms.rs");
    let suspensions = Vec::from_iter(text.split("\n\n").filter(|it| it.starts_with("Suspend")));
    assert_eq!(suspensions.len(), titles(&text).len());
    for state in suspensions {
        let (fields, ours) = state.split_once("ours: AwaitingNap keeps ").expect(state);
        let locals = fields.lines().skip(1).filter(|line| !line.ends_with("(argument)"));
        let names = locals.filter_map(|line| line.split_whitespace().nth(1));
        let rustcs = BTreeSet::from_iter(names.filter(|name| !name.starts_with('(')));
        let mut lists = ours.trim_end().split("; room for ");
        let kept = lists.next().unwrap().split(", ").filter(|name| *name != "child");
        let rooms = lists.filter_map(|room| room.split(' ').next());
        assert_eq!(BTreeSet::from_iter(kept.chain(rooms)), rustcs, "{state}");
    }
    assert_has(section(&text, "page_borrowed"), "; room for page (gone, but it was borrowed)");
}

#[test]
fn a_function_that_is_never_instantiated_is_named_and_features_are_passed_on() {
    let folder = Folder::with_crate();
    let message = "sizes/src/lib.rs:42:14: the build never instantiates `unused`";
    folder.assert_cannot_measure("sizes/src/lib.rs unused", &[message]);
    let Outcome { code, stdout, stderr } = folder.measure("sizes/src/lib.rs");
    assert_eq!(code, Some(1));
    assert_has(&stdout, "== twice");
    assert_has(&stderr, "never instantiates `extra`");
    assert_has(&folder.measured("sizes/src/lib.rs extra --features extra"), "is 1 byte.");
}

#[test]
fn an_example_and_a_test_module_of_a_workspace_member_are_built() {
    let folder = Folder::with_crate();
    folder.write("Cargo.toml", "[workspace]\nmembers = ['sizes']\nresolver = '3'\n");
    folder.write("sizes/Cargo.toml", folder.read("sizes/Cargo.toml").replace("[workspace]", ""));
    assert_has(&folder.measured("sizes/examples/gated.rs"), "is 10 bytes.");
    fs::create_dir_all(folder.path("sizes/tests/all")).unwrap();
    folder.write("sizes/tests/all/main.rs", "mod part;");
    folder.write("sizes/tests/all/part.rs", "async fn f(_: u8) {} #[test] fn t() { drop(f(0)) }");
    assert_has(&folder.measured("sizes/tests/all/part.rs"), "is 2 bytes.");
    assert_has(&folder.measured("."), "twice (sizes/src/lib.rs:5)");
}

#[test]
fn rustflags_from_any_source_are_kept_but_cannot_hide_the_layouts() {
    let expected = Folder::with_crate().measured("sizes --features extra");
    assert_has(&expected, "  extra (");
    let flags = "--cfg feature=\"extra\" -Cdebuginfo=0 -O -C opt-level=3 -Cstrip=symbols \
        -Csplit_debuginfo=unpacked --remap-path-prefix=/=/x/ --remap-path-prefix src=y";
    let list = format!("{:?}", Vec::from_iter(flags.split(' ')));
    let sources = [
        (Some(("RUSTFLAGS", flags.to_owned())), String::new()),
        (Some(("CARGO_ENCODED_RUSTFLAGS", flags.replace(' ', "\x1f"))), String::new()),
        (Some(("CARGO_BUILD_RUSTFLAGS", flags.to_owned())), String::new()),
        (None, format!("build.rustflags = '{flags}'")),
        (None, format!("build.rustflags = {list}")),
        (None, format!("target.'cfg(all())'.rustflags = {list}")),
    ];
    for (variable, configuration) in sources {
        let folder = Folder::with_crate();
        fs::create_dir(folder.path(".cargo")).unwrap();
        folder.write(".cargo/config.toml", &configuration);
        let mut command = folder.command("sizes --rustc --target-dir built");
        command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        let output = command.envs(variable.clone()).output().unwrap();
        let (list, errors) = (str::from_utf8(&output.stdout), str::from_utf8(&output.stderr));
        assert_eq!(list, Ok(&*expected), "{variable:?} {configuration}: {errors:?}");
    }
}

#[test]
fn a_profile_of_the_package_cannot_hide_the_layouts() {
    let expected = Folder::with_crate().measured("sizes");
    for profile in [
        "[profile.dev.package.'sizes@0.0.0']",
        "[profile.dev.package.sizes]\nsplit-debuginfo = 'unpacked'",
        "[profile.dev.package.sizes]\nsplit-debuginfo = 'packed'",
    ] {
        let folder = Folder::with_crate();
        let manifest = folder.read("sizes/Cargo.toml").replace("debug = false", "debug = 1");
        folder.write("sizes/Cargo.toml", manifest.replace("[profile.dev.package.sizes]", profile));
        assert_eq!(folder.measured("sizes"), expected, "{profile}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_linker_that_strips_the_program_is_named_as_the_cause() {
    let folder = Folder::with_crate();
    folder.write("sizes/build.rs", r#"fn main() { println!("cargo::rustc-link-arg=-s") }"#);
    folder.assert_cannot_measure("sizes", &["no debug info on types", "a flag for the linker"]);
}

#[test]
fn what_cannot_be_built_is_refused_with_the_cause() {
    let folder = Folder::with_crate();
    folder.write("a.rs", "async fn f() {}");
    folder.assert_cannot_measure("a.rs", &["a.rs is in no cargo package"]);
    folder.assert_cannot_measure("sizes/src", &["there is no sizes/src/Cargo.toml"]);
    folder.assert_cannot_measure("sizes nap", &["give its file"]);
    folder.assert_cannot_measure("sizes -f dot", &["text or html"]);
    folder.assert_cannot_measure("sizes/src/lib.rs gone", &["no function is named `gone`"]);
    assert!(!folder.path("built").exists());
    folder.write("sizes/src/shapes.rs", "async fn f() -> u8 { \"text\" }");
    folder.assert_cannot_measure("sizes", &["E0308", "error: sizes does not build"]);
    assert!(!folder.path("sizes/Cargo.lock").exists());
    folder.write("sizes/Cargo.toml", "[package");
    folder.assert_cannot_measure("sizes", &["cargo cannot read"]);
}

#[test]
#[ignore = "records the layouts of one version of rustc: `.ci/run sizes`"]
fn the_docs_show_what_is_printed_for_the_example() {
    let folder = Folder::with("");
    for (arguments, listing) in
        [("examples/sizes", "crate.out"), ("examples/sizes/src/main.rs send", "send.out")]
    {
        let mut command = folder.command(&format!("{arguments} --rustc --target-dir"));
        let output = command.arg(folder.path("built")).current_dir(root()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let listing = root().join("examples/sizes").join(listing);
        expect_file![listing].assert_eq(&String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
#[ignore = "builds coro-core: `.ci/run sizes`"]
fn our_frames_have_the_totals_of_size_of_val() {
    let folder = Folder::with(include_str!("../fixtures/frames.rs"));
    let manifest = "[package]\nname = 'frames'\nedition = '2024'\n\
        [[bin]]\nname = 'frames'\npath = 'a.rs'\n[dependencies]\ncoro-core.path";
    folder.write("Cargo.toml", format!("{manifest} = '{}'", root().join("coro-core").display()));
    // The workspace's versions, less the packages that this crate does not use.
    fs::copy(root().join("Cargo.lock"), folder.path("Cargo.lock")).unwrap();
    let mut update = Command::new(env!("CARGO"));
    update.args(["update", "--workspace", "--quiet"]).current_dir(folder.path(""));
    assert!(update.status().unwrap().success());
    let list = folder.measured(".");
    assert_totals(&list, Command::new(folder.path("built/debug/frames")));
    let blocks =
        list.lines().filter(|line| line.contains("async block") && line.contains("(a.rs:"));
    assert_eq!(blocks.count(), 1, "a twin is listed:\n{list}");
    let with_block = folder.measured("a.rs with_block");
    assert_eq!(titles(&with_block), ["with_block", "with_block::{async block}"]);
    assert_has(&with_block, "ours: AwaitingNative keeps page, child");
    assert_has(&folder.measured("a.rs by_value"), "AfterYield, line 8");
    assert_has(&folder.measured("a.rs count"), "Our frame is");
    assert_has(&folder.measured("a.rs native"), "the awaited `{machine of in_place}`");
}
