//! Pass 9: writes the enum, and the `match` around the arms.

mod by_value;
mod debug;
mod in_place;
mod inspect;
mod opaque;
mod proofs;
mod same_rule;
mod saved;
mod twins;

use std::collections::BTreeSet;

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Block, Ident};

use crate::ir::{Context, LocalId};
use crate::p1_desugar::Desugared;
use crate::p2_resolve::Resolved;
use crate::p5_normalise::PointKind;
use crate::p7_storage::{Form, SlotTree, Storage};
use crate::p8_respell::{GeneratedNames, Plan, Step};
use crate::protocol::{protocol_type, wrapper_type};
use crate::signature::Signature;
use crate::syntax::source::locate;

/// What `respell` made.
pub enum Respelled<'a> {
    ByValue { arms: Vec<Block>, movable: &'a BTreeSet<LocalId> },
    InPlace { step: Step, twins: Twins, layout: &'a SlotTree },
}

/// The function as native async, twice. Neither runs.
pub struct Twins {
    /// As it was written, for rustc's errors and lints.
    pub source: Block,
    /// As the machine runs it, for memory safety.
    pub lowered: Block,
}

struct Emitter<'a> {
    plan: &'a Plan<'a>,
    signature: &'a Signature,
    cx: &'a mut Context,
    /// What an `impl Trait` result or item passes through.
    opaque_items: Vec<syn::Item>,
    /// The user has written items that now stand ahead of the machine.
    has_items: bool,
    /// Statements that must not see those.
    outside_items: TokenStream,
}

/// The function's new body.
#[derive(Default)]
pub struct Body {
    pub statements: TokenStream,
    pub result: TokenStream,
}

impl Body {
    /// As statements that items may follow.
    pub fn returning(&self) -> TokenStream {
        let Self { statements, result } = self;
        quote!(#statements return #result;)
    }
}

impl ToTokens for Body {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend([self.statements.clone(), self.result.clone()]);
    }
}

/// What a reader needs comes first, and what only rustc needs comes after this comment.
const STOP: &str = " You may stop here: the rest is for rustc to check, and for `resume_point`.";

