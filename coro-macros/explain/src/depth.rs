//! Makes a file safe to parse, at the cost of only the functions that are too deep.

use coro_lower::{DEEPEST, check_depth_outside_macros};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote_spanned;

/// Leaves room for the modules around a function that is just inside its own limit.
const DEEPEST_FILE: usize = DEEPEST + 64;

/// A function with a bracket this deep is past its limit, wherever in the file it lies.
const DEEPEST_BRACKET: usize = DEEPEST_FILE + DEEPEST;

/// A body that is too deep becomes the arguments of a macro. `syn` does not parse those, and the
/// lowering refuses them if that function is asked for.
pub fn made_shallow(file: TokenStream) -> syn::Result<TokenStream> {
    let file = with_deep_bodies_hidden(without_deep_brackets(file, DEEPEST_BRACKET));
    check_depth_outside_macros(file.clone(), DEEPEST_FILE)?;
    Ok(file)
}

/// `syn` recurses on brackets even among the arguments of a macro.
fn without_deep_brackets(tokens: TokenStream, levels_left: usize) -> TokenStream {
    let Some(levels_left) = levels_left.checked_sub(1) else { return TokenStream::new() };
    let trimmed = tokens.into_iter().map(|token| match token {
        TokenTree::Group(group) => {
            refilled(&group, without_deep_brackets(group.stream(), levels_left))
        }
        other => other,
    });
    trimmed.collect()
}

fn with_deep_bodies_hidden(tokens: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let mut is_in_signature = false;
    let edited = tokens.iter().enumerate().map(|(index, token)| {
        match (token, tokens.get(index + 1)) {
            (TokenTree::Ident(word), Some(TokenTree::Ident(_))) if word == "fn" => {
                is_in_signature = true;
            }
            (TokenTree::Punct(punct), _) if punct.as_char() == ';' => is_in_signature = false,
            // A constant among generic arguments, as in `Buffer<{ N }>`.
            (_, Some(TokenTree::Punct(next))) if matches!(next.as_char(), '>' | ',') => {}
            (TokenTree::Group(group), _) if group.delimiter() == Delimiter::Brace => {
                let is_body = std::mem::take(&mut is_in_signature);
                let edit = if is_body { hidden_if_deep } else { with_deep_bodies_hidden };
                return refilled(group, edit(group.stream()));
            }
            _ => {}
        }
        token.clone()
    });
    edited.collect()
}

fn hidden_if_deep(body: TokenStream) -> TokenStream {
    match check_depth_outside_macros(body.clone(), DEEPEST) {
        Ok(()) => body,
        Err(error) => quote_spanned!(error.span()=> too_deep! { #body }),
    }
}

fn refilled(group: &Group, tokens: TokenStream) -> TokenTree {
    let mut refilled = Group::new(group.delimiter(), tokens);
    refilled.set_span(group.span());
    refilled.into()
}
