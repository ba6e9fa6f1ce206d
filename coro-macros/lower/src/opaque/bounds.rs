//! Repeats the bounds of an `impl Trait` on a function inside the body.
//!
//! An inner item cannot name the generics around it. So types that may be those become its parameters:
//!
//! ```text
//! impl Iterator<Item = T>  →  fn opaque<T0>(value: *mut impl Iterator<Item = T0>) -> *mut impl Iterator<Item = T0>
//!                             opaque::<T>
//! ```

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Type, TypeImplTrait, TypeParamBound, parse_quote};

use crate::signature::Signature;
use crate::syntax::names::Names;
use crate::syntax::tokens::{count_word, for_each_token, last_name};

/// A function that the expansion declares.
pub struct InnerFunction {
    pub item: syn::Item,
    /// With its generic arguments.
    pub path: TokenStream,
}

/// A function that returns its argument as a new opaque type, with the bounds of `opaque`.
pub fn identity(name: &Ident, opaque: TypeImplTrait, signature: &Signature) -> InnerFunction {
    let (mut ty, mut abstracter) = (Type::ImplTrait(opaque), Abstracter::new(signature));
    abstracter.visit_type_mut(&mut ty);
    let Abstracter { lifetimes, parameters, arguments, .. } = abstracter;
    let (lifetimes, value) = (lifetimes.iter(), Ident::new("__value", Span::mixed_site()));
    InnerFunction {
        item: parse_quote!(fn #name<#(#lifetimes,)* #(#parameters),*>(#value: *mut #ty) -> *mut #ty { #value }),
        path: quote!(#name::<#(#arguments),*>),
    }
}

/// For the result `impl Fn(&str)`, a function that gives a closure those parameters.
pub fn closure_bound(signature: &Signature, names: &mut Names) -> Option<InnerFunction> {
    let Type::ImplTrait(output) = &signature.output else { return None };
    let mut bound = output.bounds.iter().find_map(|bound| match bound {
        TypeParamBound::Trait(it) if ["Fn", "FnMut", "FnOnce"].contains(&&*last_name(&it.path)) => {
            Some(it.clone())
        }
        _ => None,
    })?;
    (count_word(bound.to_token_stream(), "impl") == 0).then_some(())?;
    let mut abstracter = Abstracter::new(signature);
    abstracter.visit_trait_bound_mut(&mut bound);
    let Abstracter { lifetimes, parameters, arguments, .. } = abstracter;
    let (lifetimes, name) = (lifetimes.iter(), names.fresh("returned_closure"));
    Some(InnerFunction {
        item: parse_quote!(fn #name<#(#lifetimes,)* #(#parameters,)* __F: #bound>(closure: __F) -> __F { closure }),
        path: quote!(#name::<#(#arguments,)* _>),
    })
}

/// A short name is taken for a parameter of the `impl`. Check: an inner item cannot name one.
pub fn may_be_generic(ty: &Type, signature: &Signature) -> bool {
    let (generics, mut is_found) = (signature.generic_names(), false);
    for_each_token(ty.to_token_stream(), &mut |token| {
        let TokenTree::Ident(name) = token else { return };
        let text = name.to_string();
        let is_short = text.len() <= 2 && text.starts_with(char::is_uppercase);
        is_found |= (is_short && !signature.is_free) || text == "Self" || generics.contains(name);
    });
    is_found
}

struct Abstracter<'a> {
    signature: &'a Signature,
    /// The lifetimes that a `for<..>` has declared.
    bound: Vec<Ident>,
    /// The other lifetimes, which the inner function declares again.
    lifetimes: BTreeSet<Lifetime>,
    parameters: Vec<TokenStream>,
    /// The type that each of the parameters stands for.
    arguments: Vec<Type>,
    /// No trait requires anything of the type in this position, so any parameter can stand there.
    is_unconstrained: bool,
    is_unsized: bool,
    is_in_fn: bool,
}

impl<'a> Abstracter<'a> {
    fn new(signature: &'a Signature) -> Self {
        Self {
            signature,
            bound: Vec::new(),
            lifetimes: BTreeSet::new(),
            parameters: Vec::new(),
            arguments: Vec::new(),
            is_unconstrained: false,
            is_unsized: false,
            is_in_fn: false,
        }
    }

    /// Whether a parameter stands for all of `ty`.
    fn is_replaced(&self, ty: &Type) -> bool {
        // In `Fn(&T)` or under `for<'a>`, a lifetime belongs to the bound and has to stay there.
        let tokens = ty.to_token_stream();
        let text = tokens.to_string().replace(' ', "");
        let has_elided = text.replace("&'", "").contains('&') || text.contains("'_");
        let has_own_lifetime = (self.is_in_fn && has_elided)
            || self.bound.iter().any(|name| count_word(tokens.clone(), &name.to_string()) > 0);
        // A path may hide such a lifetime too, so in `Fn(..)` it goes only if it could be a parameter of the `impl`.
        let may_be_parameter = !self.signature.is_free
            && matches!(ty, Type::Path(named) if named.path.get_ident().is_some_and(|name| name.to_string().starts_with(char::is_uppercase)));
        let is_free_to_go = self.is_unconstrained && (!self.is_in_fn || may_be_parameter);
        // A parameter for a slice or a `dyn` would have to be unsized, which not every trait allows.
        let must_go = may_be_generic(ty, self.signature)
            && !matches!(ty, Type::Reference(_) | Type::Slice(_) | Type::TraitObject(_));
        !has_own_lifetime && count_word(tokens, "impl") == 0 && (is_free_to_go || must_go)
    }

    /// The parameter for `ty`, which is the same for each use of that.
    fn parameter(&mut self, ty: Type) -> Ident {
        let text = ty.to_token_stream().to_string();
        let known = self.arguments.iter().position(|it| it.to_token_stream().to_string() == text);
        let index = known.unwrap_or(self.arguments.len());
        let name = format_ident!("__T{index}");
        let declaration = match self.signature.const_parameter(&ty) {
            Some(syn::ConstParam { ty, .. }) => quote!(const #name: #ty),
            None if self.is_unsized || self.signature.is_unsized(&ty) => quote!(#name: ?Sized),
            None => quote!(#name),
        };
        match known {
            None => {
                self.parameters.push(declaration);
                self.arguments.push(ty);
            }
            // If one use needs a size, the type has one.
            Some(_) if !self.is_unsized => self.parameters[index] = declaration,
            Some(_) => {}
        }
        name
    }

    fn within(&mut self, is_unconstrained: bool, is_unsized: bool, walk: impl FnOnce(&mut Self)) {
        let outer = (self.is_unconstrained, self.is_unsized);
        (self.is_unconstrained, self.is_unsized) = (is_unconstrained, is_unsized);
        walk(self);
        (self.is_unconstrained, self.is_unsized) = outer;
    }
}

impl VisitMut for Abstracter<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::ImplTrait(opaque) = ty {
            self.visit_type_impl_trait_mut(opaque);
            // The edition of the user's span decides which lifetimes the type captures.
            let (keyword, bounds) = (opaque.impl_token, opaque.bounds.iter());
            let advice = quote_spanned!(keyword.span=> ::coro_core::machine::NameThisTypeIfItsFunctionCallsItself);
            return *ty = parse_quote!((#keyword #(#bounds +)* #advice));
        }
        if !self.is_replaced(ty) {
            if let Type::Reference(reference) = ty {
                reference.lifetime.get_or_insert_with(|| parse_quote!('_));
            }
            let is_unsized = matches!(ty, Type::Reference(_));
            let is_unconstrained = self.is_unconstrained && !matches!(ty, Type::Path(_));
            return self
                .within(is_unconstrained, is_unsized, |this| visit_mut::visit_type_mut(this, ty));
        }
        let name = self.parameter(ty.clone());
        *ty = parse_quote!(#name);
    }

    fn visit_assoc_type_mut(&mut self, binding: &mut syn::AssocType) {
        self.within(true, true, |this| this.visit_type_mut(&mut binding.ty));
    }

    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        arguments: &mut syn::ParenthesizedGenericArguments,
    ) {
        let outer = std::mem::replace(&mut self.is_in_fn, true);
        self.within(true, false, |this| {
            visit_mut::visit_parenthesized_generic_arguments_mut(this, arguments)
        });
        self.is_in_fn = outer;
    }

    fn visit_type_impl_trait_mut(&mut self, ty: &mut TypeImplTrait) {
        let bounds = std::mem::take(&mut ty.bounds).into_iter();
        ty.bounds =
            bounds.filter(|bound| !matches!(bound, TypeParamBound::PreciseCapture(_))).collect();
        self.within(false, false, |this| visit_mut::visit_type_impl_trait_mut(this, ty));
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" && !self.is_in_fn {
            *lifetime = parse_quote!('__elided);
        }
        if lifetime.ident != "_"
            && lifetime.ident != "static"
            && !self.bound.contains(&lifetime.ident)
        {
            self.lifetimes.insert(lifetime.clone());
        }
    }

    /// In `fn(&str)`, as in `Fn(&str)`, an elided lifetime is any lifetime.
    fn visit_type_fn_ptr_mut(&mut self, pointer: &mut syn::TypeFnPtr) {
        let outer = std::mem::replace(&mut self.is_in_fn, true);
        visit_mut::visit_type_fn_ptr_mut(self, pointer);
        self.is_in_fn = outer;
    }

    fn visit_lifetime_param_mut(&mut self, bound: &mut syn::LifetimeParam) {
        self.bound.push(bound.lifetime.ident.clone());
    }
}
