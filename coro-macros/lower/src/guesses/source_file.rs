//! Finds the macros, modules, imports and forbidden lints of one file. It goes by lines and their indentation, since
//! parsing each file would slow every build.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A name that the crate defines or imports, and the lines where that holds.
pub struct Definition {
    pub name: String,
    pub lines: Range<usize>,
    pub source: Source,
}

/// The text of a `macro_rules!`. It is empty for an import.
#[derive(Clone, Default)]
pub struct Source {
    pub text: Rc<str>,
    /// No `#[cfg]` or block comment may take it away, and no macro around it may fill it in.
    pub is_certain: bool,
    pub is_of_macro_module: bool,
}

/// A `mod name;`.
pub struct Module {
    pub name: String,
    pub line: usize,
    pub has_macro_use: bool,
    /// No `#[cfg]` or macro around it may take it away, and no `#[path]` may name another file.
    pub is_certain: bool,
}

#[derive(Default)]
pub struct File {
    pub macros: Vec<Definition>,
    pub modules: Vec<Module>,
    pub forbidden_lints: Vec<String>,
    /// The words of each `use`.
    pub imports: Vec<Vec<String>>,
}

/// rustc loads the macro anew for each build, so a file is read once.
pub fn read(path: &Path) -> Rc<File> {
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
                is_certain: !has("cfg(") && !has("#[path") && indent(line) == 0,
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
    Source { text: text.into(), is_certain, is_of_macro_module: false }
}

/// The text is in the attributes above `index`, which follow an empty line, an item or the start of a block.
fn has_attribute(lines: &[&str], index: usize, text: &str) -> bool {
    let is_of_item =
        |line: &&&str| !line.is_empty() && !ends_item(line) && indent(line) >= indent(lines[index]);
    let mut above = lines[..index].iter().rev().take_while(is_of_item);
    above.any(|line| code_of(line).contains(text))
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
