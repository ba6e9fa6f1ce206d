//! Under `serde`, the closures that save and restore a state's locals.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::Emitter;
use crate::ir::{LocalId, Origin};
use crate::p8_respell::GeneratedNames;
use crate::syntax::source::locate;

impl Emitter<'_> {
    /// The promise holds because only `&self` makes a closure capture, and `serde` refuses that.
    pub(super) fn savable(&self, generics: &TokenStream) -> Option<TokenStream> {
        let fingerprint = self.signature.fingerprint.clone()?.ok()?;
        let (savable, state) = (self.cx.runtime("SavableStates"), &self.plan.generated.state_type);
        Some(quote! {
            unsafe impl #generics #savable for #state #generics {
                const FINGERPRINT: u64 = #fingerprint;
            }
        })
    }

    pub(super) fn saved_by(&mut self, states: &[usize]) -> TokenStream {
        let record = self.cx.names.shared("record");
        let GeneratedNames { state, state_type, variants, .. } = self.plan.generated;
        let (mut saves, mut restores) = (Vec::new(), Vec::new());
        for &index in states {
            let (path, variant, keys) =
                (self.path(index), variants[index].to_string(), self.keys(index));
            let fields = Vec::from_iter(self.held(index).map(|local| self.name(local)));
            let codecs = Vec::from_iter(self.held(index).map(|local| self.codec(index, local)));
            let bindings = Vec::from_iter(
                (0..fields.len())
                    .map(|position| format_ident!("local{position}", span = Span::mixed_site())),
            );
            saves.push(quote! {
                #path { #(#fields: #bindings),* } => { #(#record.save(#keys, #bindings, #codecs)?;)* }
            });
            restores.push(quote! {
                #variant => #path { #(#fields: #record.restore(#keys, #codecs)?),* },
            });
        }
        let [some, none] = ["Some", "None"].map(|item| self.cx.runtime(item));
        let ok = quote!(::core::result::Result::Ok);
        quote! {
            .saved_by(
                |#state, #record| { match #state { #(#saves)* _ => {} } #ok(()) },
                |#state, #record| #ok(#some(match #state {
                    #(#restores)*
                    "Finished" => #state_type::Finished,
                    _ => return #ok(#none),
                })),
            )
        }
    }

    /// A call for each field, so that an error points at the local or the child.
    fn codec(&self, index: usize, local: LocalId) -> TokenStream {
        let local = &self.cx[local];
        let function = self.cx.runtime(if local.origin == Origin::Child {
            "child_codec"
        } else {
            "local_codec"
        });
        let wait = self.plan.cut.arms[index].kind.wait().filter(|_| !local.origin.is_written());
        locate(
            quote_spanned!(Span::mixed_site()=> #function(0)),
            wait.map_or(local.name.span(), |wait| wait.span),
        )
    }

    /// The names in a snapshot. Those of the fields would not do: they avoid the words of doc comments.
    fn keys(&self, index: usize) -> Vec<String> {
        let mut counts = BTreeMap::new();
        let is_pattern = |name: &syn::Ident| {
            self.signature.params.iter().any(|param| param.pattern.is_some() && param.name == *name)
        };
        let keys = self.held(index).map(|local| {
            let local = &self.cx[local];
            let key = match local.origin {
                Origin::Parameter if is_pattern(&local.name) => "(argument)".to_owned(),
                origin if origin.is_written() => local.name.unraw().to_string(),
                Origin::Child => "(child)".to_owned(),
                Origin::Iterator => "(iterator)".to_owned(),
                _ => "(temporary)".to_owned(),
            };
            let count = counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count == 1 { key } else { format!("{key}#{count}") }
        });
        keys.collect()
    }
}
