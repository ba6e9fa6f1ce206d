//! What the source around the function suggests. A macro is given only the function, so this reads the files,
//! line by line.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use proc_macro2::Span;

use super::is_among;

/// A name that the crate defines or imports, and the lines where that holds.
struct Definition {
    name: String,
    lines: Range<usize>,
    source: Source,
}

/// The text of a `macro_rules!`. It is empty for an import.
#[derive(Clone, Default)]
pub(super) struct Source {
    pub text: Rc<str>,
    /// No `#[cfg]` or block comment may take it away, and no macro around it may fill it in.
    pub is_certain: bool,
}

/// A `mod name;`.
struct Module {
    name: String,
    line: usize,
    has_macro_use: bool,
    /// No `#[cfg]`, and no macro around it, may take it away.
    is_certain: bool,
}

#[derive(Default)]
struct File {
    macros: Vec<Definition>,
    modules: Vec<Module>,
    forbidden_lints: Vec<String>,
    /// The words of each `use`.
    imports: Vec<Vec<String>>,
}

/// The crate has a macro of its own with this standard name, as `use pretty_assertions::assert_eq;` gives it.
///
/// Check: it then counts as unknown, which is right for any macro. Otherwise it is proved to be the standard one.
pub fn is_redefined(name: &str, at: Span) -> bool {
    !definitions(name, at).is_empty()
}

/// The source of each macro that this name may mean at `at`, as far as the crate's own files show.
pub(super) fn definitions(name: &str, at: Span) -> Vec<Source> {
    let Some(own) = at.local_file() else { return Vec::new() };
    let is_imported = read(&own).imports.iter().flatten().any(|word| word == name);
    let mut found = Vec::new();
    for (path, line) in enclosing_modules(&own) {
        // An import does not reach another file.
        let visible = visible_at(&path, line, name, is_imported).into_iter();
        found.extend(visible.filter(|it| !it.text.is_empty()));
    }
    found.extend(visible_at(&own, at.start().line, name, is_imported));
    // A definition hides those above it.
    found.split_off(found.iter().rposition(|it| it.is_certain).unwrap_or(0))
}

/// The definitions that a line sees in its file and in that file's `#[macro_use]` modules, from the top down.
fn visible_at(path: &Path, line: usize, name: &str, is_imported: bool) -> Vec<Source> {
    let file = read(path);
    let own = file.macros.iter().filter(|it| it.name == name && it.lines.contains(&line));
    let mut found = Vec::from_iter(own.map(|it| (it.lines.start, it.source.clone())));
    for module in file.modules.iter().filter(|it| it.has_macro_use) {
        // A module further down may still export the macro, but any other definition or an import goes first.
        let is_above = module.line < line;
        let is_certain = module.is_certain && (is_above || !is_imported);
        for mut source in visible_at(&file_of(path, &module.name), END_OF_FILE, name, is_imported) {
            source.is_certain &= is_certain;
            found.push((if is_above { module.line } else { 0 }, source));
        }
    }
    found.sort_by_key(|(line, _)| *line);
    found.into_iter().map(|(_, source)| source).collect()
}

/// The files from the root down to `file`, each with the line of its `mod` that leads there, or 0 if it has none.
fn enclosing_modules(file: &Path) -> Vec<(PathBuf, usize)> {
    let (mut enclosing, mut next) = (Vec::new(), crate_root());
    while let Some(path) = next.take().filter(|path| path != file) {
        let leads_there = |module: &&Module| {
            file.with_extension("").starts_with(folder_of(&path).join(&module.name))
        };
        let scanned = read(&path);
        let module = scanned.modules.iter().find(leads_there);
        next = module.map(|it| file_of(&path, &it.name));
        enclosing.push((path, module.map_or(0, |it| it.line)));
    }
    enclosing
}

/// Where a file has its modules: `src/net` for both `src/net.rs` and `src/net/mod.rs`.
fn folder_of(file: &Path) -> PathBuf {
    let owns_folder = file.ends_with("mod.rs") || crate_root().is_some_and(|root| root == file);
    if owns_folder { file.with_file_name("") } else { file.with_extension("") }
}

fn file_of(parent: &Path, module: &str) -> PathBuf {
    let folder = folder_of(parent).join(module);
    Some(folder.with_extension("rs")).filter(|it| it.exists()).unwrap_or(folder.join("mod.rs"))
}

/// The file imports this name from that crate, as `use log::{debug, info};` does.
///
/// Check: as for [`library_of`](super::library_of).
pub fn is_imported_from(library: &str, name: &str, at: Span) -> bool {
    let imports =
        |words: &Vec<String>| [library, name].iter().all(|word| words.iter().any(|it| it == word));
    at.local_file().is_some_and(|path| read(&path).imports.iter().any(imports))
}

/// The crate may forbid one of these lints, and then no `#[allow]` may name it.
///
/// Check: rustc refuses such an attribute.
pub fn forbids(lints: &str, at: Span) -> bool {
    let Some(own) = at.local_file() else { return false };
    let arguments = rustc_arguments();
    let mut given = arguments.iter().zip(arguments.iter().skip(1)).filter_map(|(option, value)| {
        value
            .strip_prefix("--forbid=")
            .or((option == "-F" || option == "--forbid").then_some(value))
    });
    given.any(|lint| is_among(&lint.replace('-', "_"), lints))
        || crate_root()
            .into_iter()
            .chain([own])
            .any(|path| read(&path).forbidden_lints.iter().any(|it| is_among(it, lints)))
}

