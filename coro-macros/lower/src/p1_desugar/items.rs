//! Items in the body.
//!
//! A block that suspends is spread over several arms, and its items must be visible in all of
//! them. So they move out, ahead of the machine. That is refused where it could change what a name
//! means elsewhere.

use proc_macro2::TokenStream;
use syn::{Block, Ident, Item, Stmt, UseTree};

use super::Desugarer;
use crate::syntax::tokens::{count_word, first_span};

impl Desugarer<'_> {
    /// `tokens` are those of the block, as it was written.
    pub(super) fn hoist_items(&mut self, block: &mut Block, tokens: &TokenStream) {
        let is_body = self.depth == 1;
        let has_items = block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_)));
        if !has_items || !(is_body || self.cx.statements_suspend(&block.stmts)) {
            return;
        }
        let mut stmts = std::mem::take(&mut block.stmts).into_iter();
        while let Some(stmt) = stmts.next() {
            match stmt {
                // A macro is visible only below its definition, which may be all in one arm.
                Stmt::Item(Item::Macro(syn::ItemMacro { ident: Some(_), .. }))
                    if !self.cx.statements_suspend(stmts.as_slice()) =>
                {
                    block.stmts.push(stmt)
                }
                Stmt::Item(item) => {
                    self.refuse_new_meanings(&item, (!is_body).then_some(tokens), &block.stmts);
                    self.items.push(item);
                }
                _ => block.stmts.push(stmt),
            }
        }
    }

    fn refuse_new_meanings(
        &mut self,
        item: &Item,
        inner_block: Option<&TokenStream>,
        above: &[Stmt],
    ) {
        let Some(names) = names_of(item) else {
            if inner_block.is_some() {
                let message =
                    "move this glob import to the top of the function, since its block suspends";
                self.cx.error(first_span(item), message);
            }
            return;
        };
        for name in names {
            let count = |tokens: &TokenStream| count_word(tokens.clone(), &name.to_string());
            let is_used_outside = inner_block.is_some_and(|block| count(block) < count(&self.body));
            let is_same_macro = |other: &Item| matches!(other, Item::Macro(other) if other.ident.as_ref() == Some(name));
            let is_redefined = matches!(item, Item::Macro(_))
                && (self.items.iter().any(is_same_macro) || self.calls_macro(above, name));
            if is_used_outside || is_redefined {
                let message = format!(
                    "`{name}` also means something else in this function, and a suspension is in \
                     its scope; rename one of them"
                );
                self.cx.error(name.span(), message);
            }
        }
    }

    fn calls_macro(&self, stmts: &[Stmt], name: &Ident) -> bool {
        let mut is_found = false;
        self.cx.for_each_node(
            |finder| stmts.iter().for_each(|stmt| finder.visit_stmt(stmt)),
            &mut |node| {
                is_found |= match node {
                    crate::ir::Node::Unknown(unknown) => unknown.call.path.is_ident(name),
                    crate::ir::Node::Standard(standard) => standard.call.path.is_ident(name),
                    _ => false,
                };
            },
        );
        is_found
    }
}

/// The names that an item declares. `None` for a glob import.
pub fn names_of(item: &Item) -> Option<Vec<&Ident>> {
    let name = match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Mod(item) => Some(&item.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        Item::Use(item) => return imported(&item.tree),
        _ => None,
    };
    Some(name.into_iter().filter(|name| *name != "_").collect())
}

fn imported(tree: &UseTree) -> Option<Vec<&Ident>> {
    match tree {
        UseTree::Path(path) => {
            let names = imported(&path.tree)?.into_iter();
            Some(names.map(|name| if name == "self" { &path.ident } else { name }).collect())
        }
        UseTree::Name(name) => Some(vec![&name.ident]),
        UseTree::Rename(rename) => {
            Some([&rename.rename].into_iter().filter(|name| *name != "_").collect())
        }
        UseTree::Glob(_) => None,
        UseTree::Group(group) => {
            Some(group.items.iter().map(imported).collect::<Option<Vec<_>>>()?.concat())
        }
    }
}
