//! The attribute on an `impl`, a trait or a module. It only hands itself on, so each function is compiled
//! and refused by itself:
//!
//! ```text
//! #[async_fn]                       impl Client {
//! impl Client {                 →       #[async_fn]
//!     async fn ping(&self) {}           async fn ping(&self) {}
//! }                                 }
//! ```
//!
//! It works on tokens, since an editor also expands code that does not parse.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::DEEPEST;
use super::wrapped::has_async_trait_lifetime;
use crate::options::FREE_FUNCTION;
use crate::syntax::fragments::keep_precedence;
use crate::syntax::source::locate;
use crate::syntax::tokens::{count_word, is_punct, is_word, regroup};

/// `None` if `item` is no `impl`, trait or module.
pub fn mark_each_function(arguments: &TokenStream, item: &TokenStream) -> Option<TokenStream> {
    let tokens = Vec::from_iter(item.clone());
    let keyword = tokens
        .iter()
        .find(|it| ["fn", "impl", "mod", "trait"].iter().any(|word| is_word(it, word)));
    keyword.filter(|keyword| !is_word(keyword, "fn"))?;
    Some(Marker { arguments }.items(item.clone(), Owner::Scope, 0).unwrap_or_else(|| item.clone()))
}

/// What a list of items stands in.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// A module or a function.
    Scope,
    Impl,
    /// A trait, or an `impl` of one.
    Trait,
}

struct Marker<'a> {
    arguments: &'a TokenStream,
}

impl Marker<'_> {
    /// `None` if nothing changes, so that the tokens need not be rebuilt. See `syntax/fragments.rs`.
    fn items(&self, tokens: TokenStream, owner: Owner, depth: usize) -> Option<TokenStream> {
        let tokens = Vec::from_iter(tokens);
        let (inner_attributes, items) = tokens.split_at(inner_attributes_of(&tokens));
        let items = Vec::from_iter(
            items.split_inclusive(ends_item).map(|it| (it, self.item(it, owner, depth))),
        );
        items.iter().any(|(_, marked)| marked.is_some()).then(|| {
            let items = items.into_iter().map(|(old, new)| new.unwrap_or_else(|| rebuilt(old)));
            quote!(#(#inner_attributes)* #(#items)*)
        })
    }

    fn item(&self, item: &[TokenTree], owner: Owner, depth: usize) -> Option<TokenStream> {
        let has_attribute = attributes_of(item).any(|it| count_word(it.stream(), "async_fn") > 0);
        let name = name_of_async_fn(item).filter(|_| !has_attribute);
        // A module or an `impl` with an attribute of its own has its own arguments too.
        (depth < DEEPEST && (!has_attribute || item.iter().any(|it| is_word(it, "fn"))))
            .then_some(())?;

        let (mut tokens, mut is_changed) = (item.to_vec(), name.is_some());
        for (index, token) in tokens.iter_mut().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            let owner = if group.delimiter() == Delimiter::None { owner } else { owner_in(item) };
            let inner = (!ends_with_macro_name(&item[..index]))
                .then(|| self.items(group.stream(), owner, depth + 1));
            if let Some(inner) = inner.flatten() {
                (*token, is_changed) = (regroup(group, inner), true);
            }
        }
        let attribute = name.map(|name| {
            // Another `impl` of a trait may return any future, and this `main` is not the program's.
            let future = (owner == Owner::Trait || is_word(name, "main")).then(|| quote!(future,));
            let free = (owner == Owner::Scope)
                .then(|| Ident::new(FREE_FUNCTION, Span::call_site()))
                .into_iter();
            let arguments = self.arguments;
            // An error that rustc puts at the attribute should name this function.
            let keyword = item.iter().find(|token| is_word(token, "fn")).unwrap_or(name);
            locate(quote!(#[::coro_core::async_fn(#future #(#free,)* #arguments)]), keyword.span())
        });
        is_changed.then(|| TokenStream::from_iter(attribute.into_iter().chain([rebuilt(&tokens)])))
    }
}

fn rebuilt(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().map(keep_precedence).collect()
}

/// How many tokens the `#![..]` at the start of a list take.
fn inner_attributes_of(tokens: &[TokenTree]) -> usize {
    let is_attribute = |it: &&[TokenTree]| is_punct(&it[0], '#') && is_punct(&it[1], '!');
    tokens.chunks_exact(3).take_while(is_attribute).count() * 3
}

fn attributes_of(item: &[TokenTree]) -> impl Iterator<Item = &Group> {
    item.windows(2).filter_map(|pair| match pair {
        [hash, TokenTree::Group(list)] if is_punct(hash, '#') => Some(list),
        _ => None,
    })
}

fn ends_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(fragment) if fragment.delimiter() == Delimiter::None => {
            fragment.stream().into_iter().last().is_some_and(|last| ends_item(&last))
        }
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => is_punct(token, ';'),
    }
}

/// `#[async_trait]` may have taken the keyword away already.
fn name_of_async_fn(item: &[TokenTree]) -> Option<&TokenTree> {
    let keyword = item.iter().position(|token| is_word(token, "fn"))?;
    let is_async = item[..keyword].iter().any(|token| is_word(token, "async"));
    item.get(keyword + 1).filter(|_| is_async || has_async_trait_lifetime(item))
}

fn owner_in(item: &[TokenTree]) -> Owner {
    let has = |word| item.iter().any(|token| is_word(token, word));
    let has_for = item.windows(2).any(|pair| is_word(&pair[0], "for") && !is_punct(&pair[1], '<'));
    match () {
        () if has("fn") => Owner::Scope,
        () if has("trait") || (has("impl") && has_for) => Owner::Trait,
        () if has("impl") => Owner::Impl,
        () => Owner::Scope,
    }
}

fn ends_with_macro_name(tokens: &[TokenTree]) -> bool {
    match tokens {
        [.., TokenTree::Ident(_), bang] if is_punct(bang, '!') => true,
        [.., rules, bang, _] => is_word(rules, "macro_rules") && is_punct(bang, '!'),
        _ => false,
    }
}
