//! Reads and rewrites tokens that cannot be parsed, such as the arguments of an unknown macro.

use proc_macro2::{Group, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Ident;

use super::fragments::keep_precedence;

/// Visits every token that is not a group.
pub fn for_each_token(tokens: TokenStream, visit: &mut dyn FnMut(&TokenTree)) {
    for token in tokens {
        match &token {
            TokenTree::Group(group) => for_each_token(group.stream(), visit),
            _ => visit(&token),
        }
    }
}

/// `group`, around other tokens.
pub fn regroup(group: &Group, tokens: TokenStream) -> TokenTree {
    let mut changed = Group::new(group.delimiter(), tokens);
    changed.set_span(group.span());
    changed.into()
}

pub fn first_span(syntax: &impl ToTokens) -> Span {
    syntax.to_token_stream().into_iter().next().map_or_else(Span::call_site, |token| token.span())
}

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word == wanted)
}

/// Whether the tokens start with `=` and go on, but not as `==` or `=>` do.
pub fn starts_with_equals(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [equals, next, ..] if is_punct(equals, '=') && !is_punct(next, '=') && !is_punct(next, '>'))
}

pub fn last_name(path: &syn::Path) -> String {
    use syn::ext::IdentExt;
    path.segments.last().map(|last| last.ident.unraw().to_string()).unwrap_or_default()
}

/// A word that may name a local, and the tokens around it.
pub struct Word<'a> {
    pub ident: &'a Ident,
    pub before: &'a [TokenTree],
    pub after: &'a [TokenTree],
}

/// Offers `replace` each word that is not plainly a field, a path or the name of something else.
pub fn replace_words(
    tokens: TokenStream,
    replace: &mut dyn FnMut(Word<'_>) -> Option<TokenStream>,
) -> TokenStream {
    with_words_replaced(tokens.clone(), replace).unwrap_or(tokens)
}

/// `None` if no word is replaced, so that the tokens need not be rebuilt. See `fragments.rs`.
fn with_words_replaced(
    tokens: TokenStream,
    replace: &mut dyn FnMut(Word<'_>) -> Option<TokenStream>,
) -> Option<TokenStream> {
    let tokens = Vec::from_iter(tokens);
    let punct = |index: Option<usize>| match index.and_then(|index| tokens.get(index)) {
        Some(TokenTree::Punct(punct)) => Some((punct.as_char(), punct.spacing())),
        _ => None,
    };
    let mut replacements = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_qualified = match (punct(index.checked_sub(2)), punct(index.checked_sub(1))) {
            (Some(('.', Spacing::Joint)), Some(('.', _))) => false,
            (Some((':', Spacing::Joint)), Some((':', _))) => true,
            (_, Some(('.' | '\'' | '$', _))) => true,
            _ => false,
        };
        let is_prefix = matches!(
            (punct(Some(index + 1)), punct(Some(index + 2))),
            (Some((':', Spacing::Joint)), Some((':', _))) | (Some(('!', Spacing::Alone)), _)
        );
        replacements.push(match token {
            TokenTree::Ident(ident) if !is_qualified && !is_prefix => {
                replace(Word { ident, before: &tokens[..index], after: &tokens[index + 1..] })
            }
            TokenTree::Group(group) => with_words_replaced(group.stream(), replace)
                .map(|inner| keep_precedence(regroup(group, inner)).into()),
            _ => None,
        });
    }
    replacements.iter().any(Option::is_some).then(|| {
        let pairs = replacements.into_iter().zip(tokens);
        pairs.map(|(new, old)| new.unwrap_or_else(|| keep_precedence(old).into())).collect()
    })
}

/// Where `tokens` call one of the macros `names`.
pub fn find_macro(tokens: TokenStream, names: &[&str]) -> Option<Span> {
    let tokens = Vec::from_iter(tokens);
    tokens.iter().enumerate().find_map(|(index, token)| match token {
        TokenTree::Group(group) => find_macro(group.stream(), names),
        TokenTree::Ident(name) if names.iter().any(|wanted| name == wanted) => {
            tokens.get(index + 1).filter(|next| is_punct(next, '!')).map(|_| name.span())
        }
        _ => None,
    })
}

/// How often `name` stands in `tokens`.
pub fn count_word(tokens: TokenStream, name: &str) -> usize {
    let mut count = 0;
    for_each_token(tokens, &mut |token| {
        count += usize::from(matches!(token, TokenTree::Ident(word) if word == name));
    });
    count
}

/// Where `name` first stands in `tokens`.
pub fn find_word(tokens: TokenStream, name: &str) -> Option<Span> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) => find_word(group.stream(), name),
        TokenTree::Ident(word) if word == name => Some(word.span()),
        _ => None,
    })
}

/// What the rules of a `macro_rules!` match.
pub fn matchers_in(rules: TokenStream) -> Vec<TokenStream> {
    let tokens = Vec::from_iter(rules);
    let matchers = tokens.split(|token| is_punct(token, ';')).filter_map(|rule| match rule {
        [TokenTree::Group(matcher), ..] => Some(matcher.stream()),
        _ => None,
    });
    matchers.collect()
}
