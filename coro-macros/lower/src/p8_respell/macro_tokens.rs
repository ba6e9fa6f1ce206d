//! Respells a local in the arguments of an unknown macro, where its name means more than its value.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::Expr;

use crate::syntax::format_string::captured_names;
use crate::syntax::fragments::keep_precedence;
use crate::syntax::tokens::{
    for_each_token, is_punct, is_word, regroup, replace_words, starts_with_equals,
};

/// Gives each format string that captures `self` an argument of that name.
pub fn naming_self(tokens: TokenStream, place: &Expr) -> TokenStream {
    let mut has_capture = false;
    for_each_token(tokens.clone(), &mut |token| has_capture |= captures_self(token));
    if !has_capture {
        return tokens;
    }
    let is_captured = tokens.clone().into_iter().any(|token| captures_self(&token));
    let mut named = Vec::from_iter(tokens.into_iter().map(|token| match &token {
        TokenTree::Group(group) => {
            keep_precedence(regroup(group, naming_self(group.stream(), place)))
        }
        _ => token,
    }));
    named.pop_if(|last| is_captured && is_punct(last, ','));
    named
        .into_iter()
        .chain(is_captured.then(|| quote!(, self = #place)).into_iter().flatten())
        .collect()
}

fn captures_self(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Literal(literal) if captured_names(literal).iter().any(|name| name == "self"))
}

/// Respells the values in a log macro. A field that is named after its value keeps that name. The first
/// `leading_values` arguments are no fields.
pub fn map_log_fields(
    name: &str,
    mut leading_values: usize,
    tokens: TokenStream,
    respell: &dyn Fn(TokenStream) -> TokenStream,
) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let (mut mapped, mut after_message) = (TokenStream::new(), false);
    for field in tokens.split_inclusive(is_separator) {
        let (field, separator) =
            field.split_at(field.len() - usize::from(field.last().is_some_and(is_separator)));
        let equals = (0..field.len()).find(|&at| starts_with_equals(&field[at..]));
        let respelled = |value: &[TokenTree]| respell(value.iter().cloned().collect());
        let is_changed =
            |code: &[TokenTree]| respelled(code).to_string() != quote!(#(#code)*).to_string();
        mapped.extend(match (field, equals.filter(|&at| is_key(&field[..at]))) {
            (_, Some(at)) => {
                field[..=at].iter().cloned().chain(respelled(&field[at + 1..])).collect()
            }
            _ if after_message => respelled(field),
            ([TokenTree::Group(fields)], _) if fields.delimiter() == Delimiter::Brace => {
                regroup(fields, map_log_fields("", 0, fields.stream(), respell)).into()
            }
            // `target: "net"`
            ([TokenTree::Ident(word), ..], _)
                if ["logger", "name", "parent", "target"].iter().any(|known| word == known)
                    && field.len() > 2
                    && is_punct(&field[1], ':')
                    && !is_sigil(&field[2]) =>
            {
                field[..2].iter().cloned().chain(respelled(&field[2..])).collect()
            }
            _ if leading_values > 0 => {
                leading_values -= 1;
                // If this is a field after all, the parentheses keep it from compiling under a new name. A lone `self`
                // may have to match an `ident`, so it is passed as to any unknown macro.
                let value = respelled(field);
                let may_be_field = field.len() > 1 && is_shorthand(field) && is_changed(field);
                if may_be_field { quote!((#value)) } else { value }
            }
            ([first, ..], _) if is_shorthand(field) => {
                let value = field.split(|token| is_punct(token, ':')).next().unwrap_or(field);
                let (key, new) = (&field[usize::from(is_sigil(first))..], respelled(value));
                if is_changed(value) { quote!(#(#key)* = #new) } else { quote!(#(#field)*) }
            }
            _ => respelled(field),
        });
        // In a span, the first string is its name.
        after_message |= !name.ends_with("span")
            && matches!(field, [TokenTree::Literal(_)] | [TokenTree::Ident(_), TokenTree::Punct(_), TokenTree::Group(_)] if field.len() == 1 || is_punct(&field[1], '!'));
        mapped.extend(separator.iter().cloned());
    }
    mapped
}

/// What is left of `self` in a log macro is a key. Another macro could evaluate it, and would get `self` as it was passed, not
/// as the machine keeps it. So that word gets our hygiene, in which it does not resolve.
pub fn with_self_as_text(tokens: TokenStream) -> TokenStream {
    replace_words(tokens, &mut |word| {
        let span = Span::mixed_site().located_at(word.ident.span());
        (word.ident == "self").then(|| quote_spanned!(span=> self))
    })
}

fn is_separator(token: &TokenTree) -> bool {
    is_punct(token, ',') || is_punct(token, ';')
}

fn is_sigil(token: &TokenTree) -> bool {
    is_punct(token, '?') || is_punct(token, '%')
}

/// Whether the field is named after its value, as `?self.peer` is for `tracing`, and `self:?` for `log`.
fn is_shorthand(field: &[TokenTree]) -> bool {
    field.first().is_some_and(|first| is_key(&field[usize::from(is_sigil(first))..]))
}

/// Whether it is `a.b` or `"a"`, perhaps with a modifier of `log`'s such as `:?`.
fn is_key(tokens: &[TokenTree]) -> bool {
    let is_modifier = |token: &TokenTree| {
        is_sigil(token)
            || ["debug", "display", "err", "serde", "sval", "value"]
                .iter()
                .any(|it| is_word(token, it))
    };
    let name = match tokens {
        [name @ .., colon, last] if is_punct(colon, ':') && is_modifier(last) => name,
        _ => tokens,
    };
    let mut parts = name.split(|token| is_punct(token, '.'));
    parts.all(|part| matches!(part, [TokenTree::Ident(_) | TokenTree::Literal(_)]))
}
