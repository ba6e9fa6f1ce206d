//! The function's signature: what the passes need to know of it, and what it becomes.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, Ident, Pat, ReceiverKind, ReturnType, Type, parse_quote};

use crate::contexts::Contexts;
use crate::fingerprint::fingerprint;
use crate::guesses;
use crate::options::Options;
use crate::prepare::Function;
use crate::protocol::{inferred, returned_type};
use crate::syntax::fragments::KeepPrecedence;
use crate::syntax::names::{Names, respanned};
use crate::syntax::source::{Source, text_of};
use crate::syntax::tokens::{count_word, first_span, is_punct};

pub struct Signature {
    pub name: Ident,
    pub params: Vec<Param>,
    /// Those marked `#[resume]`, which the caller does not pass. Only one is allowed.
    pub inputs: Vec<Param>,
    /// Those marked `#[context]`, which the caller does not pass either.
    pub contexts: Option<Contexts>,
    pub output: Type,
    /// The output, with `_` for each `impl Trait`, which a closure may not write.
    pub inferred_output: Type,
    pub returns_unit: bool,
    pub returns_never: bool,
    pub returns_result: bool,
    pub returns_impl_trait: bool,
    pub yields_impl_trait: bool,
    /// How many different lifetimes the parameters show.
    pub lifetimes: usize,
    /// It is in no `impl` or trait, as is shown if its head starts a line.
    pub is_free: bool,
    pub has_visibility: bool,
    /// It is written as an `async fn`.
    pub is_async: bool,
    /// The line and text of its head.
    pub source: Source,
    /// Under `serde`. An error says why the function cannot be saved.
    pub fingerprint: Option<syn::Result<u64>>,
    /// What the function needs besides its own attributes, once it has been compiled.
    pub attributes: TokenStream,
    syntax: syn::Signature,
    /// What the caller gets.
    pub returned: TokenStream,
}

#[derive(Clone)]
pub struct Param {
    pub name: Ident,
    pub ty: Type,
    pub is_mutable: bool,
    /// It is `&self`.
    pub is_shared_self: bool,
    /// Set if the parameter is more than a name.
    pub pattern: Option<Pat>,
    /// Its `#[allow]` attributes.
    pub allowed: Vec<syn::Attribute>,
}

impl Signature {
    pub fn new(function: &Function, options: &Options, names: &mut Names) -> Self {
        let mut syntax = function.signature.clone();
        let source = Source::new(syntax.ident.span(), syntax.to_token_stream());
        let (visibility, is_async) = (&function.visibility, syntax.asyncness.is_some());
        let is_unindented = first_span(&quote!(#visibility #syntax)).start().column == 0;
        syntax.asyncness = None;
        KeepPrecedence.visit_signature_mut(&mut syntax);
        let is_open = options.future || (function.may_be_overridden() && !options.is_generator);
        let has_context = syntax.inputs.iter().any(|param| is_marked(param, "context"));
        let bounds = [
            (!is_open || has_context).then(|| quote!(+ ::coro_core::Resumable)),
            options.clone.then(|| quote!(+ ::core::clone::Clone)),
            (options.debug || options.is_generator).then(|| quote!(+ ::core::fmt::Debug)),
            options.unpin.then(|| quote!(+ ::core::marker::Unpin)),
            options.serde.then(|| quote!(+ ::coro_core::snapshot::Snapshot)),
        ];
        let (mut left_out, passed): (Vec<_>, Vec<_>) =
            syntax.inputs.iter().cloned().partition(is_left_out);
        if !left_out.is_empty() {
            syntax.inputs = passed.into_iter().collect();
        }
        let [inputs, contexts] = ["resume", "context"].map(|word| {
            let marked = left_out.extract_if(.., |param| is_marked(param, word));
            Vec::from_iter(marked.map(|mut param| Param::take(&mut param, names)))
        });
        let contexts = Contexts::new(contexts);
        name_lifetimes_in_bounds(&mut syntax, names);
        let params: Vec<_> =
            syntax.inputs.iter_mut().map(|input| Param::take(input, names)).collect();
        let returns_never =
            matches!(&syntax.output, ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_)));
        let output = match &syntax.output {
            _ if returns_never => parse_quote!(::coro_core::machine::Never),
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) => (**ty).clone(),
        };

