//! A machine in place: the enum and the `match`, and then what is only there for rustc.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::Block;
use syn::ext::IdentExt;

use super::Emitter;
use crate::guesses;
use crate::ir::{self, LocalId, Origin};
use crate::p5_normalise::PointKind;
use crate::p7_storage::{Layout, Storage};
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
        mut copy: Block,
        proofs: TokenStream,
    ) -> TokenStream {
        let Machine { storage, vocabulary, .. } = self.machine;
        let Vocabulary { state_type, variants, state, cx, .. } = vocabulary;
        let [machine, frame, it] = ["step", "frame", "it"].map(|hint| self.cx.names.shared(hint));
        let params = Vec::from_iter(
            params.iter().copied().filter(|&param| self.cx[param].origin != Origin::SharedSelf),
        );
        let captures_self = self
            .cx
            .local_ids()
            .any(|local| self.cx[local].origin == Origin::SharedSelf)
            .then(|| quote!(move));
        let params = Layout::flat(&params);
        let arguments = spell_layout(&params, &|param| self.cx[param].name.clone(), self.cx);
        let argument_slots = spell_layout(&params, &|local| storage.name(local, self.cx), self.cx);
        let mut parts = TokenStream::new();
        let local_slots = self.slot_pattern(layout, &mut parts);
        let copied_arguments = self.copied_arguments(&params);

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
        let step = self.watched(step);

        let docs = Vec::from_iter((0..variants.len()).map(|index| {
            self.variant_doc(index)
                .into_iter()
                .map(|doc| quote!(#[doc = #doc]))
                .collect::<TokenStream>()
        }));
        let (repr, lines) =
            (Self::repr(variants.len()), self.lines(&TokenStream::new(), 0..variants.len()));
        let (builder, never) = (self.builder(), self.cx.runtime("never"));
        let (flag_bytes, output) =
            (Literal::usize_unsuffixed(slots.div_ceil(8)), &self.signature.inferred_output);
        let (method, wrap) = match &vocabulary.wrapper {
            None => (quote!(step), None),
            Some(Wrapper { local, is_fallible }) => (
                if *is_fallible { quote!(try_step) } else { quote!(sealed_step) },
                Some(quote!(, #local)),
            ),
        };
        let method = locate(method, self.signature.name.span());
        if !self.signature.returns_unit && guesses::may_coerce(self.signature.returns_result, &copy)
        {
            // Only its first `return` tells an async closure what to coerce the others to.
            let any = self.cx.runtime("any");
            copy.stmts
                .insert(0, syn::parse_quote!(let true = true else { return #any::<#output>() };));
        }
        let checked_by = match self.signature.returns_impl_trait {
            true => quote!(loosely_checked_by),
            false => quote!(checked_by),
        };
        let allow = self.allowed_lints();
        // A closure that borrows a slot must not outlive the poll, and only a local is made not to.
        let rebound = self.cx.borrows_slots.then(|| quote!(let #argument_slots = #argument_slots;));
        let open = quote! {
            let (#frame, #state, #local_slots) = #frame.open(|#it| #it.link(#never()));
            #parts
        };
        let shown_by = self.cx.options.debug.then(|| {
            let (fields, cases) = self.shown_in_place();
            quote!(.shown_by(|#frame, #argument_slots, #fields| unsafe { #open #cases }))
        });
        let port = self
            .cx
            .options
            .yields
            .as_ref()
            .map(|_| quote!(#[allow(unused_variables)] let #cx = #machine.port();));
        // Only the copy of a generator awaits.
        let holds = self.cx.options.is_generator.then(
            || quote!(#[allow(clippy::await_holding_lock, clippy::await_holding_refcell_ref)]),
        );
        let allowed = self.signature.params.iter().flat_map(|param| &param.allowed);
        let checked = self.returned(
            quote!(#machine.#checked_by(async move |#(#allowed)* #copied_arguments| #copy)),
        );
        quote! {
            #repr
            enum #state_type { #(#docs #variants,)* }
            #[allow(warnings, unused, dangerous_implicit_autorefs, clippy::all)]
            #allow
            let #machine = #builder::in_place(#arguments)
                .#method(#captures_self |#frame, #argument_slots, #cx #wrap| unsafe {
                    #proofs
                    #open
                    #rebound
                    #step
                })
                .frame([0; #flag_bytes], || #never()) #shown_by;
            /// You may stop here: the rest is for `resume_point`, and for rustc to check. It never runs.
            #lines
            #port
            #holds
            #checked
        }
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

    /// The parameters of the copy, with the user's `mut`.
    fn copied_arguments(&self, params: &Layout) -> TokenStream {
        match params {
            Layout::Tuple(params) => {
                let names = params.iter().map(|&param| {
                    let local = &self.cx[param];
                    let Storage { uses, entries, .. } = self.machine.storage;
                    let mut shown = entries.iter().skip(1).flat_map(|entry| &entry.shown);
                    let is_used = uses.iter().any(|used| used.mention.local == param)
                        || shown.any(|shown| shown.local == param && shown.is_read);
                    if local.name == "self" && !is_used {
                        return syn::parse_quote!(_);
                    }
                    let name = if local.name == "self" {
                        self.machine.storage.name(param, self.cx)
                    } else {
                        local.name.clone()
                    };
                    ir::pattern::binding(
                        name,
                        local.is_mutable.then(|| syn::Token![mut](local.name.span())),
                    )
                });
                quote!((#(#names,)*))
            }
            Layout::And(first, second) | Layout::Or(first, second) => {
                let (and, first, second) = (
                    self.cx.runtime("And"),
                    self.copied_arguments(first),
                    self.copied_arguments(second),
                );
                quote!(#and(#first, #second))
            }
        }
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
        let is_listed = !names.is_empty() && !cut.arms[index].point.kind.is_label();
        Some(if is_listed {
            format!("{description}, holding {}", names.join(", "))
        } else {
            description
        })
    }

    fn poll_child(&self, index: usize) -> TokenStream {
        let Machine { cut, storage, vocabulary, .. } = self.machine;
        let PointKind::Await { wait, child, output } = &cut.arms[index].point.kind else {
            return self.take_input(index).unwrap_or_default();
        };
        let (child, cx) = (storage.name(*child, self.cx), &vocabulary.cx);
        let output = output.map_or(quote!(_), |output| {
            quote::ToTokens::into_token_stream(storage.name(output, self.cx))
        });
        // With the user's span, a backtrace names their line.
        let polled = quote_spanned!(wait.span=> #child.poll(#cx));
        let (poll, pending, forget) =
            (self.cx.runtime("Ready"), vocabulary.pending(self.cx), self.next_child());
        quote!(#forget let #poll(#output) = #polled else { #pending };)
    }
}
