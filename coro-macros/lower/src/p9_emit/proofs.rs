//! Code that fails to compile unless a name means what the compiler took it for.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;

use super::Emitter;
use super::same_rule::prove_same_rules;
use crate::contexts::Contexts;
use crate::ir::Origin;
use crate::p1_desugar::{Desugared, ItemBlock};
use crate::p2_resolve::Resolved;
use crate::p7_storage::Form;
use crate::syntax::tokens::{count_word, replace_words};

impl Emitter<'_> {
    /// Those that hold for the whole function.
    pub(super) fn proofs(&self, desugared: &Desugared, resolved: &Resolved) -> TokenStream {
        let ours = match &desugared.proofs[..] {
            [] => TokenStream::new(),
            [only] => quote!(#only;),
            all => quote!(_ = (#(#all),*);),
        };
        let (names, libraries) = (self.prove_names(resolved), self.prove_libraries(&|_| true));
        let (params, bindings, copied) =
            (&resolved.params_are_visible, self.prove_bindings(), self.prove_copied());
        let rules = prove_same_rules(self.plan.editions, self.cx);
        quote!(#ours #names #libraries #params #bindings #copied #rules)
    }

    /// A context that is not spelled as a reference was taken to be `Copy`.
    fn prove_copied(&self) -> TokenStream {
        let types = self.plan.contexts.into_iter().flat_map(Contexts::copied_types);
        let proofs = types.map(|ty| {
            let copied = self.cx.runtime("copied_context");
            quote!(#copied::<#ty>();)
        });
        proofs.collect()
    }

    /// Repeats the proofs of names in each of `blocks`, whose items the others cannot see.
    pub(super) fn prove_in_blocks(
        &self,
        machine: TokenStream,
        blocks: &[ItemBlock],
    ) -> TokenStream {
        if blocks.is_empty() {
            return machine;
        }
        replace_words(machine, &mut |word| {
            let block = blocks.iter().find(|block| block.placeholder == *word.ident)?;
            let is_named = |name: &str| count_word(block.tokens.clone(), name) > 0;
            let names = self.cx.standard_names.union(&self.cx.standard_calls);
            let names = names.filter(|name| is_named(name)).map(|name| {
                let name = self.cx.names.as_first_written(name);
                let named = quote_spanned!(name.span()=> use #name as _;);
                quote!(#[allow(unused_imports)] use ::coro_core::machine::standard::#name::*; #[allow(unused_imports)] #named)
            });
            let libraries = self.prove_libraries(&is_named);
            Some(quote!(_ = { #(#names)* #libraries }))
        })
    }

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
        let is_by_value = matches!(self.plan.storage.form, Form::ByValue { .. });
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
        quote!(#uses { #proof };)
    }

    /// Beside a glob import of its crate, the name of a macro is ambiguous if it means another. Between
    /// two globs that would be a mere lint, so the user's path is imported by name, in an outer block.
    fn prove_libraries(&self, is_named: &dyn Fn(&str) -> bool) -> TokenStream {
        let mut seen = BTreeSet::new();
        let proofs = self.cx.library_macros.iter().filter_map(|(path, library)| {
            let name =
                &path.segments.last().filter(|last| is_named(&last.ident.to_string()))?.ident;
            // A `use` cannot tell the macro `warn!` from the attribute, and a call can.
            let named = if name == "warn" {
                quote!(if false { #name!(""); })
            } else {
                quote!(use #name as _;)
            };
            let proof = quote!({ use ::#library::*; #named });
            Some(if path.get_ident().is_some() {
                proof
            } else {
                quote!({ #[allow(unused_imports)] use #path; #proof })
            })
        });
        proofs.filter(|proof| seen.insert(proof.to_string())).map(|proof| quote!(#proof;)).collect()
    }

    /// A constant of such a name would not fit as the parameter of a closure.
    fn prove_bindings(&self) -> TokenStream {
        let names = &self.plan.storage.names;
        // A variant of a machine that has to be by value may hold a local of any type.
        let held = self.plan.cut.kept.iter().filter(|_| self.cx.options.is_by_value());
        let renamed = names
            .keys()
            .chain(held)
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