fn rustc_arguments() -> Vec<String> {
    std::env::args_os().filter_map(|argument| argument.into_string().ok()).collect()
}

fn crate_root() -> Option<PathBuf> {
    rustc_arguments()
        .into_iter()
        .map(PathBuf::from)
        .find(|it| it.extension().is_some_and(|it| it == "rs"))
}

const END_OF_FILE: usize = usize::MAX - 1;

/// rustc loads the macro anew for each build, so a file is read once.
fn read(path: &Path) -> Rc<File> {
    thread_local!(static FILES: RefCell<BTreeMap<PathBuf, Rc<File>>> = RefCell::default());
    let scan =
        || Rc::new(std::fs::read_to_string(path).map(|text| scan(&text)).unwrap_or_default());
    FILES.with_borrow_mut(|files| files.entry(path.to_owned()).or_insert_with(scan).clone())
}

fn scan(text: &str) -> File {
    let lines = Vec::from_iter(text.trim_start_matches('\u{feff}').lines());
    let words = |text: &str| {
        let words = text
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|word| !word.is_empty());
        Vec::from_iter(words.map(str::to_owned))
    };
    let words_until = |index: usize, end: char| {
        let length =
            lines[index..].iter().position(|line| line.contains(end)).map_or(1, |last| last + 1);
        words(&lines[index..index + length].join(" "))
    };
    let (mut file, mut end_of_macro) = (File::default(), 0);
    for (index, line) in lines.iter().enumerate() {
        let code = line.trim_start().trim_start_matches("pub ").trim_start_matches("pub(crate) ");
        if let Some(rest) = code.strip_prefix("macro_rules!") {
            let (mut source, lines) =
                (source_at(&lines, index), index + 1..end_of_scope(&lines, index));
            source.is_certain &= index >= end_of_macro;
            end_of_macro = end_of_macro.max(index + source.text.lines().count());
            file.macros.extend(words(rest).into_iter().next().map(|name| Definition {
                name,
                lines,
                source,
            }));
        } else if code.starts_with("use ") {
            let mut names = words_until(index, ';');
            file.imports.push(names.clone());
            // Other standard names, such as `write`, are more often those of a function.
            names.retain(|name| name.contains("assert") || name.contains("print"));
            let is_standard = code.contains("std::") || code.contains("core::");
            // `pub(crate) use my_assert;` only exports the definition above it.
            let is_export = code.ends_with(';') && !code.contains("::") && !code.contains(" as ");
            for name in names.into_iter().filter(|_| !is_standard && !is_export) {
                let (lines, source) = (block_around(&lines, index), Source::default());
                file.macros.push(Definition { name, lines, source });
            }
        } else if let Some((before, name)) = code_of(line).rsplit_once("mod ")
            && let Some(name) = name.strip_suffix(';').filter(|name| words(name) == [*name])
        {
            let has = |text: &str| before.contains(text) || has_attribute(&lines, index, text);
            file.modules.push(Module {
                name: name.to_owned(),
                line: index + 1,
                has_macro_use: has("#[macro_use]"),
                is_certain: !has("cfg(") && indent(line) == 0,
            });
        } else if code.starts_with('#') && code.contains("forbid(") {
            file.forbidden_lints.extend(words_until(index, ']'));
        }
    }
    file
}

/// The definition that starts at `index` ends with that line, or with the next that is indented no further.
fn source_at(lines: &[&str], index: usize) -> Source {
    let (before, rest) = lines.split_at(index);
    let is_last = |line: &&str| ends_item(line) && indent(line) <= indent(rest[0]);
    let text = rest[..rest.iter().position(is_last).map_or(0, |last| last + 1)].join("\n");
    let last_comment =
        before.iter().rfind(|line| line.trim_start().starts_with("/*") || line.contains("*/"));
    let is_certain =
        !has_attribute(lines, index, "cfg(") && last_comment.is_none_or(|line| line.contains("*/"));
    Source { text: text.into(), is_certain }
}

/// The text is in the attributes and comments above `index`, which follow an empty line, an item or the start of a block.
fn has_attribute(lines: &[&str], index: usize, text: &str) -> bool {
    let is_of_item =
        |line: &&&str| !line.is_empty() && !ends_item(line) && indent(line) >= indent(lines[index]);
    let mut above = lines[..index].iter().rev().take_while(is_of_item);
    above.any(|line| line.contains(text))
}

/// A macro is visible to the end of its block, or further if that is a `#[macro_use]` module.
fn end_of_scope(lines: &[&str], index: usize) -> usize {
    let block = block_around(lines, index);
    let is_open = |&module: &usize| {
        has_attribute(lines, module, "#[macro_use]") && !has_attribute(lines, module, "cfg(")
    };
    block
        .start
        .checked_sub(1)
        .filter(is_open)
        .map_or(block.end, |module| end_of_scope(lines, module))
}

/// The numbers of the lines that are indented as far as the one at `index`, or further.
fn block_around(lines: &[&str], index: usize) -> Range<usize> {
    let is_outside = |line: &&str| !line.trim().is_empty() && indent(line) < indent(lines[index]);
    if indent(lines[index]) == 0 {
        return 0..usize::MAX;
    }
    let start = lines[..index].iter().rposition(is_outside).map_or(0, |before| before + 1);
    start..lines[index..].iter().position(is_outside).map_or(usize::MAX, |after| index + after + 1)
}

fn ends_item(line: &str) -> bool {
    code_of(line).ends_with(['}', ';'])
}

/// The line without its comment.
fn code_of(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code).trim_end()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
