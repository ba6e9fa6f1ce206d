//! What a `use` brings into scope.

use syn::{Ident, UseTree};

/// Each name, or `None` for a glob, which may bring any.
pub fn imported_names(tree: &UseTree) -> Vec<Option<&Ident>> {
    match tree {
        UseTree::Path(path) => {
            let names = imported_names(&path.tree).into_iter();
            names
                .map(|name| name.map(|name| if name == "self" { &path.ident } else { name }))
                .collect()
        }
        UseTree::Name(name) => vec![Some(&name.ident)],
        UseTree::Rename(renamed) => vec![Some(&renamed.rename)],
        UseTree::Glob(_) => vec![None],
        UseTree::Group(group) => group.items.iter().flat_map(imported_names).collect(),
    }
}
