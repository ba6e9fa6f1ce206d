//! Collects the coroutines and the functions of the selected packages from DWARF units.

use std::collections::btree_map::Entry as Slot;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use gimli::{AttributeValue, UnitOffset};

use super::members::{Types, name, number, reference, string};
use super::objects::{Entry, Unit};
use super::states;
use super::targets::Selection;
use crate::rustc::layout::{Origin, State};

#[derive(Default)]
pub struct DebugInfo {
    /// Each unit describes every type that it uses, so most are met many times.
    pub frames: BTreeMap<Item, Vec<State>>,
    /// Not so with `line-tables-only`.
    pub has_types: bool,
    /// For each path in a line table, the canonical one, if the file is the packages' own.
    files: HashMap<PathBuf, Option<PathBuf>>,
}

/// A coroutine, or a function that may return one of our machines.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    pub file: PathBuf,
    /// Where a coroutine's body starts, or a function's signature.
    pub line: usize,
    /// Its namespaces, outermost first, down to the function or the closure that it belongs to.
    pub scope: Vec<String>,
    /// With whole paths, so that no two instantiations look the same.
    pub generics: String,
    pub bytes: u64,
    pub origin: Origin,
    /// It is the 1 of `{async_block_env#1}`.
    pub disambiguator: String,
}

/// An entry, with the namespaces around it.
struct Named {
    offset: UnitOffset,
    scope: Vec<String>,
    name: String,
}

impl DebugInfo {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.frames.keys().map(|item| item.file.as_path())
    }

    pub fn add(&mut self, unit: Unit, selection: &Selection) -> Result<()> {
        let files = self.own_files(unit, selection)?;
        if files.is_empty() {
            return Ok(());
        }
        let file_of = |entry: &Entry| files.get(&number(entry, gimli::DW_AT_decl_file)?);
        let (mut coroutines, mut functions) = (Vec::new(), Vec::new());
        let (mut scope, mut entries) = (Vec::<String>::new(), unit.entries());
        while let Some(entry) = entries.next_dfs()? {
            let depth = entry.depth().max(1).unsigned_abs() - 1;
            scope.resize(depth, String::new());
            let named = |name| Named { offset: entry.offset(), scope: scope.clone(), name };
            match entry.tag() {
                gimli::DW_TAG_namespace => scope.push(name(unit, entry)?),
                gimli::DW_TAG_structure_type => {
                    self.has_types = true;
                    let name = name(unit, entry)?;
                    coroutines.extend(name.starts_with('{').then(|| named(name)));
                }
                gimli::DW_TAG_subprogram if file_of(entry).is_some() => {
                    functions.push(named(name(unit, entry)?));
                }
                gimli::DW_TAG_base_type => self.has_types = true,
                _ => {}
            }
        }

        let paths = coroutines.iter().map(|it| (it.offset, it.scope.join("::") + "::" + &it.name));
        let types = Types { unit, anonymous: paths.collect() };
        for Named { offset, scope, name } in coroutines {
            let Some((kind, generics)) = name.split_once('}') else { continue };
            let (origin, disambiguator) = match kind.split_once('#') {
                Some(("{async_fn_env", index)) => (Origin::AsyncFn, index.to_owned()),
                Some(("{async_block_env", index)) => (Origin::AsyncBlock, index.to_owned()),
                _ => continue,
            };
            let Some(parts) = types.enum_parts(offset)? else { continue };
            let Some(start) = parts.variants.first() else { continue };
            let Some(file) = start.file.and_then(|index| files.get(&index)) else { continue };
            let resume_name = name.replacen("_env#", "#", 1);
            let resume = functions.iter().find(|it| it.name == resume_name && it.scope == scope);
            let states = states::of_coroutine(&types, &parts, origin, resume.map(|it| it.offset))?;
            let (file, line, bytes) = (file.clone(), start.line, types.bytes(offset)?);
            let generics = generics.to_owned();
            self.keep(Item { file, line, scope, generics, bytes, origin, disambiguator }, states);
        }
        for Named { offset, mut scope, name } in functions {
            let entry = unit.entry(offset)?;
            let (Some(file), Some(ty)) = (file_of(&entry), reference(&entry)) else { continue };
            // Only the source can tell which of these have our attribute.
            if name.starts_with('{') || unit.entry(ty)?.tag() != gimli::DW_TAG_structure_type {
                continue;
            }
            let (name, generics) = name.split_at(name.find('<').unwrap_or(name.len()));
            scope.push(name.to_owned());
            let item = Item {
                file: file.clone(),
                line: number(&entry, gimli::DW_AT_decl_line).unwrap_or(0) as usize,
                scope,
                generics: generics.to_owned(),
                bytes: types.bytes(ty)?,
                origin: Origin::Macro,
                disambiguator: String::new(),
            };
            if let Slot::Vacant(slot) = self.frames.entry(item) {
                slot.insert(states::of_machine(&types, ty)?);
            }
        }
        Ok(())
    }

    /// The unit that has a coroutine's code describes more of it than the others do.
    fn keep(&mut self, item: Item, states: Vec<State>) {
        let gaps = |states: &[State]| states.iter().map(|s| s.undescribed.len()).sum::<usize>();
        if self.frames.get(&item).is_none_or(|known| gaps(&states) < gaps(known)) {
            self.frames.insert(item, states);
        }
    }

    /// The packages' files in the unit's line table, by their indices.
    fn own_files(&mut self, unit: Unit, selection: &Selection) -> Result<HashMap<u64, PathBuf>> {
        let mut own = HashMap::new();
        let Some(program) = &unit.line_program else { return Ok(own) };
        let header = program.header();
        for index in 0..=header.file_names().len() as u64 {
            let Some(file) = header.file(index) else { continue };
            let compiled_in = unit.comp_dir.clone().map(AttributeValue::String);
            let mut path = selection.workspace.clone();
            for part in [compiled_in, file.directory(header), Some(file.path_name())] {
                path.extend(part.map(|part| string(unit, part)).transpose()?);
            }
            let known = self.files.entry(path).or_insert_with_key(|path| {
                path.canonicalize().ok().filter(|path| selection.owns(path))
            });
            own.extend(known.clone().map(|path| (index, path)));
        }
        Ok(own)
    }
}