        let mut lifetimes = Lifetimes::default();
        params.iter().for_each(|param| lifetimes.visit_type(&param.ty));
        let bounds = bounds.into_iter().flatten().collect();
        Self {
            name: syntax.ident.clone(),
            params,
            inputs,
            returned: returned_type(options, contexts.as_ref(), &output, &bounds),
            contexts,
            output: output.clone(),
            inferred_output: inferred(output.clone()),
            returns_unit: matches!(&output, Type::Tuple(tuple) if tuple.elems.is_empty()),
            returns_never,
            returns_result: guesses::is_result(&output),
            returns_impl_trait: count_word(output.to_token_stream(), "impl") > 0,
            yields_impl_trait: count_word(options.yields.to_token_stream(), "impl") > 0,
            lifetimes: lifetimes.named.len() + lifetimes.elided,
            is_free: is_unindented || options.is_free,
            is_async,
            has_visibility: !matches!(visibility, syn::Visibility::Inherited),
            source,
            fingerprint: options.serde.then(|| fingerprint(function, options)),
            attributes: TokenStream::new(),
            syntax,
        }
    }

    /// Where it does not fit the attribute's arguments.
    pub fn mistake(&self, options: &Options) -> Option<syn::Error> {
        let (span, message) = match (&self.inputs[..], &options.resumes) {
            ([], Some(ty)) => (
                first_span(ty),
                format!(
                    "the first resume's input needs a name; add a parameter such as `#[resume] input: {}`",
                    text_of(ty.to_token_stream())
                ),
            ),
            ([input, ..], None) => {
                (input.name.span(), "`#[resume]` needs `#[generator(resumes = R)]`".to_owned())
            }
            ([_, second, ..], _) => {
                (second.name.span(), "a resume brings one value; for more, use a tuple".to_owned())
            }
            _ if options.is_generator && options.resumes.is_none() && self.returns_impl_trait && count_word(self.syntax.output.to_token_stream(), "Iterator") > 0 => (
                first_span(&self.syntax.output),
                "leave this out: the attribute makes the function an iterator, and this type would be its last result".to_owned(),
            ),
            _ if options.is_stream() && !self.returns_unit => (
                first_span(&self.syntax.output),
                "a stream has no result; yield its last value, or its error, and then return"
                    .to_owned(),
            ),
            _ => {
                let others = Vec::from_iter(self.params.iter().chain(&self.inputs));
                let of_contexts = self.contexts.as_ref().and_then(|it| it.mistake(&others, options));
                return of_contexts.or_else(|| self.fingerprint.clone()?.err());
            }
        };
        Some(syn::Error::new(span, message))
    }

    pub fn context_params(&self) -> &[Param] {
        self.contexts.as_ref().map_or(&[], Contexts::params)
    }

    /// Those of its type and const parameters.
    pub fn generic_names(&self) -> Vec<Ident> {
        let generics = &self.syntax.generics;
        let types = generics.type_params().map(|param| param.ident.clone());
        types.chain(generics.const_params().map(|param| param.ident.clone())).collect()
    }

    /// The const parameter that a generic argument names. syn cannot tell that from a type.
    pub fn const_parameter(&self, argument: &Type) -> Option<&syn::ConstParam> {
        let Type::Path(named) = argument else { return None };
        self.syntax.generics.const_params().find(|param| named.path.is_ident(&param.ident))
    }

    /// Whether `ty` is one of its type parameters, and is declared as `?Sized`.
    pub fn is_unsized(&self, ty: &Type) -> bool {
        let Type::Path(named) = ty else { return false };
        let mut params = self.syntax.generics.type_params();
        params.any(|param| {
            let bounds = param.bounds.to_token_stream();
            named.path.is_ident(&param.ident) && bounds.into_iter().any(|it| is_punct(&it, '?'))
        })
    }

    /// With its own return type, and a plain name for each parameter.
    pub fn as_plain_function(&self) -> TokenStream {
        self.syntax.to_token_stream()
    }

    /// Only a stub changes its own `self`.
    pub fn returning_machine(&self, keeps_mut_self: bool) -> TokenStream {
        let mut syntax = self.syntax.clone();
        if let Some(FnArg::Receiver(receiver)) = syntax.inputs.first_mut() {
            receiver.mutability.take_if(|_| !keeps_mut_self);
        }
        syntax.output =
            ReturnType::Type(Default::default(), Box::new(Type::Verbatim(self.returned.clone())));
        syntax.into_token_stream()
    }
}

