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
    frames: BTreeMap<Item, Frame>,
    /// Not so with `line-tables-only`.
    pub has_types: bool,
    /// For each path in a line table, the canonical one, if the file is the packages' own.
    files: HashMap<PathBuf, Option<PathBuf>>,
}

/// A coroutine, or a function that may return one of our machines.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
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
    /// The name of the future's type, with whole paths.
    pub full_type: String,
}

pub struct Frame {
    pub item: Item,
    pub states: Vec<State>,
    /// The build has the code that resumes it.
    pub is_polled: bool,
}

impl Item {
    /// Sorts the blocks of a function as its source does. rustc numbers the blocks and closures
    /// of each namespace together, as in `run::{closure#0}::{async_block_env#1}`.
    pub fn position(&self) -> Vec<u32> {
        let path = self.full_type.strip_suffix(&self.generics).unwrap_or(&self.full_type);
        let number = |part: &str| part.strip_suffix('}')?.rsplit_once('#')?.1.parse().ok();
        path.split("::").filter_map(number).collect()
    }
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

    pub fn frames_in(&self, file: &Path) -> Vec<&Frame> {
        self.frames.values().filter(|frame| frame.item.file == file).collect()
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
            let origin = match kind.split_once('#') {
                Some(("{async_fn_env", _)) => Origin::AsyncFn,
                Some(("{async_block_env", _)) => Origin::AsyncBlock,
                Some(("{async_closure_env", _)) => Origin::AsyncClosure,
                _ => continue,
            };
            let Some(parts) = types.enum_parts(offset)? else { continue };
            let Some(start) = parts.variants.first() else { continue };
            let Some(file) = start.file.and_then(|index| files.get(&index)) else { continue };
            let resume_name = name.replacen("_env#", "#", 1);
            let resume = functions.iter().find(|it| it.name == resume_name && it.scope == scope);
            let states = states::of_coroutine(&types, &parts, origin, resume.map(|it| it.offset))?;
            let (file, line, bytes) = (file.clone(), start.line, types.bytes(offset)?);
            let (generics, full_type) = (generics.to_owned(), types.name(offset)?);
            let item = Item { file, line, scope, generics, bytes, origin, full_type };
            self.keep(Frame { item, states, is_polled: resume.is_some() });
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
                full_type: types.name(ty)?,
            };
            if let Slot::Vacant(slot) = self.frames.entry(item.clone()) {
                slot.insert(Frame {
                    item,
                    states: states::of_machine(&types, ty)?,
                    is_polled: false,
                });
            }
        }
        Ok(())
    }

    /// The unit that has a coroutine's code describes more of it than the others do.
    fn keep(&mut self, frame: Frame) {
        let lack = |Frame { states, is_polled, .. }: &Frame| {
            (!is_polled, states.iter().map(|state| state.undescribed.len()).sum::<usize>())
        };
        if self.frames.get(&frame.item).is_none_or(|known| lack(&frame) < lack(known)) {
            self.frames.insert(frame.item.clone(), frame);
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
