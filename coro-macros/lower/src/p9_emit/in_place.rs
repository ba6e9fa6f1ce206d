//! A machine in place: the enum and the `match`, and then what is only there for rustc.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::Block;
use syn::ext::IdentExt;

use super::{Emitter, Twins};

use crate::ir::{LocalId, Origin};
use crate::p5_normalise::PointKind;
use crate::p7_storage::Layout;
use crate::p8_respell::{Machine, Vocabulary, Wrapper, spell_layout};
use crate::syntax::source::locate;

const MOST_IN_PATTERN: usize = 16;

impl Emitter<'_> {
    pub(super) fn in_place(
        &mut self,
        params: &[LocalId],
        layout: &Layout,
        slots: usize,
        arms: Vec<Block>,
        twins: Twins,
        proofs: TokenStream,
    ) -> TokenStream {
        let Machine { storage, vocabulary, .. } = self.machine;
        let Vocabulary { state_type, variants, state, cx, .. } = vocabulary;
        let [machine, frame, it] = ["step", "frame", "it"].map(|hint| self.cx.names.shared(hint));
        let params = Vec::from_iter(
            params.iter().copied().filter(|&param| self.cx[param].origin != Origin::SharedSelf),
        );
        let captures_self = self.has_shared_self().then(|| quote!(move));
        let params = Layout::flat(&params);
        let arguments = spell_layout(&params, &|param| self.cx[param].name.clone(), self.cx);
        let argument_slots = spell_layout(&params, &|local| storage.name(local, self.cx), self.cx);
        let mut parts = TokenStream::new();
        let local_slots = self.slot_pattern(layout, &mut parts);

        let cases = TokenStream::from_iter(arms.into_iter().enumerate().map(|(index, arm)| {
            let (variant, poll, stmts) = (&variants[index], self.poll_child(index), arm.stmts);
            // Otherwise LLVM may take the start for the hot arm, and copy the locals for each item.
            let cold = (index == 0 && self.cx.options.is_generator)
                .then(|| self.cx.runtime("cold_path"))
                .into_iter();
            quote!(#state_type::#variant => { #(#cold();)* #poll #(#stmts)* })
        }));
        let dispatch = quote!(match *#state { #cases });
        let step = self.dispatch_loop(TokenStream::new(), dispatch);

        let docs = Vec::from_iter((0..variants.len()).map(|index| {
            self.variant_doc(index)
                .into_iter()
                .map(|doc| quote!(#[doc = #doc]))
                .collect::<TokenStream>()
        }));
        let (repr, lines) =
            (Self::repr(variants.len()), self.lines(&TokenStream::new(), 0..variants.len()));
        let (builder, never) = (self.builder(), self.cx.runtime("never"));
        let flag_bytes = Literal::usize_unsuffixed(slots.div_ceil(8));
        let (method, wrap) = match &vocabulary.wrapper {
            None => (quote!(step), None),
            Some(Wrapper { local, .. }) => (quote!(try_step), Some(quote!(, #local))),
        };
        let method = locate(method, self.signature.name.span());
        let allow = self.allowed_lints();
        let hidden = captures_self.as_ref().and_then(|_| self.hide_arguments());
        let open = quote! {
            let (#frame, #state, #local_slots) = #frame.open(|#it| #it.link(#never()));
            #parts
        };
        let shown_by = self.cx.options.debug.then(|| {
            let (fields, cases) = self.shown_in_place();
            quote!(.shown_by(|#frame, #argument_slots, #fields| unsafe { #open #cases }))
        });
        let described_by = self.cx.options.inspect.then(|| {
            let (visitor, cases) = self.description();
            quote!(.described_by(#captures_self |#frame, #argument_slots, #visitor| unsafe { #open #cases }))
        });
        let twins = self.twins(&machine, &params, twins);
        quote! {
            #repr
            enum #state_type { #(#docs #variants,)* }
            #[allow(warnings, unused, dangerous_implicit_autorefs, clippy::all)]
            #allow
            let #machine = #builder::in_place(#arguments)
                .#method(#captures_self |#frame, #argument_slots, #cx #wrap| unsafe {
                    #proofs
                    #open
                    #hidden
                    #step
                })
                .frame([0; #flag_bytes], || #never()) #shown_by #described_by;
            /// You may stop here: the rest is for `resume_point`, and for rustc to check. It never runs.
            #lines
            #twins
        }
    }

    /// Whether the step captures `&self`, which then has no slot.
    fn has_shared_self(&self) -> bool {
        self.cx.local_ids().any(|local| self.cx[local].origin == Origin::SharedSelf)
    }

    /// A `move` step would copy an argument whose slot has another name, if a macro's tokens named it.
    fn hide_arguments(&self) -> Option<TokenStream> {
        let renamed = self.machine.storage.names.iter().filter_map(|(&local, name)| {
            let local = &self.cx[local];
            (local.origin == Origin::Parameter && local.name != "self" && local.name != *name)
                .then_some(&local.name)
        });
        let renamed = Vec::from_iter(renamed);
        (!renamed.is_empty()).then(|| quote!(#(let #renamed: ();)*))
    }

    /// rustc's time grows with the square of a pattern's size, so a large one is matched in `parts`.
    fn slot_pattern(&mut self, layout: &Layout, parts: &mut TokenStream) -> TokenStream {
        let (Layout::And(first, second) | Layout::Or(first, second), true) =
            (layout, layout.count() > MOST_IN_PATTERN)
        else {
            return spell_layout(
                layout,
                &|local| self.machine.storage.name(local, self.cx),
                self.cx,
            );
        };
        let (whole, mut inner) = (self.cx.names.fresh("part"), TokenStream::new());
        let kind = self.cx.runtime(if matches!(layout, Layout::And(..)) { "And" } else { "Or" });
        let (first, second) =
            (self.slot_pattern(first, &mut inner), self.slot_pattern(second, &mut inner));
        parts.extend(quote!(let #kind(#first, #second) = #whole; #inner));
        quote!(#whole)
    }

    /// A variant has no fields to say which locals are alive, so its comment does.
    fn variant_doc(&self, index: usize) -> Option<String> {
        let Machine { cut, storage, .. } = self.machine;
        let description = self.describe(index)?;
        let held = storage.entries[index]
            .held
            .iter()
            .filter(|local| self.cx[**local].origin != Origin::Child);
        let names =
            Vec::from_iter(held.map(|local| storage.name(*local, self.cx).unraw().to_string()));
        let is_listed = !names.is_empty() && !cut.arms[index].kind.is_label();
        Some(if is_listed {
            format!("{description}, holding {}", names.join(", "))
        } else {
            description
        })
    }

    fn poll_child(&self, index: usize) -> TokenStream {
        let Machine { cut, storage, vocabulary, .. } = self.machine;
        let PointKind::Await { wait, child, output } = &cut.arms[index].kind else {
            return self.take_input(index).unwrap_or_default();
        };
        let (child, cx) = (storage.name(*child, self.cx), &vocabulary.cx);
        let output = output.map_or(quote!(_), |output| {
            quote::ToTokens::into_token_stream(storage.name(output, self.cx))
        });
        // With the user's span, a backtrace names their line.
        let polled = quote_spanned!(wait.span=> #child.poll(#cx));
        let (poll, pending, forget) =
            (self.cx.runtime("Ready"), vocabulary.pending(self.cx), self.next_child(wait));
        quote!(#forget let #poll(#output) = #polled else { #pending };)
    }
}
