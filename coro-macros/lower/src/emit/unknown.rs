//! Calls of macros that we do not know.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Ident;

use super::Printer;
use super::slot::View;
use crate::names::is_same_name;
use crate::resolve::replace_names;
use crate::tree::*;

impl Printer<'_> {
    /// `bail!` and `ensure!` hide a `return Err(..)`. A closure catches it, and can catch nothing
    /// else: no value that the macro could write has the closure's `Ok` type.
    pub(super) fn unknown_macro(&mut self, unknown: &UnknownMacro, span: Span) -> TokenStream {
        let call = self.macro_call(unknown);
        if self.variants.is_none() || !self.signature.returns_result || !unknown.returns_error {
            return call;
        }
        let (ok, err, error) = (
            self.runtime("Ok"),
            self.runtime("Err"),
            Ident::new("error", Span::mixed_site().located_at(span)),
        );
        let (attempt, passed) =
            if unknown.call.path.segments.last().is_some_and(|last| last.ident == "bail") {
                let never = self.runtime("Never");
                (
                    quote!({ let never: #never = #call; #ok(never) }),
                    quote!(#ok::<#never, _>(never) => never),
                )
            } else {
                let passed = self.runtime("Passed");
                (quote!(#ok(#passed(#call))), quote!(#ok(_) => ()))
            };
        let exit = self.ready(quote!(#err(#error)));
        quote!((match (|| #attempt)() { #passed, #err(#error) => #exit }))
    }

    fn macro_call(&mut self, unknown: &UnknownMacro) -> TokenStream {
        let mut is_respelled = false;
        let mut respell = |tokens: &mut TokenStream| {
            *tokens = replace_names(tokens.clone(), &mut |word| {
                let mention =
                    unknown.named.iter().find(|mention| is_same_name(&mention.ident, word))?;
                let spelling = self.in_macro(mention)?;
                is_respelled = true;
                Some(spelling)
            });
        };
        let (mut call, mut definition) = (unknown.call.clone(), unknown.definition.clone());
        if is_log_macro(&call) {
            call.tokens = map_log_fields(call.tokens, &mut respell);
        } else {
            respell(&mut call.tokens);
        }
        definition.iter_mut().for_each(|definition| respell(&mut definition.mac.tokens));

        let mut before = definition.into_token_stream();
        if is_respelled && !is_log_macro(&call) {
            let message = "this macro prints its argument as text, and the state machine has to \
                           spell that local differently; pass it a new local";
            let fence = quote!(
                macro_rules! stringify { ($($any:tt)*) => { ::core::compile_error!(#message) } }
            );
            before = quote!(#[allow(unused_macros)] #fence #before);
        }
        let mut aliases = TokenStream::new();
        for mention in &unknown.captured {
            if let Some(place) = self.in_macro(mention).filter(|_| mention.ident != "self") {
                let name = &mention.ident;
                aliases.extend(quote!(let #name = &#place;));
            }
        }
        if self.variants.is_none() {
            // The macro may assign to a local, and the slot of one that was moved is vacant.
            for mention in unknown
                .named
                .iter()
                .filter(|mention| self.machine.slots.contains_key(&mention.local))
            {
                let name = self.spelling(mention);
                aliases.extend(quote!(let _ = &#name;));
            }
        }
        if aliases.is_empty() && before.is_empty() {
            call.into_token_stream()
        } else {
            quote!(({ #aliases #before #call }))
        }
    }

    /// `None` if the local is spelled as it was written.
    fn in_macro(&self, mention: &Mention) -> Option<TokenStream> {
        match self.view(mention.local) {
            None => self.storage.slots.get(&mention.local).map(|slot| quote!((*#slot.ptr()))),
            Some(View::Plain) if self.spelling(mention) == mention.ident => None,
            Some(_) => Some(self.mention(mention, Access::Base)),
        }
    }
}

fn is_log_macro(call: &syn::Macro) -> bool {
    let levels = ["trace", "debug", "info", "warn", "error"];
    call.path.segments.last().is_some_and(|last| levels.iter().any(|level| last.ident == level))
}

/// In a log macro, `key = value` assigns nothing, and `?x` is short for `x = ?x`.
fn map_log_fields(tokens: TokenStream, respell: &mut dyn FnMut(&mut TokenStream)) -> TokenStream {
    let is = |token: &TokenTree, wanted: &[char]| matches!(token, TokenTree::Punct(punct) if wanted.contains(&punct.as_char()));
    let tokens = Vec::from_iter(tokens);
    let (mut mapped, mut after_message) = (TokenStream::new(), false);
    for field in tokens.split_inclusive(|token| is(token, &[','])) {
        let (key, value) = match field {
            [TokenTree::Ident(_), equals, next, ..] if is(equals, &['=']) && !is(next, &['=']) => {
                field.split_at(2)
            }
            _ => (&[][..], field),
        };
        let written = TokenStream::from_iter(value.iter().cloned());
        let mut respelled = written.clone();
        respell(&mut respelled);
        after_message |= key.is_empty() && matches!(value, [TokenTree::Literal(_), ..]);
        let is_short =
            key.is_empty() && !after_message && !value.iter().any(|token| is(token, &[':']));
        if is_short && respelled.to_string() != written.to_string() {
            mapped.extend(
                value.iter().filter(|token| !is(token, &['?', '%', ','])).cloned().chain(quote!(=)),
            );
        }
        mapped.extend(key.iter().cloned().chain(respelled));
    }
    mapped
}
