//! Calls of macros that we do not know.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Printer;
use super::slot::View;
use crate::names::is_same_name;
use crate::resolve::replace_names;
use crate::tree::*;

impl Printer<'_> {
    pub(super) fn unknown_macro(&mut self, unknown: &UnknownMacro) -> TokenStream {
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
        respell(&mut call.tokens);
        definition.iter_mut().for_each(|definition| respell(&mut definition.mac.tokens));

        let mut before = definition.into_token_stream();
        if is_respelled {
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
            for mention in
                unknown.named.iter().filter(|mention| self.slotted.contains_key(&mention.local))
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
