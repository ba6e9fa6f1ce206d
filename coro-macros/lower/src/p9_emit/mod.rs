//! Pass 9: writes the enum, and the `match` around the arms.

mod by_value;
mod in_place;
mod snapshot;

use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Block, Ident};

use crate::ir::Context;
use crate::p1_desugar::Desugared;
use crate::p2_resolve::Resolved;
use crate::p5_normalise::PointKind;
use crate::p7_storage::Form;
use crate::p8_respell::{Machine, Wrapper};
use crate::signature::Signature;
use crate::syntax::source::as_written;

/// What `respell` made.
pub struct Respelled {
    pub arms: Vec<Block>,
    /// For a machine in place.
    pub copy: Option<Block>,
}

struct Emitter<'a> {
    machine: &'a Machine<'a>,
    signature: &'a Signature,
    cx: &'a mut Context,
}

/// The statements of the function's new body.
pub fn emit(
    machine: &Machine<'_>,
    respelled: Respelled,
    desugared: &Desugared,
    resolved: &Resolved,
    signature: &Signature,
    cx: &mut Context,
) -> TokenStream {
    let mut emitter = Emitter { machine, signature, cx };
    let proofs = emitter.proofs(desugared, resolved);
    let rest = match (&machine.storage.form, respelled.copy) {
        (Form::InPlace { layout, slots, .. }, Some(copy)) => {
            emitter.in_place(&resolved.params, layout, slots.len(), respelled.arms, copy, proofs)
        }
        (form, _) => emitter.by_value(form, respelled.arms, proofs),
    };
    let (imports, items) = (cx.names.imports(), &desugared.items);
    quote!(#imports #(#items)* #rest)
}

impl Emitter<'_> {
    /// Imports that fail unless some names mean what they were taken for. They also keep the user's
    /// imports of our macros in use.
    fn proofs(&self, desugared: &Desugared, resolved: &Resolved) -> TokenStream {
        let ours = desugared
            .macro_paths
            .iter()
            .filter(|path| path.leading_colon.is_none() && path.segments[0].ident != "$crate");
        let mut names =
            Vec::from_iter(ours.map(|path| as_written(quote!(#path), Span::call_site())));
        let constants = resolved.constants.iter().filter(|name| *name != "None");
        names.extend(constants.map(|name| {
            crate::syntax::source::locate(as_written(quote!(#name), Span::call_site()), name.span())
        }));
        names.extend(
            self.cx
                .standard_names
                .iter()
                .map(|name| Ident::new(name, Span::call_site()))
                .map(|name| quote!(#name)),
        );
        names.sort_by_cached_key(ToString::to_string);
        names.dedup_by_key(|name| name.to_string());
        match &names[..] {
            [] => TokenStream::new(),
            _ if !self.cx.standard_names.is_empty() => {
                quote!({ use ::coro_core::machine::standard::*; use {#(#names as _),*}; })
            }
            [only] => quote!(use #only as _;),
            _ => quote!(use {#(#names as _),*};),
        }
    }

    fn describe(&self, index: usize) -> Option<String> {
        match &self.machine.cut.arms[index].point.kind {
            PointKind::Yield(wait) | PointKind::Await { wait, .. } => {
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

    /// `variants` counts all but `Finished` and `Panicked`.
    fn repr(variants: usize) -> TokenStream {
        if variants + 2 > 1 << u8::BITS { quote!(#[repr(u16)]) } else { quote!(#[repr(u8)]) }
    }

    /// The table behind `resume_point`, for the arms that are variants of the state.
    fn lines(&self, generics: &TokenStream, arms: impl Iterator<Item = usize>) -> TokenStream {
        let Machine { cut, vocabulary, .. } = self.machine;
        let (states, lines, state) =
            (self.cx.runtime("States"), self.cx.runtime("Lines"), &vocabulary.state_type);
        let function = self.signature.name.unraw().to_string();
        let rows = arms.map(|index| {
            let line = cut.arms[index]
                .point
                .kind
                .wait()
                .map_or(self.signature.source.line, |wait| wait.source.line);
            let (name, line) =
                (vocabulary.variants[index].to_string(), Literal::usize_unsuffixed(line));
            quote!((#name, #line))
        });
        quote! {
            unsafe impl #generics #states for #state #generics {
                const LINES: #lines = #lines(#function, ::core::file!(), &[#(#rows),*]);
            }
        }
    }

    fn polled_after_end(&self) -> TokenStream {
        let (function, name) =
            (self.cx.runtime("polled_after_end"), self.signature.name.unraw().to_string());
        quote!(#function(#name))
    }

    /// The step's return type, or else the `let` that gives it one.
    fn output(&self) -> (TokenStream, TokenStream) {
        let output = &self.signature.inferred_output;
        match &self.machine.vocabulary.wrapper {
            Some(Wrapper { local, function }) => {
                let function = crate::syntax::source::locate(
                    self.cx.runtime(function),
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

    /// `loop { dispatch }`. In a labelled block, a `break` or `continue` that a macro hides is an error.
    fn dispatch_loop(&mut self, before: TokenStream, dispatch: TokenStream) -> TokenStream {
        let has_loop = self
            .machine
            .cut
            .arms
            .iter()
            .any(|arm| matches!(arm.point.kind, PointKind::LoopHead(_)));
        let label = self.machine.vocabulary.resume.iter();
        if has_loop && self.cx.names.has_unknown_macro {
            let arm =
                syn::Lifetime::new(&format!("'{}", self.cx.names.fresh("arm")), Span::mixed_site());
            return quote!(#(#label:)* loop { #before #arm: { #dispatch } });
        }
        quote!(#(#label:)* loop { #before #dispatch })
    }
}
