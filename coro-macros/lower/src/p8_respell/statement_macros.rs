//! Proves that a macro which is several statements declares nothing that is needed after it.
//!
//! The machine runs `say!(text);` in braces. The source twin expands it once more, and asks rustc three things:
//!
//! ```text
//! let (future, anchor) = ..;
//! future = async {
//!     _ = &anchor;
//!     { say!(text); use label as _; borrows = (&text,); yielded().await; }
//!     _ = &borrows;
//! };
//! ```
//!
//! | If the macro declares | rustc says |
//! | --- | --- |
//! | A value with a destructor. Then the future has one too, which may use what the future borrows. | `anchor` does not live long enough |
//! | Another `text` | `text` does not live long enough |
//! | An item `label`, which hides one that the function uses | `label` is ambiguous |
//!
//! All that stands in a closure, which is not `Fn` if the macro moves or changes a local that it gets through a `view!`.
//! The step refuses that too, but with no advice.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Ident, Stmt, parse_quote};

use crate::guesses::{self, MacroUse};
use crate::ir::{self, Context, LocalId, Node, Origin, UnknownMacro, Usage};
use crate::p7_storage::Storage;
use crate::signature::Signature;
use crate::syntax::source::{locate, ours_at};
use crate::syntax::tokens::{count_word, first_span, for_each_token, is_punct};

/// The error prints this name as advice.
const ANCHOR: &str = "write_the_let_of_this_macro_outside_it";

/// A macro that names a slot stands in a `view!`, where it has to be an expression or a block.
pub fn enclose_macros_that_name_slots(body: &Block, storage: &Storage, cx: &mut Context) {
    struct Finder<'a>(&'a Storage, &'a mut Context);
    impl Visit<'_> for Finder<'_> {
        fn visit_stmt(&mut self, stmt: &Stmt) {
            if let Stmt::Expr(marker @ Expr::Call(call), Some(_)) = stmt
                && call
                    .args
                    .iter()
                    .filter_map(|it| ir::borrowed_local(it, self.1))
                    .any(|local| self.0.is_slot(local))
            {
                guesses::enclose_if_statements(marker, self.1);
            }
            visit::visit_stmt(self, stmt);
        }

        fn visit_expr(&mut self, expr: &Expr) {
            if !matches!(expr, Expr::Async(_) | Expr::Closure(_)) {
                visit::visit_expr(self, expr);
            }
        }
    }
    Finder(storage, cx).visit_block(body);
}

