//! What the source around the function suggests. A macro is given only the function, so this reads the files.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proc_macro2::Span;

use super::is_among;
use super::source_file::{Source, read};

/// The crate has a macro of its own with this standard name, as `use pretty_assertions::assert_eq;` gives it.
///
/// Check: it then counts as unknown, which is right for any macro. Otherwise it is proved to be the standard one.
pub fn is_redefined(name: &str, at: Span) -> bool {
    !definitions(name, at).is_empty()
}

/// The source of each macro that this name may mean at `at`, as far as the crate's own files show.
pub(super) fn definitions(name: &str, at: Span) -> Vec<Source> {
    let Some(own) = at.local_file() else { return Vec::new() };
    let mut found = Vec::new();
    for (path, line) in enclosing_modules(&own) {
        // An import does not reach another file.
        for source in visible_at(&path, line, name).into_iter().filter(|it| !it.text.is_empty()) {
            // A lone `#[cfg(..)] macro_rules! vec` in the root usually stands in for the standard one, and is off.
            if source.is_certain || source.is_of_macro_module || !found.is_empty() {
                found.push(source);
            }
        }
    }
    found.extend(visible_at(&own, at.start().line, name));
    // A definition hides those above it.
    found.split_off(found.iter().rposition(|it| it.is_certain).unwrap_or(0))
}

/// The definitions that a line sees in its file and in that file's `#[macro_use]` modules, from the top down.
fn visible_at(path: &Path, line: usize, name: &str) -> Vec<Source> {
    let file = read(path);
    let own = file.macros.iter().filter(|it| it.name == name && it.lines.contains(&line));
    let mut found = Vec::from_iter(own.map(|it| (it.lines.start, it.source.clone())));
    for module in file.modules.iter().filter(|it| it.has_macro_use) {
        // A module further down may export the macro. That is never certain, and any other definition hides it.
        let is_above = module.line < line;
        for mut source in visible_at(&file_of(path, &module.name), END_OF_FILE, name) {
            source.is_certain &= module.is_certain && is_above;
            source.is_of_macro_module = true;
            found.push((if is_above { module.line } else { 0 }, source));
        }
    }
    found.sort_by_key(|(line, _)| *line);
    found.into_iter().map(|(_, source)| source).collect()
}

/// The files from the root down to `file`, each with the line of its `mod` that leads there. If we see none,
/// as under `#[path]`, we take it to be at the end.
fn enclosing_modules(file: &Path) -> Vec<(PathBuf, usize)> {
    let (mut enclosing, mut next) = (Vec::new(), CRATE_ROOT.map(Path::to_owned));
    let stem = file.with_extension("");
    while let Some(path) = next.take().filter(|path| path != file) {
        let (scanned, folder) = (read(&path), folder_of(&path));
        let module = scanned.modules.iter().find(|it| stem.starts_with(folder.join(&it.name)));
        next = module.map(|it| file_of(&path, &it.name));
        enclosing.push((path, module.map_or(END_OF_FILE, |it| it.line)));
    }
    enclosing
}

/// Where a file has its modules: `src/net` for both `src/net.rs` and `src/net/mod.rs`.
fn folder_of(file: &Path) -> PathBuf {
    let owns_folder = file.ends_with("mod.rs") || *CRATE_ROOT == Some(file);
    if owns_folder { file.with_file_name("") } else { file.with_extension("") }
}

/// It is never `parent`, although the root `tests/http.rs` may have a module `http`. So each walk down ends.
fn file_of(parent: &Path, module: &str) -> PathBuf {
    let folder = folder_of(parent).join(module);
    let file = folder.with_extension("rs");
    if file != parent && file.exists() { file } else { folder.join("mod.rs") }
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
    let arguments = &*RUSTC_ARGUMENTS;
    let mut given = arguments.iter().zip(arguments.iter().skip(1)).filter_map(|(option, value)| {
        value
            .strip_prefix("--forbid=")
            .or((option == "-F" || option == "--forbid").then_some(value))
    });
    given.any(|lint| is_among(&lint.replace('-', "_"), lints))
        || CRATE_ROOT
            .into_iter()
            .chain([own.as_path()])
            .any(|path| read(path).forbidden_lints.iter().any(|it| is_among(it, lints)))
}

static RUSTC_ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    std::env::args_os().filter_map(|argument| argument.into_string().ok()).collect()
});

static CRATE_ROOT: LazyLock<Option<&Path>> = LazyLock::new(|| {
    RUSTC_ARGUMENTS.iter().map(Path::new).find(|it| it.extension().is_some_and(|it| it == "rs"))
});

const END_OF_FILE: usize = usize::MAX - 1;
