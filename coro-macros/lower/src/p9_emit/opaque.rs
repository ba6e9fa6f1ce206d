//! What a machine in place needs if its function returns or yields `impl Trait`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Ident, Type, parse_quote};

use super::Emitter;
use crate::opaque::{Opaque, opaque};
use crate::protocol::written_protocol;

impl Emitter<'_> {
    /// Declares the items of an `Opaque` for `ty`, and gives its expression.
    pub(super) fn opaque(&mut self, ty: &Type) -> TokenStream {
        let Opaque { items, value } = opaque(ty, self.signature, &mut self.cx.names);
        self.opaque_items.extend(items);
        value
    }

    /// The `Opaque` for the protocol, which has the type of the items.
    pub(super) fn opaque_protocol(&mut self) -> Option<TokenStream> {
        self.signature.yields_impl_trait.then_some(())?;
        let protocol = written_protocol(&self.cx.options, self.plan.contexts, |name| {
            let name = Ident::new(name, Span::call_site());
            quote!(::coro_core::machine::#name)
        })?;
        let value = self.opaque(&parse_quote!(#protocol));
        Some(self.use_of(&value))
    }

    /// One use of an `Opaque`. The body's own items could give the words of the signature another meaning, so if
    /// there are any, `value` is written outside of them.
    pub(super) fn use_of(&mut self, value: &TokenStream) -> TokenStream {
        if !self.has_items {
            return value.clone();
        }
        let name = self.cx.names.fresh("bounds");
        self.outside_items.extend(quote!(let #name = #value;));
        quote!(#name)
    }
}
