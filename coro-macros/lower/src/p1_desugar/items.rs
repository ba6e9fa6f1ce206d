//! Items in the body.
//!
//! A block that suspends is spread over several arms, and its items must be visible in all of
//! them. So they move out, ahead of the machine. That is refused where it could change what a name
//! means elsewhere. An inner block's `use` stays, and `cut` repeats it.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Block, Expr, Ident, Item, Stmt, parse_quote};

use super::Desugarer;
use crate::guesses::names_no_item;
use crate::syntax::format_string::captured_names;
use crate::syntax::imports::{imported_names, items_of};
use crate::syntax::tokens::{count_word, first_span, for_each_token, is_punct};

/// How the name of each [`ItemBlock::placeholder`] starts.
pub const ITEM_BLOCK: &str = "__prove_names_in_block";

/// An inner block whose items may give a standard name another meaning. The proofs of those names are
/// repeated there, once it is known which are needed.
pub struct ItemBlock {
    /// Stands for those proofs, as the block's first statement.
    pub placeholder: Ident,
    /// The block, as it was written.
    pub tokens: TokenStream,
}

impl Desugarer<'_> {
    pub(super) fn reserve_proofs(&mut self, block: &mut Block, tokens: TokenStream) {
        let may_hide = |item: &Item| !matches!(item, Item::Macro(_) | Item::Impl(_));
        if self.depth > 1 && items_of(&block.stmts).any(may_hide) {
            let placeholder = quote::format_ident!("{ITEM_BLOCK}{}", self.item_blocks.len());
            let proofs = Stmt::Expr(Expr::Verbatim(quote!(#placeholder)), Some(Default::default()));
            block.stmts.insert(0, proofs);
            self.item_blocks.push(ItemBlock { placeholder, tokens });
        }
    }

    /// `tokens` are those of the block, as it was written.
    pub(super) fn hoist_items(&mut self, block: &mut Block, tokens: &TokenStream) {
        let is_body = self.depth == 1;
        let has_items = block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_)));
        if !has_items || !(is_body || self.cx.statements_suspend(&block.stmts)) {
            return;
        }
        let (mut stmts, mut has_moved_item) = (std::mem::take(&mut block.stmts).into_iter(), false);
        while let Some(stmt) = stmts.next() {
            match stmt {
                // A macro is visible only below its definition, which may be all in one arm.
                Stmt::Item(Item::Macro(syn::ItemMacro { ident: Some(_), .. }))
                    if !self.cx.statements_suspend(stmts.as_slice()) =>
                {
                    block.stmts.push(stmt)
                }
                Stmt::Item(Item::Use(_)) if !is_body => block.stmts.push(stmt),
                Stmt::Item(mut item) => {
                    self.refuse_new_meanings(&item, (!is_body).then_some(tokens), &block.stmts);
                    self.take_imports_along(&mut item);
                    has_moved_item = true;
                    self.items.push(item);
                }
                _ => block.stmts.push(stmt),
            }
        }
        for stmt in block.stmts.iter_mut().filter(|_| has_moved_item) {
            if let Stmt::Item(Item::Use(import)) = stmt {
                import.attrs.push(parse_quote!(#[allow(unused_imports)]));
            }
        }
    }

    /// An item that moves out of its block would no longer see the imports around it. So its code gets them
    /// again. Its signature has no place for them.
    fn take_imports_along(&mut self, item: &mut Item) {
        let imports = &self.imports;
        let within = |inner: TokenStream| {
            imports
                .iter()
                .rev()
                .filter(|level| !level.is_empty())
                .fold(inner, |inner, level| quote!({ #(#[allow(unused_imports)] #level)* #inner }))
        };
        let signature = match item {
            _ if imports.iter().all(Vec::is_empty) => return,
            Item::Macro(syn::ItemMacro { ident: Some(_), .. }) => return,
            Item::Impl(_) => {
                let block = within(item.to_token_stream());
                return *item = parse_quote!(const _: () = #block;);
            }
            Item::Fn(function) => {
                function.block =
                    syn::parse2(within(function.block.to_token_stream())).expect("it is a block");
                function.sig.to_token_stream()
            }
            Item::Const(syn::ItemConst { ty, expr, .. })
            | Item::Static(syn::ItemStatic { ty, expr, .. }) => {
                **expr = Expr::Verbatim(within(expr.to_token_stream()));
                ty.to_token_stream()
            }
            _ => item.to_token_stream(),
        };
        let is_needed =
            imports.iter().flatten().flat_map(|import| imported_names(&import.tree)).any(|name| {
                name.is_none_or(|name| count_word(signature.clone(), &name.to_string()) > 0)
            });
        if is_needed {
            let message = "this item may need a `use` of its block, which suspends; move both to the top of the function";
            self.cx.error(first_span(item), message);
        }
    }

    fn refuse_new_meanings(
        &mut self,
        item: &Item,
        inner_block: Option<&TokenStream>,
        above: &[Stmt],
    ) {
        if inner_block.is_some() && matches!(item, Item::Trait(_)) {
            self.cx.error(
                first_span(item),
                "move this trait to the top of the function, since its block suspends",
            );
        }
        if let Some(name) = name_of(item) {
            // A format string or an unknown macro may name it too.
            let count = |tokens: &TokenStream| {
                let mut count = count_word(tokens.clone(), &name.to_string());
                for_each_token(tokens.clone(), &mut |token| {
                    count += usize::from(
                        matches!(token, TokenTree::Literal(literal) if captured_names(literal).contains(&name.to_string())),
                    );
                });
                count + unknown_calls(tokens.clone())
            };
            let is_used_outside = inner_block.is_some_and(|block| count(block) < count(&self.body));
            let is_same_macro = |other: &Item| matches!(other, Item::Macro(other) if other.ident.as_ref() == Some(name));
            let is_redefined = matches!(item, Item::Macro(_))
                && (self.items.iter().any(is_same_macro) || self.calls_macro(above, name));
            if is_used_outside || is_redefined {
                let message = format!(
                    "`{name}` may also mean something else in this function, and a suspension is in \
                     its scope; rename it, or move it to the top of the function"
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

fn name_of(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(item) => Some(&item.ident).filter(|name| *name != "_"),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Mod(item) => Some(&item.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

/// How many macros are called that could name any item.
pub fn unknown_calls(tokens: TokenStream) -> usize {
    let tokens = Vec::from_iter(tokens);
    let calls = tokens.windows(3).filter(|call| {
        matches!(call, [TokenTree::Ident(name), bang, TokenTree::Group(_)]
            if is_punct(bang, '!') && syn::parse2::<Ident>(call[0].clone().into()).is_ok() && !names_no_item(&name.to_string()))
    });
    let inner = tokens.iter().map(|token| {
        if let TokenTree::Group(group) = token { unknown_calls(group.stream()) } else { 0 }
    });
    calls.count() + inner.sum::<usize>()
}
