//! With the feature `inspect`, a machine describes itself at the end of each poll that is pending.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::Emitter;
use crate::ir::{LocalId, Origin};
use crate::p5_normalise::PointKind;
use crate::p8_respell::{Machine, Vocabulary};

impl Emitter<'_> {
    /// Comes before a child is polled.
    pub(super) fn next_child(&self) -> Option<TokenStream> {
        let next_child =
            self.machine.vocabulary.suspended.as_ref().map(|_| self.cx.runtime("next_child"))?;
        Some(quote!(#next_child();))
    }

    /// Follows `step` with a snapshot of the state that it suspends in.
    pub(super) fn watched(&self, step: TokenStream) -> TokenStream {
        let Machine { cut, vocabulary, .. } = self.machine;
        let Vocabulary { state, suspended: Some(suspended), .. } = vocabulary else {
            return step;
        };
        let snapshot = syn::Ident::new("snapshot", Span::mixed_site());
        let waits = (0..cut.arms.len()).filter(|&index| cut.arms[index].kind.wait().is_some());
        let cases = waits.map(|index| self.snapshot_case(index, &snapshot));
        let [suspend, resume_point] = ["suspend", "resume_point"].map(|item| self.cx.runtime(item));
        let pending = vocabulary.wrapped(vocabulary.poll_variant("Pending", self.cx));
        quote! {
            #suspended: { #step };
            #suspend(#resume_point(&*#state), |#snapshot| match &*#state { #(#cases)* _ => {} });
            #pending
        }
    }

    fn snapshot_case(&self, index: usize, snapshot: &syn::Ident) -> TokenStream {
        let Machine { cut, storage, vocabulary, .. } = self.machine;
        let mut fields = Vec::new();
        let mut address = |local: LocalId| {
            let name = storage.name(local, self.cx);
            if self.cx[local].origin == Origin::SharedSelf {
                return quote!(&#name);
            }
            if storage.is_slot(local) {
                return quote!(#name.ptr());
            }
            let binding = format_ident!("local{}", fields.len(), span = Span::mixed_site());
            fields.push(quote!(#name: #binding));
            quote!(#binding)
        };
        let mut calls = TokenStream::from_iter(storage.entries[index].shown.iter().map(|shown| {
            let (name, address) =
                (self.cx[shown.local].name.unraw().to_string(), address(shown.local));
            if shown.is_read {
                quote!(unsafe { #snapshot.value(#name, &*#address, (0, 0)) };)
            } else {
                quote!(#snapshot.type_only(#name, #address);)
            }
        }));
        if let PointKind::Await { child, .. } = cut.arms[index].kind {
            let (address, future) =
                (address(child), (!storage.is_slot(child)).then(|| quote!(.running())));
            calls.extend(quote!(#snapshot.awaits(#address #future);));
        }
        let (owner, variant) = (&vocabulary.state_type, &vocabulary.variants[index]);
        quote!(#owner::#variant { #(#fields,)* .. } => { #calls })
    }
}
