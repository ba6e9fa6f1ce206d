//! Under `debug`, the closure that prints a state's locals.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::Ident;
use syn::ext::IdentExt;

use super::Emitter;
use crate::ir::{LocalId, Origin};
use crate::p8_respell::{GeneratedNames, Plan};

impl Emitter<'_> {
    fn show(&self, fields: &Ident, local: LocalId, reference: TokenStream) -> TokenStream {
        let name = self.cx[local].name.unraw().to_string();
        quote!(#fields.show(#name, #reference, 0);)
    }

    /// Every field of a variant can be read.
    pub(super) fn shown_by_value(&mut self, states: &[usize]) -> TokenStream {
        let (fields, state) = (self.cx.names.shared("fields"), &self.plan.generated.state);
        let cases = states.iter().map(|&index| {
            let (bindings, calls): (Vec<_>, Vec<_>) =
                Iterator::unzip(self.held(index).enumerate().map(|(position, local)| {
                    let (name, binding) = (
                        self.name(local),
                        format_ident!("local{position}", span = Span::mixed_site()),
                    );
                    let future =
                        (self.cx[local].origin == Origin::Child).then(|| quote!(.running()));
                    (quote!(#name: #binding), self.show(&fields, local, quote!(#binding #future)))
                }));
            let path = self.path(index);
            quote!(#path { #(#bindings),* } => { #(#calls)* })
        });
        quote!(.shown_by(|#state, #fields| match #state { #(#cases)* _ => {} }))
    }

    /// The closure's last parameter, and a `match` that reads only the slots which the lowered twin reads too.
    pub(super) fn shown_in_place(&mut self) -> (Ident, TokenStream) {
        let fields = self.cx.names.shared("fields");
        let Plan { cut, storage, generated, .. } = self.plan;
        let GeneratedNames { state, state_type, variants, .. } = generated;
        let states = (0..cut.arms.len()).filter(|&index| !cut.arms[index].kind.is_label());
        let cases = states.map(|index| {
            let (entry, variant) = (&storage.entries[index], &variants[index]);
            let is_read = |local: &LocalId| {
                self.cx[*local].origin == Origin::Child
                    || entry.shown.iter().any(|shown| shown.local == *local && shown.is_read)
            };
            let held = entry.held.iter().copied().filter(|local| storage.is_slot(*local));
            let (read, hidden): (Vec<_>, Vec<_>) = held.partition(is_read);
            let calls = read.into_iter().map(|local| {
                let slot = storage.slot_name(local, self.cx);
                self.show(&fields, local, quote!(&*#slot.ptr()))
            });
            let omit = (!hidden.is_empty()).then(|| quote!(#fields.omit();));
            quote!(#state_type::#variant => { #(#calls)* #omit })
        });
        let cases = quote!(match *#state { #(#cases)* _ => {} });
        (fields, cases)
    }
}