pub fn emit(
    plan: &Plan<'_>,
    respelled: Respelled<'_>,
    desugared: &Desugared,
    resolved: &Resolved,
    signature: &Signature,
    cx: &mut Context,
) -> Body {
    let (has_items, (opaque_items, outside_items)) = (desugared.has_own_items, Default::default());
    let mut emitter = Emitter { plan, signature, cx, opaque_items, has_items, outside_items };
    let proofs = emitter.proofs(desugared, resolved);
    let Body { statements, result } = match respelled {
        Respelled::ByValue { arms, movable } => emitter.by_value(movable, arms, proofs),
        Respelled::InPlace { step, twins, layout } => {
            emitter.in_place(&resolved.params, layout, step, twins, proofs)
        }
    };
    let statements = emitter.prove_in_blocks(statements, &desugared.item_blocks);
    let Emitter { opaque_items, outside_items, .. } = emitter;
    let machine = cx.names.shared("machine");
    let (imports, items) = (cx.names.imports(), &desugared.items);
    let statements = quote!(#(#items)* #statements #imports);
    if outside_items.is_empty() {
        return Body { statements: quote!(#statements #(#opaque_items)*), result };
    }
    let statements =
        quote!(#outside_items let #machine = { #statements #result }; #(#opaque_items)*);
    Body { statements, result: quote!(#machine) }
}

impl Emitter<'_> {
    /// What a resume brings has to be taken, and dropped if it is not wanted.
    fn take_input(&self, index: usize) -> Option<TokenStream> {
        let Plan { cut, storage, generated, .. } = self.plan;
        let PointKind::Yield { output, .. } = &cut.arms[index].kind else { return None };
        let cx = self.cx.options.resumes.as_ref().map(|_| &generated.cx)?;
        let output = output.map(|output| storage.name(output, self.cx));
        Some(output.map_or(quote!(_ = #cx.input();), |output| quote!(let #output = #cx.input();)))
    }

    /// `Machine::<T, P>`.
    fn builder(&self) -> TokenStream {
        let (builder, output) = (self.cx.runtime("Machine"), &self.signature.inferred_output);
        let protocol =
            protocol_type(&self.cx.options, self.plan.contexts, |item| self.cx.runtime(item))
                .into_iter();
        quote!(#builder::<#output #(, #protocol)*>)
    }

    /// The function's result.
    fn returned(&self, machine: TokenStream) -> TokenStream {
        let wrapper =
            wrapper_type(&self.cx.options, self.plan.contexts).map(|it| self.cx.runtime(it));
        wrapper.map_or(machine.clone(), |wrapper| quote!(#wrapper::new(#machine)))
    }

    /// The parameter of the step that binds `cx`, and `lent` if the function has a context.
    fn cx_parameter(&self) -> TokenStream {
        let GeneratedNames { cx, lent, .. } = self.plan.generated;
        let Some(lent) = lent else { return quote!(#cx) };
        let with_context = self.cx.runtime("WithContext");
        quote!(&mut #with_context(ref mut #cx, #lent))
    }

    fn describe(&self, index: usize) -> Option<String> {
        match &self.plan.cut.arms[index].kind {
            PointKind::Yield { wait, .. } | PointKind::Await { wait, .. } => {
                Some(format!(" line {}: `{}`", wait.source.line, wait.source.text))
            }
            PointKind::LoopHead(source) => {
                Some(format!(" line {}: `{}`", source.line, source.text))
            }
            PointKind::AfterLoop(source) => {
                Some(format!(" After the loop on line {}.", source.line))
            }
            PointKind::Start | PointKind::Join => None,
        }
    }

    /// What the user allows, and a use of a local that they only meant to keep alive.
    fn allowed_lints(&self) -> Option<TokenStream> {
        let has_underscore = |name: &Ident| name.to_string().starts_with('_');
        let is_used = self.plan.cut.kept.iter().any(|local| has_underscore(&self.cx[*local].name))
            || self.signature.params.iter().any(|param| has_underscore(&param.name));
        // Such a body is a block inside the step.
        let Signature { params, inputs, .. } = self.signature;
        let is_nested = !inputs.is_empty() || params.iter().any(|param| param.pattern.is_some());
        let is_by_value = matches!(self.plan.storage.form, Form::ByValue { .. });
        let braces = (is_nested && is_by_value).then(|| quote!(unused_braces));
        let lints = self.cx.allowed_lints.iter().map(|lint| quote!(#lint)).chain(braces);
        let lints =
            Vec::from_iter(lints.chain(is_used.then(|| quote!(clippy::used_underscore_binding))));
        (!lints.is_empty()).then(|| quote!(#[allow(#(#lints),*)]))
    }

    /// What `resume_point` knows of the arms that are variants of the state.
    fn states_impl(
        &self,
        generics: &TokenStream,
        arms: impl Iterator<Item = usize>,
    ) -> TokenStream {
        let Plan { cut, generated, .. } = self.plan;
        let (states, state) = (self.cx.runtime("States"), &generated.state_type);
        let (function, head) =
            (self.signature.name.unraw().to_string(), self.signature.source.line);
        let rows = arms.map(|index| {
            let line = match &cut.arms[index].kind {
                PointKind::Yield { wait, .. } | PointKind::Await { wait, .. } => wait.source.line,
                PointKind::LoopHead(source) | PointKind::AfterLoop(source) => source.line,
                PointKind::Start | PointKind::Join => head,
            };
            (generated.variants[index].clone(), line)
        });
        let ends = ["Finished", "Panicked"].map(|end| (Ident::new(end, Span::call_site()), head));
        let cases = rows.chain(ends).map(|(variant, line)| {
            let (name, line) = (variant.to_string(), Literal::usize_unsuffixed(line));
            quote!(Self::#variant { .. } => (#name, #line),)
        });
        quote! {
            impl #generics #states for #state #generics {
                const FUNCTION: (&str, &str) = (#function, ::core::file!());

                #[inline]
                fn finished() -> Self { Self::Finished }

                #[inline]
                fn panicked() -> Self { Self::Panicked }

                fn name_and_line(&self) -> (&'static str, ::core::primitive::u32) {
                    match self { #(#cases)* }
                }
            }
        }
    }

    /// `loop { dispatch }`
    fn dispatch_loop(&mut self, before: TokenStream, dispatch: TokenStream) -> TokenStream {
        let (label, head) = (self.plan.generated.resume.iter(), self.plan.generated.head);
        let label = label.map(|label| locate(quote!(#label), head));
        if self.plan.generated.stops_hidden_jumps {
            let arm =
                syn::Lifetime::new(&format!("'{}", self.cx.names.fresh("arm")), Span::mixed_site());
            return quote_spanned!(head=> #(#label:)* loop { #before #arm: { #dispatch } });
        }
        quote_spanned!(head=> #(#label:)* loop { #before #dispatch })
    }
}

/// clippy lets `word` stand beside `words`, but not `word_slot` beside `words_slot`. Only an attribute
/// on the whole function turns that lint off.
pub fn allow_similar_names(storage: &Storage) -> TokenStream {
    let slots = Vec::from_iter(storage.slot_names.values().map(Ident::to_string));
    let stems = Vec::from_iter(slots.iter().filter_map(|slot| slot.strip_suffix("_slot")));
    let extends = |long: &str, short| long.strip_prefix(short).is_some_and(|end| end.len() == 1);
    let has_similar = stems.iter().any(|long| stems.iter().any(|&short| extends(long, short)));
    if has_similar { quote!(#[allow(clippy::similar_names)]) } else { TokenStream::new() }
}
