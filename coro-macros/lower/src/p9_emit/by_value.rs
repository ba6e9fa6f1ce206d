//! A machine by value: an enum whose variants hold the locals, and the `match` over it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Block, Ident};

use super::{Body, Emitter, STOP};
use crate::ir::{LocalId, Origin};
use crate::p5_normalise::PointKind;
use crate::p8_respell::{GeneratedNames, Plan, Wrapper, locate_for_debugger};
use crate::syntax::names::{camel_case, respanned};
use crate::syntax::source::{as_written, locate, ours_at};

fn with_fields(head: TokenStream, fields: impl Iterator<Item = TokenStream>) -> TokenStream {
    let fields = Vec::from_iter(fields);
    if fields.is_empty() { head } else { quote!(#head { #(#fields),* }) }
}

impl Emitter<'_> {
    pub(super) fn by_value(
        &mut self,
        movable: &BTreeSet<LocalId>,
        arms: Vec<Block>,
        proofs: TokenStream,
    ) -> Body {
        let Plan { cut, generated, .. } = self.plan;
        let GeneratedNames { state_type, label_type, state, next, poll, head, .. } = generated;
        let at_head = |tokens| locate(tokens, *head);
        let (labels, states): (Vec<_>, Vec<_>) =
            (0..arms.len()).partition(|&index| cut.arms[index].kind.is_label());
        let as_next = |kind: &'static str, pattern: TokenStream| {
            let kind = (!labels.is_empty()).then(|| self.cx.runtime(kind));
            kind.map(at_head)
                .map_or(pattern.clone(), |kind| quote_spanned!(*head=> #kind(#pattern)))
        };
        let cases = TokenStream::from_iter(arms.into_iter().enumerate().map(|(index, arm)| {
            let pattern = as_next(
                if labels.contains(&index) { "Goto" } else { "Resume" },
                self.pattern(index),
            );
            let (output, stmts) =
                (self.take_output(index).or_else(|| self.take_input(index)), arm.stmts);
            quote_spanned!(*head=> #pattern => { #output #(#stmts)* })
        }));
        let (ended, panic) = (
            as_next("Resume", quote!(#state_type::Finished | #state_type::Panicked)),
            self.cx.runtime("polled_after_end"),
        );
        let ended = at_head(quote!(#ended => #panic(#state),));
        let dispatch = |scrutinee| {
            let scrutinee = at_head(scrutinee);
            quote_spanned!(*head=> match #scrutinee { #cases #ended })
        };
        let poll_child = self.poll_any_child(&states);
        let take = self.cx.runtime("take");
        let step = if !labels.is_empty() {
            let resume = self.cx.runtime("Resume");
            let mut step = at_head(quote!(let mut #next = #resume(#take(#state));));
            step.extend(self.dispatch_loop(TokenStream::new(), dispatch(quote!(#next))));
            match poll_child {
                Some(poll_child) => quote_spanned!(*head=> #poll: loop { #poll_child #step }),
                None => step,
            }
        } else if let Some(poll_child) = poll_child {
            self.dispatch_loop(poll_child, dispatch(quote!(#take(#state))))
        } else {
            dispatch(quote!(#take(#state)))
        };
        let step = locate_for_debugger(step, *head);
        let carriers = self.type_carriers();

        let types = self.type_parameters();
        let (generics, variants) = self.variants(&states, &types);
        let states_impl = self.states_impl(&generics, states.iter().copied());
        let labels = (!labels.is_empty())
            .then(|| self.variants(&labels, &types))
            .map(|(generics, variants)| quote!(enum #label_type #generics { #variants }));
        let new = if self.cx.options.yields.is_some()
            || self.cx.options.unpin
            || generated.lent.is_some()
        {
            let builder = self.builder();
            quote!(#builder::by_value)
        } else {
            let by_value = self.cx.runtime("ByValue");
            quote!(#by_value::new)
        };
        let (start, (returns, wrapper)) = (self.start(), self.output());
        let arguments_are_movable = self.prove_arguments_movable(movable);
        let captures_self = self
            .cx
            .local_ids()
            .any(|local| self.cx[local].origin == Origin::Captured)
            .then(|| syn::Token![move](*head));
        let allow = self.allowed_lints();
        let cloned_by = self.cx.options.clone.then(|| self.cloned_by(&states));
        let shown_by = self.cx.options.debug.then(|| self.shown_by_value(&states));
        let described_by = self.cx.options.inspect.then(|| {
            let (visitor, cases) = self.description();
            quote!(.described_by(#captures_self |#state, #visitor| #cases))
        });
        let (savable, saved_by) =
            (self.savable(&generics), self.cx.options.serde.then(|| self.saved_by(&states)));
        let machine = self.cx.names.shared("machine");
        let mut body = quote_spanned! {*head=>
            #returns {
                #wrapper
                #carriers
                #step
                #[doc = #STOP]
                const _: () = ();
                #proofs
            }
        };
        if let Some((lent, contexts)) = generated.lent.as_ref().zip(self.plan.contexts) {
            // Passed directly, the closure would take the context for only one lifetime.
            let (step, parameter) = (self.cx.names.fresh("step"), contexts.as_parameter());
            body = quote_spanned!(*head=> { let #step = |#parameter| #body; unsafe { #lent.lend_to(#step) } });
        }
        let cx = self.cx_parameter();
        let closure = quote_spanned!(*head=> #captures_self |#state, #cx| #body);
        let statements = quote! {
            enum #state_type #generics { #variants Finished, Panicked }
            #labels
            #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
            #allow
            let #machine = #new(#start, #closure) #cloned_by #shown_by #saved_by #described_by;
            #arguments_are_movable
            #states_impl
            #savable
        };
        Body { statements, result: self.returned(quote!(#machine)) }
    }

    fn type_carriers(&self) -> TokenStream {
        let entries = self.plan.storage.entries.iter();
        let locals = BTreeSet::from_iter(entries.flat_map(|entry| &entry.only_in_dead_code));
        let carriers = locals.into_iter().map(|&local| self.plan.type_carrier(local, self.cx));
        quote!(#(let mut #carriers;)*)
    }

    /// The step's return type, or else the `let` that gives it one.
    fn output(&self) -> (TokenStream, TokenStream) {
        let output = &self.signature.inferred_output;
        match &self.plan.generated.wrapper {
            Some(Wrapper { local, is_fallible }) => {
                let function = locate(
                    self.cx.runtime(if *is_fallible { "transpose" } else { "seal" }),
                    self.signature.name.span(),
                );
                (TokenStream::new(), quote!(let #local = #function::<#output>;))
            }
            None => {
                let poll = self.cx.runtime("Poll");
                (quote!(-> #poll<#output>), TokenStream::new())
            }
        }
    }

    pub(super) fn path(&self, index: usize) -> TokenStream {
        let Plan { cut, generated, .. } = self.plan;
        let owner = if cut.arms[index].kind.is_label() {
            &generated.label_type
        } else {
            &generated.state_type
        };
        let variant = &generated.variants[index];
        quote!(#owner::#variant)
    }

    pub(super) fn name(&self, local: LocalId) -> Ident {
        self.plan.storage.name(local, self.cx)
    }

    pub(super) fn held(&self, index: usize) -> impl DoubleEndedIterator<Item = LocalId> {
        self.plan.storage.entries[index].held.iter().copied()
    }

    /// Bindings drop from last to first, so the oldest local comes first.
    fn pattern(&self, index: usize) -> TokenStream {
        let head = self.plan.generated.head;
        let binding = |local| match (self.name(local), self.cx[local].is_mutable) {
            (name, true) => locate(quote!(mut #name), head),
            // It stays at the user's `let`, where rustc may suggest a `mut`.
            (name, false) => quote!(#name),
        };
        with_fields(locate(self.path(index), head), self.held(index).map(binding))
    }

    fn start(&self) -> TokenStream {
        let field = |param| {
            let (name, written) = (self.name(param), &self.cx[param].name);
            if name == *written { quote!(#name) } else { quote!(#name: #written) }
        };
        with_fields(self.path(0), self.held(0).map(field))
    }

    /// The arguments have moved into the state by then, which the borrow checker ignores in dead code.
    fn prove_arguments_movable(&self, movable: &BTreeSet<LocalId>) -> Option<TokenStream> {
        let proofs = Vec::from_iter(self.held(0).filter(|it| movable.contains(it)).map(|param| {
            let name = &self.cx[param].name;
            let movable = locate(self.cx.runtime("movable"), name.span());
            quote!(_ = #movable(#name);)
        }));
        let never = (!proofs.is_empty()).then(|| self.cx.runtime("never"))?;
        Some(quote!(#[allow(unreachable_code)] if false { #never(); #(#proofs)* }))
    }

    /// The macro knows no types, so each field has a type parameter.
    fn type_parameters(&self) -> BTreeMap<LocalId, Ident> {
        let Plan { cut, generated, .. } = self.plan;
        let reserved = [&generated.state_type, &generated.label_type].map(Ident::to_string);
        let mut taken = BTreeSet::from_iter(
            reserved.into_iter().chain(["States", "Self", "str"].map(String::from)),
        );
        let mut types = BTreeMap::new();
        for local in (0..cut.arms.len()).flat_map(|index| self.held(index)) {
            types.entry(local).or_insert_with(|| {
                let subject = cut.arms.iter().find_map(|arm| match &arm.kind {
                    PointKind::Await { wait, child, .. } if *child == local => {
                        Some(wait.subject.clone())
                    }
                    _ => None,
                });
                let name = subject.unwrap_or_else(|| self.name(local).to_string());
                let name = Some(camel_case(&name))
                    .filter(|name| name.starts_with(char::is_alphabetic))
                    .unwrap_or("Local".to_owned());
                let numbered = (2..).map(|number| format!("{name}{number}"));
                format_ident!(
                    "{}",
                    [name.clone()]
                        .into_iter()
                        .chain(numbered)
                        .find(|name| taken.insert(name.clone()))
                        .unwrap_or(name)
                )
            });
        }
        types
    }

    /// The generics and the variants of an enum.
    fn variants(
        &self,
        arms: &[usize],
        types: &BTreeMap<LocalId, Ident>,
    ) -> (TokenStream, TokenStream) {
        let mut seen = BTreeSet::new();
        let generics = Vec::from_iter(
            arms.iter()
                .flat_map(|&index| self.held(index))
                .filter(|local| seen.insert(*local))
                .map(|local| &types[&local]),
        );
        let variants = arms.iter().map(|&index| {
            // Fields drop from first to last. So the newest local comes first, except that a future
            // which was never polled drops its arguments in order.
            let locals = if index == 0 {
                Vec::from_iter(self.held(index))
            } else {
                self.held(index).rev().collect()
            };
            let fields = locals.into_iter().map(|local| {
                // The user's span would draw warnings about the name a second time.
                let (name, ty) = (respanned(&self.name(local), Span::call_site()), &types[&local]);
                quote!(#name: #ty)
            });
            let (doc, name) =
                (self.describe(index).into_iter(), &self.plan.generated.variants[index]);
            let variant = with_fields(quote!(#name), fields);
            quote!(#(#[doc = #doc])* #variant,)
        });
        (
            if generics.is_empty() { TokenStream::new() } else { quote!(<#(#generics),*>) },
            variants.collect(),
        )
    }

    /// A child must not move, so it is polled before the state is taken apart.
    fn poll_any_child(&self, states: &[usize]) -> Option<TokenStream> {
        let Plan { cut, generated, .. } = self.plan;
        let GeneratedNames { state, cx, head, .. } = generated;
        let state = locate(quote!(#state), *head);
        let waits = Vec::from_iter(states.iter().filter_map(|&index| {
            let PointKind::Await { wait, child, .. } = &cut.arms[index].kind else {
                return None;
            };
            let (path, child, child_type) =
                (self.path(index), self.name(*child), self.cx.runtime("Child"));
            // With the user's span, a backtrace names their line.
            let (function, context) = match generated.lent.as_ref().zip(self.plan.contexts) {
                Some((lent, contexts)) => {
                    let value = contexts.reborrowed();
                    (quote!(is_pending_with), quote!(, #lent.again(&mut #value)))
                }
                None => (quote!(is_pending), TokenStream::new()),
            };
            let is_pending = as_written(quote!(#child_type::#function), wait.span);
            let arguments = locate(quote!(#child, #cx #context), wait.span);
            let call = quote_spanned!(wait.span=> #is_pending(#arguments));
            let next_child = self.next_child(wait);
            Some((locate(quote!(#path { #child, .. }), *head), quote!(#next_child #call)))
        }));
        let is_pending = match &waits[..] {
            [] => return None,
            [(pattern, call)] => quote_spanned!(*head=> let #pattern = #state && unsafe { #call }),
            _ => {
                let cases = waits
                    .iter()
                    .map(|(pattern, call)| quote_spanned!(*head=> #pattern => unsafe { #call },));
                quote_spanned!(*head=> match #state { #(#cases)* _ => false })
            }
        };
        let pending = locate(generated.pending(self.cx), *head);
        Some(quote_spanned!(*head=> if #is_pending { #pending; }))
    }

    fn take_output(&self, index: usize) -> Option<TokenStream> {
        let PointKind::Await { wait, child, output } = &self.plan.cut.arms[index].kind else {
            return None;
        };
        let (child, child_type) = (self.name(*child), self.cx.runtime("Child"));
        let function = as_written(quote!(#child_type::output), wait.span);
        let output = output.map(|output| self.name(output)).into_iter();
        let child = locate(quote!(#child), wait.span);
        let value = quote_spanned!(wait.span=> #function(#child));
        let binding = locate(quote!(#(let #output =)*), wait.span);
        Some(quote_spanned!(ours_at(wait.span)=> #binding #value;))
    }

    /// Clones each field by a call of its own, so that an error points at the local or the child.
    fn cloned_by(&self, states: &[usize]) -> TokenStream {
        let Plan { cut, generated, .. } = self.plan;
        let GeneratedNames { state, state_type, .. } = generated;
        let cases = states.iter().map(|&index| {
            let (path, names) =
                (self.path(index), Vec::from_iter(self.held(index).map(|local| self.name(local))));
            let clones = self.held(index).zip(&names).map(|(local, name)| {
                let origin = self.cx[local].origin;
                let function = self.cx.runtime(if origin == Origin::Child {
                    "clone_child"
                } else {
                    "clone_local"
                });
                let wait = cut.arms[index].kind.wait().filter(|_| !origin.is_written());
                locate(
                    quote_spanned!(Span::mixed_site()=> #function(#name)),
                    wait.map_or(self.cx[local].name.span(), |wait| wait.span),
                )
            });
            quote!(#path { #(#names),* } => #path { #(#names: #clones),* },)
        });
        quote! {
            .cloned_by(|#state| match #state {
                #(#cases)*
                #state_type::Finished => #state_type::Finished,
                #state_type::Panicked => #state_type::Panicked,
            })
        }
    }
}
