//! Builds a crate, and finds the layouts of its futures in what was built.

mod bodies;
mod build;
mod children;
mod dwarf;
mod functions;
mod members;
mod objects;
mod states;
mod targets;
mod type_names;
mod wrapper;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use self::build::Build;
use self::children::name_children;
use self::dwarf::DebugInfo;
use self::functions::Functions;
use self::targets::Selection;
pub use self::wrapper::run_as_rustc_wrapper;
use super::layout::{Layout, Sizes};
use crate::Source;

const NO_TYPES: &str =
    "the build has no debug info on types; if a flag for the linker strips it, take that flag out";

impl Sizes {
    /// Whether `path` stands for a whole crate: it is a folder or a `Cargo.toml`.
    pub fn is_crate(path: &Path) -> bool {
        path.is_dir() || path.file_name().is_some_and(|name| name == "Cargo.toml")
    }

    /// Builds the crate that holds `source`, and measures each async function that answers to
    /// `wanted`, or all of them. It is an error if not even one has a layout.
    pub fn of_file(source: &Source, wanted: Option<&str>, build: &Build) -> Result<Self> {
        let functions = Functions::of(source)?;
        functions.check_has(wanted)?;
        let file = canonical(&source.path)?;
        let info = read(&Selection::holding(&file)?, build)?;
        let (mut layouts, missing) = functions.layouts(&info, &file, wanted);
        ensure!(!layouts.is_empty() || missing.is_empty(), missing.join("\n"));
        ensure!(
            !layouts.is_empty(),
            "the build has no layout of that block; name the function around it"
        );
        let here = canonical(Path::new("."))?;
        let known = all_layouts(&info, |other| match other == file {
            true => source.path.clone(),
            false => other.strip_prefix(&here).unwrap_or(other).to_owned(),
        });
        name_children(&mut layouts, &known);
        Ok(Self { title: source.path.display().to_string(), is_crate: false, layouts, missing })
    }

    /// Builds the package or the workspace at `path`, and measures all its futures.
    pub fn of_crate(path: &Path, build: &Build) -> Result<Self> {
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let manifest = folder.join("Cargo.toml");
        ensure!(manifest.is_file(), "there is no {}", manifest.display());
        let root = canonical(&folder.join("."))?;
        let selection = Selection::all_of(&root.join("Cargo.toml"))?;
        let info = read(&selection, build)?;
        let known = all_layouts(&info, |file| {
            let shown = file.strip_prefix(&root).map_or(file.to_owned(), |rest| folder.join(rest));
            shown.strip_prefix(".").unwrap_or(&shown).to_owned()
        });
        let mut layouts = known.clone();
        name_children(&mut layouts, &known);
        let title = selection.names();
        ensure!(
            !layouts.is_empty(),
            "the build of {title} instantiates no future; try --features or --all-targets"
        );
        layouts.sort_by_key(|layout| Reverse(layout.bytes));
        Ok(Self { title, is_crate: true, layouts, missing: Vec::new() })
    }
}

/// `shown` gives the path by which the user knows a file.
fn all_layouts(info: &DebugInfo, shown: impl Fn(&Path) -> PathBuf) -> Vec<Layout> {
    let files = BTreeSet::from_iter(info.files()).into_iter();
    files.flat_map(|file| functions::all_layouts(info, file, &shown(file))).collect()
}

fn read(selection: &Selection, build: &Build) -> Result<DebugInfo> {
    let (mut info, mut has_any_code) = (DebugInfo::default(), false);
    for artifact in build.run(selection)? {
        let mut has_units = false;
        let has_code = objects::for_each_unit(&artifact, &mut |unit| {
            has_units = true;
            info.add(unit, selection)
        })
        .with_context(|| format!("cannot read the debug info of {}", artifact.display()))?;
        ensure!(has_units || !has_code, NO_TYPES);
        has_any_code |= has_code;
    }
    ensure!(info.has_types || !has_any_code, NO_TYPES);
    Ok(info)
}

fn canonical(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot read {}", path.display()))
}
