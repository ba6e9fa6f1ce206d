//! Items in the body.
//!
//! A block that suspends is spread over several arms, and its items must be visible in all of
//! them. So they move out, ahead of the machine. An inner block's `use` is repeated instead.

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::{Ident, Item};

use super::Resolver;
use crate::names::for_each_token;
use crate::tree::*;

/// A `macro_rules!` in the body.
#[derive(Clone)]
pub struct LocalMacro {
    pub name: String,
    pub definition: syn::ItemMacro,
    /// The locals that its body names.
    pub locals: Vec<LocalId>,
}

impl Resolver<'_> {
    pub(super) fn item(&mut self, item: Item) -> Option<Stmt> {
        if let Item::Macro(definition @ syn::ItemMacro { ident: Some(name), mac, .. }) = &item {
            self.refuse_hidden_suspension(mac.tokens.clone(), "inside a macro's definition");
            let locals = self.locals_in(mac.tokens.clone());
            let is_repeated = !locals.is_empty();
            let (name, definition) = (name.to_string(), definition.clone());
            self.local_macros.push(LocalMacro { name, definition, locals });
            if is_repeated {
                return None;
            }
        }
        if self.block_depth == 1 && self.inside.is_none() {
            self.cx.items.push(item);
            return None;
        }
        Some(Stmt::Item(Box::new(item)))
    }

    pub(super) fn hoist_items(&mut self, block: &mut Block) {
        let is_hoisted =
            |stmt: &mut Stmt| matches!(stmt, Stmt::Item(item) if !matches!(**item, Item::Use(_)));
        for stmt in block.stmts.extract_if(.., is_hoisted) {
            if let Stmt::Item(item) = stmt {
                self.cx.items.push(*item);
            }
        }
    }

    pub(super) fn refuse_items_that_hide_locals(&mut self, block: &syn::Block) {
        let items = block.stmts.iter().filter_map(|stmt| match stmt {
            syn::Stmt::Item(item) => Some(item),
            _ => None,
        });
        for item in items {
            let Some(name) = name_of(item) else { continue };
            let is_value = matches!(item, Item::Fn(_) | Item::Const(_) | Item::Static(_));
            if is_value && self.lookup(name).is_some() {
                let message = format!("the item `{name}` hides a local; rename one of them");
                self.cx.error(name.span(), message);
            }
            let tokens = block.to_token_stream();
            let is_hoisted =
                self.block_depth > 1 && super::unknown::find_suspension(tokens.clone()).is_some();
            if is_hoisted && count(name, tokens) < count(name, self.body_tokens.clone()) {
                let message = format!(
                    "`{name}` also means something else outside this block, which suspends; \
                     rename one of them"
                );
                self.cx.error(name.span(), message);
            }
        }
    }
}

fn count(name: &Ident, tokens: proc_macro2::TokenStream) -> usize {
    let mut count = 0;
    for_each_token(tokens, &mut |token| {
        count += usize::from(matches!(token, TokenTree::Ident(word) if word == name));
    });
    count
}

fn name_of(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(item) => Some(&item.ident).filter(|name| *name != "_"),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Mod(item) => Some(&item.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}
