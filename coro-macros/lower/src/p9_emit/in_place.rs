//! A machine in place: the enum and the `match`, and then what is only there for rustc.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::Block;
use syn::ext::IdentExt;

use super::Emitter;
use crate::ir::{self, LocalId, Origin};
use crate::p5_normalise::PointKind;
use crate::p7_storage::Layout;
use crate::p8_respell::{Machine, Vocabulary, spell_layout};

impl Emitter<'_> {
    pub(super) fn in_place(
        &mut self,
        params: &[LocalId],
        layout: &Layout,
        slots: usize,
        arms: Vec<Block>,
        copy: Block,
        proofs: TokenStream,
    ) -> TokenStream {
        let Machine { storage, vocabulary, .. } = self.machine;
        let Vocabulary { state_type, variants, state, cx, .. } = vocabulary;
        let [machine, frame, types] =
            ["machine", "frame", "types"].map(|hint| self.cx.names.fresh(hint));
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
        let [argument_slots, local_slots] = [&params, layout]
            .map(|layout| spell_layout(layout, &|local| storage.name(local, self.cx), self.cx));
        let copied_arguments = self.copied_arguments(&params);

        let cases = TokenStream::from_iter(arms.into_iter().enumerate().map(|(index, arm)| {
            let (variant, poll, stmts) = (&variants[index], self.poll_child(index), arm.stmts);
            quote!(#state_type::#variant => { #poll #(#stmts)* })
        }));
        let ended = self.polled_after_end();
        let dispatch = quote!(match *#state { #cases #state_type::Finished | #state_type::Panicked => #ended, });
        let step = self.dispatch_loop(TokenStream::new(), dispatch);
        let step = self.watched(step);

        let docs = (0..variants.len()).map(|index| {
            self.variant_doc(index)
                .into_iter()
                .map(|doc| quote!(#[doc = #doc]))
                .collect::<TokenStream>()
        });
        let (repr, lines) =
            (Self::repr(variants.len()), self.lines(&TokenStream::new(), 0..variants.len()));
        let [in_place, never, link] =
            ["in_place", "never", "link"].map(|item| self.cx.runtime(item));
        let flag_bytes = Literal::usize_unsuffixed(slots.div_ceil(8));
        let ((returns, wrapper), output) = (self.output(), &self.signature.inferred_output);
        let checked_by = if self.signature.returns_impl_trait {
            quote!(loosely_checked_by)
        } else {
            quote!(checked_by)
        };
        let body = quote! {
            unsafe {
                let (mut #state, #argument_slots, #local_slots) = #frame.open(|#types| #link(#never(), #types));
                #wrapper
                #step
            }
        };
        let body = if returns.is_empty() { body } else { quote!({ #body }) };
        quote! {
            #repr
            enum #state_type { #(#docs #variants,)* Finished, Panicked }
            #[allow(warnings, unused, dangerous_implicit_autorefs, clippy::all)]
            let #machine = #in_place(#state_type::Start, #arguments, [0; #flag_bytes], || #never())
                .step(#captures_self |#frame, #cx| #returns #body);
            /// You may stop here: the rest is for `resume_point`, and for rustc to check. It never runs.
            #lines
            #proofs
            #machine.#checked_by(async move |#copied_arguments| -> #output #copy)
        }
    }

    /// The parameters of the copy, with the user's `mut`.
    fn copied_arguments(&self, params: &Layout) -> TokenStream {
        match params {
            Layout::Tuple(params) => {
                let names = params.iter().map(|&param| {
                    let local = &self.cx[param];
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
        let Machine { cut, storage, vocabulary } = self.machine;
        let PointKind::Await { wait, child, output } = &cut.arms[index].point.kind else {
            return TokenStream::new();
        };
        let (child, cx) = (storage.name(*child, self.cx), &vocabulary.cx);
        let output = output.map_or(quote!(_), |output| {
            quote::ToTokens::into_token_stream(storage.name(output, self.cx))
        });
        // With the user's span, a backtrace names their line.
        let polled = quote_spanned!(wait.span=> #child.poll(#cx));
        let (poll, pending, forget) =
            (self.cx.runtime("Poll"), vocabulary.pending(self.cx), self.forget_children());
        quote!(#forget let #poll::Ready(#output) = #polled else { #pending };)
    }
}
