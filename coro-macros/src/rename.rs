//! `coro-core` may have another name in the user's `Cargo.toml`. The compiler knows only its own.

use proc_macro::{Group, Ident, TokenStream, TokenTree};

use crate::dependencies::dependencies;

const OWN_NAME: &str = "coro_core";

/// Runs `expand` on `input` as if the crate had its own name.
pub fn with_own_name(
    input: TokenStream,
    expand: impl FnOnce(TokenStream) -> TokenStream,
) -> TokenStream {
    let ours = dependencies().into_iter().filter(|dependency| dependency.own_name == OWN_NAME);
    match ours.map(|dependency| dependency.name).min_by_key(|name| name != OWN_NAME) {
        Some(name) if name != OWN_NAME => {
            // `swap` recurses too.
            match coro_lower::check_depth(input.clone().into()) {
                Ok(()) => swap(expand(swap(input, &name)), &name),
                Err(error) => error.into_compile_error().into(),
            }
        }
        _ => expand(input),
    }
}

/// Swaps the two names wherever a `::` follows. Doing it twice gives the user's tokens back.
fn swap(tokens: TokenStream, name: &str) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let swapped =
        tokens.iter().enumerate().map(|(index, token)| match (token, &tokens[index + 1..]) {
            // A macro can tell whether its arguments have been rebuilt, so the others stay as they are.
            (TokenTree::Group(group), _) if has_either(&group.stream(), name) => {
                let mut swapped = Group::new(group.delimiter(), swap(group.stream(), name));
                swapped.set_span(group.span());
                swapped.into()
            }
            (TokenTree::Ident(word), [TokenTree::Punct(first), TokenTree::Punct(second), ..])
                if *first == ':' && *second == ':' =>
            {
                match word.to_string().as_str() {
                    OWN_NAME => Ident::new(name, word.span()).into(),
                    written if written == name => Ident::new(OWN_NAME, word.span()).into(),
                    _ => token.clone(),
                }
            }
            _ => token.clone(),
        });
    swapped.collect()
}

fn has_either(tokens: &TokenStream, name: &str) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        TokenTree::Group(group) => has_either(&group.stream(), name),
        TokenTree::Ident(word) => [OWN_NAME, name].contains(&word.to_string().as_str()),
        _ => false,
    })
}
