//! Finds the future that each await polls among those of the crate.

use std::cmp::Reverse;

use super::type_names::without_paths;
use crate::rustc::layout::{Child, Field, Layout, Origin, Role};

/// Makes each awaited field of `layouts` name the one of `known` that it is, or that it wraps.
pub fn name_children(layouts: &mut [Layout], known: &[Layout]) {
    for Layout { states, file, .. } in layouts {
        let fields = states.iter_mut().flat_map(|state| &mut state.fields);
        for field in fields.filter(|field| field.role == Role::Awaitee) {
            if let Some(child) = outermost_in(field, file, known) {
                field.ty = field.ty.replacen(&without_paths(&child.full_type), &type_of(child), 1);
                field.child = Some(Child::from(child));
            }
        }
    }
}

fn outermost_in<'a>(field: &Field, file: &str, known: &'a [Layout]) -> Option<&'a Layout> {
    let found = known.iter().filter(|it| has_own_type(it)).filter_map(|layout| {
        let (start, _) = field.full_type.match_indices(&layout.full_type).find(|&(start, _)| {
            !field.full_type[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_')
        })?;
        // The two futures of an `async` closure have one name, and only their sizes differ.
        // A binary may have its library's name too, and then the nearer function is the likelier.
        let doubts = (layout.bytes != field.bytes, layout.file != file);
        Some(((start, Reverse(layout.full_type.len()), doubts), layout))
    });
    found.min_by_key(|(rank, _)| *rank).map(|(_, layout)| layout)
}

/// A boxed machine has the type of every other box with that output.
fn has_own_type(layout: &Layout) -> bool {
    layout.origin != Origin::Macro || without_paths(&layout.full_type).contains("{machine of ")
}

/// The debug info calls an `impl` only `{impl#0}`, so a method's type comes from the source.
fn type_of(Layout { path, generics, origin, is_written, full_type, .. }: &Layout) -> String {
    match origin {
        Origin::AsyncFn => format!("{{async fn {path}}}{generics}"),
        Origin::Macro => without_paths(full_type),
        _ if *is_written => format!("{path}{generics}"),
        Origin::AsyncBlock => format!("{{async block in {path}}}{generics}"),
        Origin::AsyncClosure => format!("{{async closure in {path}}}{generics}"),
    }
}
