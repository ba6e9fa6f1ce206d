//! Pass 9: writes the enum, and the `match` around the arms.

mod bounds;
mod by_value;
mod debug;
mod in_place;
mod inspect;
mod saved;
mod twins;

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Block, Ident};

use crate::ir::{Context, Origin};
use crate::p1_desugar::Desugared;
use crate::p2_resolve::Resolved;
use crate::p5_normalise::PointKind;
use crate::p7_storage::Form;
use crate::p8_respell::Machine;
use crate::protocol::protocol_type;
use crate::signature::Signature;

/// What `respell` made.
pub struct Respelled {
    pub arms: Vec<Block>,
    /// For a machine in place.
    pub twins: Option<Twins>,
}

/// The function as native async, twice. Neither runs.
pub struct Twins {
    /// As it was written, for rustc's errors and lints.
    pub source: Block,
    /// As the machine runs it, for memory safety.
    pub lowered: Block,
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
    let ours = match &desugared.proofs[..] {
        [] => TokenStream::new(),
        [only] => quote!(#only;),
        all => quote!(_ = (#(#all),*);),
    };
    let proofs = TokenStream::from_iter([
        ours,
        emitter.prove_names(resolved),
        emitter.prove_libraries(),
        emitter.prove_bindings(),
    ]);
    let rest = match (&machine.storage.form, respelled.twins) {
        (Form::InPlace { layout, slots, .. }, Some(twins)) => {
            emitter.in_place(&resolved.params, layout, slots.len(), respelled.arms, twins, proofs)
        }
        (form, _) => emitter.by_value(form, respelled.arms, proofs),
    };
    let (imports, items) = (cx.names.imports(), &desugared.items);
    quote!(#imports #(#items)* #rest)
}

impl Emitter<'_> {
    /// Imports that fail unless some names mean what they were taken for.
    fn prove_names(&self, resolved: &Resolved) -> TokenStream {
        let constants = resolved
            .constants
            .iter()
            .filter(|name| *name != "None")
            .map(|name| quote_spanned!(name.span()=> #name as _));
        let ident = |name: &String| self.cx.names.as_first_written(name);
        let meanings =
            Vec::from_iter(self.cx.standard_names.union(&self.cx.standard_calls).map(ident));
        let standard =
            (!meanings.is_empty()).then(|| self.cx.runtime("standard")).map(|standard| {
                match &meanings[..] {
                    [only] => quote!(#standard::#only::*),
                    _ => quote!(#standard::{#(#meanings::*),*}),
                }
            });
        // Beside the glob, a name does not count as a use of the user's own import.
        let is_by_value = matches!(self.machine.storage.form, Form::ByValue { .. });
        let needs_import = |name: &&Ident| match name.to_string().as_str() {
            "addr_of" | "addr_of_mut" | "offset_of" => true,
            "pin" | "vec" | "format" => is_by_value,
            _ => false,
        };
        let imported = Vec::from_iter(
            meanings
                .iter()
                .filter(needs_import)
                .map(|name| quote_spanned!(name.span()=> #name as _)),
        );
        let import = |trees: Vec<TokenStream>| {
            let is_unused = trees.iter().any(|tree| tree.to_string().ends_with("as _"));
            let allow = (is_by_value && is_unused).then(|| quote!(#[allow(unused_imports)]));
            TokenStream::from_iter(allow.into_iter().chain([import(trees)]))
        };
        if imported.is_empty() {
            let named = self
                .cx
                .standard_names
                .iter()
                .map(ident)
                .map(|name| quote_spanned!(name.span()=> #name as _));
            return import(constants.chain(standard).chain(named).collect());
        }
        let named = meanings.iter().map(|name| quote_spanned!(name.span()=> #name as _));
        let proof = import(standard.into_iter().chain(named).collect());
        let uses = import(constants.chain(imported).collect());
        quote!(#uses { #proof })
    }

    /// Beside a glob import of its crate, the name of a macro is ambiguous if it means another.
    fn prove_libraries(&self) -> TokenStream {
        let mut seen = BTreeSet::new();
        let proofs = self.cx.library_macros.iter().filter_map(|(path, library)| {
            let mut module = path.clone();
            let name = module.segments.pop()?;
            let module = (!module.segments.is_empty()).then(|| quote!(use #module *;));
            Some(quote!({ use ::#library::*; #module use #name as _; }))
        });
        proofs.filter(|proof| seen.insert(proof.to_string())).collect()
    }

    /// A constant of such a name would not fit as the parameter of a closure.
    fn prove_bindings(&self) -> TokenStream {
        let names = &self.machine.storage.names;
        let renamed = names
            .keys()
            .filter(|local| self.cx[**local].origin == Origin::Binding)
            .map(|local| self.cx[*local].name.to_string());
        let mut unproved =
            BTreeSet::from_iter(renamed.chain(self.cx.omitted_bindings.iter().cloned()));
        // A slot is bound by a pattern too.
        names.values().for_each(|name| _ = unproved.remove(&name.to_string()));
        let names =
            Vec::from_iter(unproved.iter().filter_map(|name| syn::parse_str::<Ident>(name).ok()));
        if names.is_empty() { TokenStream::new() } else { quote!(_ = |#(#names: ()),*| ();) }
    }

    /// What a resume brings has to be taken, and dropped if it is not wanted.
    fn take_input(&self, index: usize) -> Option<TokenStream> {
        let Machine { cut, storage, vocabulary, .. } = self.machine;
        let PointKind::Yield { output, .. } = &cut.arms[index].kind else { return None };
        let cx = self.cx.options.resumes.as_ref().map(|_| &vocabulary.cx)?;
        let output = output.map(|output| storage.name(output, self.cx));
        Some(
            output.map_or(quote!(_ = #cx.input();), |output| quote!(let #output = (#cx.input(),);)),
        )
    }

    /// `Machine::<T, P>`.
    fn builder(&self) -> TokenStream {
        let (builder, output) = (self.cx.runtime("Machine"), &self.signature.inferred_output);
        let protocol = protocol_type(&self.cx.options, |item| self.cx.runtime(item)).into_iter();
        quote!(#builder::<#output #(, #protocol)*>)
    }

    /// The function's result.
    fn returned(&self, machine: TokenStream) -> TokenStream {
        let generator = self.cx.options.yields.as_ref().map(|_| self.cx.runtime("Generator"));
        generator.map_or(machine.clone(), |generator| quote!(#generator::new(#machine)))
    }

    fn describe(&self, index: usize) -> Option<String> {
        match &self.machine.cut.arms[index].kind {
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
        let is_used =
            self.machine.cut.kept.iter().any(|local| has_underscore(&self.cx[*local].name))
                || self.signature.params.iter().any(|param| has_underscore(&param.name));
        // Such a body is a block inside the step.
        let Signature { params, inputs, .. } = self.signature;
        let is_nested = !inputs.is_empty() || params.iter().any(|param| param.pattern.is_some());
        let is_by_value = matches!(self.machine.storage.form, Form::ByValue { .. });
        let braces = (is_nested && is_by_value).then(|| quote!(unused_braces));
        let lints = self.cx.allowed_lints.iter().map(|lint| quote!(#lint)).chain(braces);
        let lints =
            Vec::from_iter(lints.chain(is_used.then(|| quote!(clippy::used_underscore_binding))));
        (!lints.is_empty()).then(|| quote!(#[allow(#(#lints),*)]))
    }

    /// `variants` counts all but `Finished` and `Panicked`.
    fn repr(variants: usize) -> TokenStream {
        if variants + 2 > 1 << u8::BITS { quote!(#[repr(u16)]) } else { quote!(#[repr(u8)]) }
    }

    /// The table behind `resume_point`, for the arms that are variants of the state.
    fn lines(&self, generics: &TokenStream, arms: impl Iterator<Item = usize>) -> TokenStream {
        let Machine { cut, vocabulary, .. } = self.machine;
        let (states, state) = (self.cx.runtime("States"), &vocabulary.state_type);
        let function = self.signature.name.unraw().to_string();
        let rows = arms.map(|index| {
            let line = match &cut.arms[index].kind {
                PointKind::Yield { wait, .. } | PointKind::Await { wait, .. } => wait.source.line,
                PointKind::LoopHead(source) | PointKind::AfterLoop(source) => source.line,
                PointKind::Start | PointKind::Join => self.signature.source.line,
            };
            format!("{} {line}", vocabulary.variants[index])
        });
        let lines = Vec::from_iter(rows).join(", ");
        quote! {
            unsafe impl #generics #states for #state #generics {
                const FUNCTION: (&str, &str) = (#function, ::core::file!());
                const LINES: &str = #lines;
            }
        }
    }

    /// `loop { dispatch }`
    fn dispatch_loop(&mut self, before: TokenStream, dispatch: TokenStream) -> TokenStream {
        let label = self.machine.vocabulary.resume.iter();
        if self.machine.vocabulary.stops_hidden_jumps {
            let arm =
                syn::Lifetime::new(&format!("'{}", self.cx.names.fresh("arm")), Span::mixed_site());
            return quote!(#(#label:)* loop { #before #arm: { #dispatch } });
        }
        quote!(#(#label:)* loop { #before #dispatch })
    }
}

fn import(mut trees: Vec<TokenStream>) -> TokenStream {
    trees.sort_by_cached_key(ToString::to_string);
    trees.dedup_by_key(|tree| tree.to_string());
    match &trees[..] {
        [] => TokenStream::new(),
        [only] => quote!(use #only;),
        _ => quote!(use {#(#trees),*};),
    }
}
