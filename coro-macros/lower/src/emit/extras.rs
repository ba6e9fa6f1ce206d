//! What only some machines have: snapshots for the feature `inspect`, and a way to be cloned.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::{Printer, Variants};
use crate::cut::{Arm, Point};
use crate::source::locate;
use crate::storage::{Shown, Sight};
use crate::tree::*;

impl Printer<'_> {
    pub(super) fn is_watched(&self) -> bool {
        !self.machine.shown.is_empty()
    }

    /// Ends the poll with `Pending`.
    pub(super) fn pending(&self) -> TokenStream {
        if self.is_watched() {
            let label = &self.words.suspended_block;
            return quote!(break #label;);
        }
        let poll = self.runtime("Poll");
        quote!(return #poll::Pending;)
    }

    /// Follows `step` with a snapshot of the state that it suspends in.
    pub(super) fn watched(
        &self,
        step: TokenStream,
        arms: &[Arm],
        variants: &Variants<'_>,
    ) -> TokenStream {
        if !self.is_watched() {
            return step;
        }
        let super::Words { state, watch, suspended_block, .. } = self.words;
        let snapshot = syn::Ident::new("snapshot", Span::mixed_site());
        let mut cases = TokenStream::new();
        for (index, arm) in arms.iter().enumerate() {
            let Point::Resume(wait) = &arm.point else { continue };
            let (mut fields, mut calls) = (Vec::new(), TokenStream::new());
            for (number, Shown { local, view }) in self.machine.shown[&wait.site].iter().enumerate()
            {
                let (field, value) =
                    (self.name(*local), format_ident!("local{number}", span = Span::mixed_site()));
                let name = self.cx.locals[*local].name.unraw().to_string();
                let place = match self.machine.slots.get(local) {
                    Some(slot) => quote!(#slot.ptr()),
                    None => {
                        fields.push(quote!(#field: #value));
                        quote!(#value)
                    }
                };
                calls.extend(match view {
                    Sight::TypeOnly => quote!(#snapshot.type_only(#name, #place);),
                    _ => quote!(#snapshot.value(#name, &*#place, 0);),
                });
            }
            if let Some(child) = wait.child.map(|child| self.name(child)) {
                fields.push(quote!(#child));
                calls.extend(quote!(#snapshot.awaits(#child);));
            }
            let path = variants.path(PointId(index));
            cases.extend(quote!(#path { #(#fields,)* .. } => { #calls }));
        }
        let [watch_type, states, poll] = ["Watch", "States", "Poll"].map(|item| self.runtime(item));
        quote! {
            let #watch = #watch_type::begin(#states::resume_point(&*#state));
            #suspended_block: { #step };
            #watch.suspend(#states::resume_point(&*#state), |#snapshot| match &*#state { #cases _ => {} });
            #poll::Pending
        }
    }

    /// In the copy, reads what the snapshot at `site` reads, while `value` is alive.
    pub(super) fn beside_reads(&self, site: SiteId, value: TokenStream) -> TokenStream {
        let shown = self.machine.shown.get(&site).into_iter().flatten();
        let checked = shown.filter(|shown| shown.view == Sight::CheckedValue);
        let names = Vec::from_iter(checked.map(|shown| &self.cx.locals[shown.local].name));
        if names.is_empty() {
            return value;
        }
        let (beside, readable) = (self.runtime("beside"), self.runtime("readable"));
        quote!(#beside(#value, (#(#readable(&#names, 0),)*)))
    }

    /// Clones each field by a call of its own, so that an error points at the local or the child.
    pub(super) fn cloned_by(&self, arms: &[Arm], variants: &Variants<'_>) -> TokenStream {
        let state = &self.words.state;
        let mut cases = TokenStream::new();
        for (index, arm) in arms.iter().enumerate().filter(|(_, arm)| arm.point.is_state()) {
            let (path, kept) = (variants.path(PointId(index)), &self.machine.kept[index]);
            let names = Vec::from_iter(kept.iter().map(|&id| self.name(id)));
            let clones = kept.iter().zip(&names).map(|(&id, name)| {
                let is_child = arm.point.child() == Some(id);
                let function = self.runtime(if is_child { "clone_child" } else { "clone_local" });
                let at = arm.blame(&self.cx.locals[id]);
                locate(quote_spanned!(Span::mixed_site()=> #function(#name)), at)
            });
            cases.extend(quote!(#path { #(#names),* } => #path { #(#names: #clones),* },));
        }
        let owner = variants.state();
        quote! {
            .cloned_by(|#state| match #state {
                #cases
                #owner::Finished => #owner::Finished,
                #owner::Panicked => #owner::Panicked,
            })
        }
    }
}