pub fn prove_declares_nothing(
    stmt: &Stmt,
    storage: &Storage,
    signature: &Signature,
    cx: &mut Context,
) -> Option<Stmt> {
    let Stmt::Expr(marker @ Expr::Call(call), _) = stmt else { return None };
    let Node::Unknown(unknown) = cx.node(marker)? else { return None };
    let fields = unknown.is_enclosed.then(|| fields_named_like_locals(unknown, cx))?;

    // Locals of the same types, which nothing has borrowed or moved.
    let mut locals =
        Vec::from_iter(call.args.iter().filter_map(|operand| ir::borrowed_local(operand, cx)));
    locals.retain(|&local| cx[local].name != "self" || cx[local].origin != Origin::Captured);
    let is_viewed = |&local: &LocalId| {
        storage.is_slot(local)
            && guesses::library_of(&unknown.call, cx).is_none()
            && guesses::macro_use(unknown, &cx[local].name, &cx[local]) == MacroUse::Shared
    };
    let is_viewed = Vec::from_iter(locals.iter().map(is_viewed));
    let [any, never, only_reads, value_of, yielded] =
        ["any", "never", "only_reads", "value_of", "yielded"].map(|item| cx.runtime(item));
    let mentions = Vec::from_iter(
        locals.iter().map(|&local| cx.mention_at(local, Usage::Again, cx[local].name.span())),
    );

    // The macro may move or change these, so the closure has its own.
    let others = mentions.iter().zip(is_viewed).filter(|(_, is_viewed)| !is_viewed);
    let others = Vec::from_iter(others.map(|(mention, _)| mention));

    let (at, items) = (first_span(marker), importable_names(signature, cx));
    // With any other span, the error would not name the variable.
    let anchor = Ident::new(ANCHOR, at);
    let declare_anchor = quote_spanned!(at=> let #anchor = ());
    let borrowed = mentions.iter().map(|local| quote_spanned!(at=> &#local));
    let borrowed = borrowed.chain(fields.iter().map(|field| quote_spanned!(at=> &#field)));
    let [future, borrows] =
        ["future", "borrows"].map(|name| Ident::new(name, Span::mixed_site().located_at(at)));
    let unused = super::unused_lints(signature);
    let (returned, link) = any_result(signature, cx);
    let proof = quote! {
        #(let mut #others = #value_of(&raw const #others);)*
        #(let #fields = ();)*
        let #future;
        #declare_anchor;
        #future = async {
            let true = true else { return #returned };
            _ = &#anchor;
            let #borrows;
            {
                #marker;
                use {#(#items as _),*};
                #borrows = (#(#borrowed,)*);
                #yielded().await;
            }
            _ = &#borrows;
            #any()
        };
    };
    let only_reads = locate(only_reads, at);
    let proof = quote_spanned!(ours_at(at)=> #only_reads(|| { #proof }));
    Some(parse_quote!(#[allow(warnings, #unused, clippy::all, clippy::pedantic)] if #any() {
        let (#(mut #mentions,)*) = if true { #any() } else { #never(); (#(#value_of(&raw const #mentions),)*) };
        #link
        #proof;
        #never();
    }))
}

/// A value of the function's result, and the statements that have to come before it. Only a `return` of the twin itself can
/// say what an `impl Trait` is.
fn any_result(signature: &Signature, cx: &Context) -> (TokenStream, TokenStream) {
    let [any, never, value_of] = ["any", "never", "value_of"].map(|item| cx.runtime(item));
    let (output, result) = (&signature.inferred_output, Ident::new("result", Span::mixed_site()));
    if !signature.returns_impl_trait {
        return (quote!(#any::<#output>()), TokenStream::new());
    }
    let link = quote! {
        let #result: *const #output = #any();
        if #any() { #never(); return #value_of(#result); }
    };
    (quote!(#value_of(#result)), link)
}

/// In `say!(totals.count)`, the word `count` is no argument. The macro could still declare it, and hide a local.
fn fields_named_like_locals(unknown: &UnknownMacro, cx: &Context) -> BTreeSet<Ident> {
    let (mut fields, mut follows_dot) = (BTreeSet::new(), false);
    for_each_token(unknown.call.tokens.clone(), &mut |token| {
        if let (TokenTree::Ident(word), true) = (token, follows_dot)
            && cx.local_ids().any(|local| cx[local].name.unraw() == word.unraw())
            && !unknown.names.iter().any(|name| name.unraw() == word.unraw())
        {
            fields.insert(word.clone());
        }
        follows_dot = is_punct(token, '.');
    });
    fields
}

/// The names of the items that the function uses, as far as a `use` is sure to find them.
fn importable_names(signature: &Signature, cx: &Context) -> Vec<Ident> {
    let generics = signature.generic_names();
    let is_in_macro = |text: &str| {
        cx.all_nodes().any(|node| matches!(node, Node::Unknown(it) if !it.is_enclosed && count_word(it.call.tokens.clone(), text) > 0))
    };
    let names = cx.item_names.iter().filter(|(text, name)| {
        // It could be a parameter of an `impl` around the function, or a local that another macro declares.
        let is_in_doubt = if text.starts_with(char::is_uppercase) {
            !signature.is_free
        } else {
            is_in_macro(text)
        };
        // A `use` of a name of the prelude is ambiguous if a glob import has that name too.
        !is_in_doubt
            && !guesses::is_in_prelude(text)
            && !generics.contains(name)
            && !["Self", "crate", "self", "super"].contains(&text.as_str())
    });
    names.map(|(_, name)| name.clone()).collect()
}