impl Param {
    /// Leaves a plain name in the signature.
    fn take(input: &mut FnArg, names: &mut Names) -> Self {
        let typed = match input {
            FnArg::Typed(typed) => typed,
            FnArg::Receiver(receiver) => {
                let ty = match &receiver.kind {
                    ReceiverKind::Reference(_, lifetime, mutability) => {
                        parse_quote!(&#lifetime #mutability Self)
                    }
                    ReceiverKind::Typed(_, ty) => (**ty).clone(),
                    _ => parse_quote!(Self),
                };
                let name = Ident::new("self", receiver.self_token.span);
                let is_mutable = receiver.mutability.is_some();
                let is_shared_self = matches!(receiver.kind, ReceiverKind::Reference(_, _, None));
                return Self {
                    name,
                    ty,
                    is_mutable,
                    is_shared_self,
                    pattern: None,
                    allowed: Vec::new(),
                };
            }
        };
        let (ty, mut allowed) = ((*typed.ty).clone(), typed.attrs.clone());
        allowed.retain(|attr| attr.path().is_ident("allow"));
        if let Pat::Ident(plain) = &mut *typed.pat
            && plain.by_ref.is_none()
            && plain.subpat.is_none()
        {
            return Self {
                name: plain.ident.clone(),
                ty,
                is_mutable: plain.mutability.take().is_some(),
                is_shared_self: false,
                pattern: None,
                allowed,
            };
        }
        // With the user's hygiene, it is the same name when the body is compiled again for its edition.
        let name = respanned(&names.fresh("argument"), first_span(&typed.pat));
        let pattern = std::mem::replace(&mut *typed.pat, parse_quote!(#name));
        let is_mutable = crate::ir::pattern::has_ref(&pattern)
            && count_word(pattern.to_token_stream(), "mut") > 0;
        Self { name, ty, is_mutable, is_shared_self: false, pattern: Some(pattern), allowed }
    }
}

/// Only an `async fn` may elide a lifetime inside an `impl Trait` parameter.
fn name_lifetimes_in_bounds(syntax: &mut syn::Signature, names: &mut Names) {
    struct Namer<'a> {
        names: &'a mut Names,
        generics: &'a mut syn::Generics,
        is_in_bound: bool,
    }

    impl VisitMut for Namer<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            let outer = self.is_in_bound;
            self.is_in_bound |= matches!(ty, Type::ImplTrait(_));
            if let (Type::Reference(reference), true) = (&mut *ty, outer) {
                reference.lifetime.get_or_insert_with(|| parse_quote!('_));
            }
            if !matches!(ty, Type::FnPtr(_)) {
                visit_mut::visit_type_mut(self, ty);
            }
            self.is_in_bound = outer;
        }

        fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
            if self.is_in_bound && lifetime.ident == "_" {
                lifetime.ident = self.names.fresh("elided");
                self.generics.params.insert(0, parse_quote!(#lifetime));
            }
        }

        /// In `Fn(&str)` it means any lifetime.
        fn visit_parenthesized_generic_arguments_mut(
            &mut self,
            _: &mut syn::ParenthesizedGenericArguments,
        ) {
        }
    }

    let mut namer = Namer { names, generics: &mut syntax.generics, is_in_bound: false };
    syntax.inputs.iter_mut().for_each(|input| namer.visit_fn_arg_mut(input));
}

/// Whether the parameter gets its value from a step, and not from the call.
pub fn is_left_out(param: &FnArg) -> bool {
    is_marked(param, "resume") || is_marked(param, "context")
}

fn is_marked(param: &FnArg, word: &str) -> bool {
    matches!(param, FnArg::Typed(typed) if typed.attrs.iter().any(|attr| attr.path().is_ident(word)))
}

#[derive(Default)]
struct Lifetimes {
    named: BTreeSet<String>,
    elided: usize,
}

impl Visit<'_> for Lifetimes {
    fn visit_lifetime(&mut self, lifetime: &syn::Lifetime) {
        match lifetime.ident.to_string().as_str() {
            "static" => {}
            "_" => self.elided += 1,
            name => drop(self.named.insert(name.to_owned())),
        }
    }

    fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
        self.elided += usize::from(reference.lifetime.is_none());
        visit::visit_type_reference(self, reference);
    }
}
