//! What a `use` or another item brings into scope.

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::{Ident, Item, Stmt, UseTree, parse_quote};

use super::tokens::is_punct;

/// The type that [`prove_not_hidden`] gives each local.
pub const HIDDEN_LOCAL: &str = "RenameThisLocalSinceAUseHidesIt";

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

/// A statement that compiles only if no `use` among `items` hides one of the `locals`. A macro cannot
/// tell, since it sees neither what a glob brings nor whether a name is that of a value.
///
/// ```text
/// use shapes::*;  →  _ = |area: Local| { use shapes::*; let _: Local = area; };
/// ```
pub fn prove_not_hidden<'a>(
    items: impl Iterator<Item = &'a Item>,
    mut locals: Vec<Ident>,
) -> Option<Stmt> {
    let imports = Vec::from_iter(
        items.filter_map(|item| if let Item::Use(it) = item { Some(it) } else { None }),
    );
    let names = Vec::from_iter(imports.iter().flat_map(|import| imported_names(&import.tree)));
    locals.retain(|local| {
        local != "self"
            && names.iter().any(|name| name.is_none_or(|name| name.unraw() == local.unraw()))
    });
    let name = quote::format_ident!("{HIDDEN_LOCAL}");
    let ty: syn::Type = parse_quote!(::coro_core::machine::#name);
    (!locals.is_empty()).then(|| {
        let proof = quote::quote!(_ = |#(#locals: #ty),*| { #(#[allow(unused_imports)] #imports)* #(let _: #ty = #locals;)* });
        Stmt::Expr(syn::Expr::Verbatim(proof), Some(Default::default()))
    })
}

/// The items of a block.
pub fn items_of(stmts: &[Stmt]) -> impl Iterator<Item = &Item> {
    stmts.iter().filter_map(|stmt| if let Stmt::Item(item) = stmt { Some(item) } else { None })
}

/// The functions, constructors, constants and statics that an item declares.
pub fn declared_values(item: &Item) -> Vec<Ident> {
    match item {
        Item::Fn(item) => vec![item.sig.ident.clone()],
        Item::Const(item) => vec![item.ident.clone()],
        Item::Static(item) => vec![item.ident.clone()],
        Item::ForeignMod(block) => {
            Vec::from_iter(block.items.iter().filter_map(|item| match item {
                syn::ForeignItem::Fn(item) => Some(item.sig.ident.clone()),
                syn::ForeignItem::Static(item) => Some(item.ident.clone()),
                _ => None,
            }))
        }
        // In `thread_local!` and the like, a name stands before a `:`.
        Item::Macro(syn::ItemMacro { ident: None, mac, .. }) => {
            let tokens = Vec::from_iter(mac.tokens.clone());
            Vec::from_iter(tokens.windows(3).filter_map(|three| match three {
                [TokenTree::Ident(name), colon, next]
                    if is_punct(colon, ':') && !is_punct(next, ':') =>
                {
                    Some(name.clone())
                }
                _ => None,
            }))
        }
        Item::Struct(item) if !matches!(item.fields, syn::Fields::Named(_)) => {
            vec![item.ident.clone()]
        }
        _ => Vec::new(),
    }
}
