//! With the feature `inspect`, the closure that describes a suspended machine.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::Ident;
use syn::ext::IdentExt;

use super::Emitter;
use crate::ir::{CombinatorCall, LocalId, Origin, Wait, WrittenArgument};
use crate::p5_normalise::PointKind;
use crate::p8_respell::Plan;

impl Emitter<'_> {
    /// Comes before a child is polled.
    pub(super) fn next_child(&self, wait: &Wait) -> Option<TokenStream> {
        let next_child = self.cx.options.inspect.then(|| self.cx.runtime("next_child"))?;
        let call = self.combinator_call(wait.call.as_ref());
        Some(quote!(#next_child(#call);))
    }

    fn combinator_call(&self, call: Option<&CombinatorCall>) -> TokenStream {
        let Some(CombinatorCall { combinator, arguments }) = call else {
            return quote!(::core::option::Option::None);
        };
        let [call_type, argument_type] =
            ["CombinatorCall", "WrittenArgument"].map(|it| self.cx.runtime(it));
        let arguments = arguments.iter().map(|WrittenArgument { text, call }| {
            let call = self.combinator_call(call.as_ref());
            quote!(#argument_type { text: #text, call: #call })
        });
        quote!(::core::option::Option::Some(
            &#call_type { combinator: #combinator, arguments: &[#(#arguments),*] }
        ))
    }

    /// The closure's last parameter, and a `match` that tells it of the locals and the child.
    pub(super) fn description(&mut self) -> (Ident, TokenStream) {
        let visitor = self.cx.names.shared("visitor");
        let Plan { cut, generated, .. } = self.plan;
        let waits = (0..cut.arms.len()).filter(|&index| cut.arms[index].kind.wait().is_some());
        let (state, cases) = (&generated.state, waits.map(|index| self.case(index, &visitor)));
        let cases = quote!(match &*#state { #(#cases)* _ => {} });
        (visitor, cases)
    }

    fn case(&self, index: usize, visitor: &Ident) -> TokenStream {
        let Plan { cut, storage, generated, .. } = self.plan;
        let mut fields = Vec::new();
        let mut address = |local: LocalId| {
            let name = storage.name(local, self.cx);
            if self.cx[local].origin == Origin::Captured {
                return quote!(&#name);
            }
            if storage.is_slot(local) {
                let slot = storage.slot_name(local, self.cx);
                return quote!(#slot.ptr());
            }
            let binding = format_ident!("local{}", fields.len(), span = Span::mixed_site());
            fields.push(quote!(#name: #binding));
            quote!(#binding)
        };
        let mut calls = TokenStream::from_iter(storage.entries[index].shown.iter().map(|shown| {
            let (name, address) =
                (self.cx[shown.local].name.unraw().to_string(), address(shown.local));
            if shown.is_read {
                quote!(#visitor.value(#name, &*#address, 0);)
            } else {
                quote!(#visitor.type_only(#name, #address);)
            }
        }));
        if let PointKind::Await { child, .. } = cut.arms[index].kind {
            let (address, future) =
                (address(child), (!storage.is_slot(child)).then(|| quote!(.running())));
            calls.extend(quote!(#visitor.awaits(&*#address #future);));
        }
        let (owner, variant) = (&generated.state_type, &generated.variants[index]);
        quote!(#owner::#variant { #(#fields,)* .. } => { #calls })
    }
}
