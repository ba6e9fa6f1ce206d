//! Repeats an `impl Trait` of the signature inside the body. `machine/in_place/opaque.rs` in `coro-core` says why.
//!
//! Only a type alias can have one unknown type in two places. It needs no bounds, so all else in the type becomes a
//! parameter too, which rustc infers:
//!
//! ```text
//! -> Result<impl Read, Error>  →  type Shape<H, O, T> = Opaque<Result<H, T>, Result<O, T>, (fn(*mut H) -> *mut O,)>;
//! ```

mod bounds;

pub use bounds::{InnerFunction, closure_bound};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Item, Lifetime, Type, TypeImplTrait, parse_quote};

use crate::ir;
use crate::signature::Signature;
use crate::syntax::names::Names;
use crate::syntax::tokens::count_word;

/// An `Opaque` of `coro_core::machine`.
pub struct Opaque {
    pub items: Vec<Item>,
    /// Each copy of this expression has types of its own.
    pub value: TokenStream,
}

pub fn opaque(ty: &Type, signature: &Signature, names: &mut Names) -> Opaque {
    let [(hidden, _), (shown, shape)] = ["__Hidden", "__Shown"].map(|prefix| {
        let (mut ty, (lifetimes, others, opaques)) = (ty.clone(), Default::default());
        let mut shape = Shape { prefix, signature, lifetimes, others, opaques };
        shape.visit_type_mut(&mut ty);
        (ty, shape)
    });
    let Shape { lifetimes, others, opaques, .. } = shape;
    let [parameters, results] = ["__Hidden", "__Shown"].map(|prefix| {
        Vec::from_iter((0..opaques.len()).map(|index| format_ident!("{prefix}{index}")))
    });
    let (mut items, paths): (Vec<_>, Vec<_>) = opaques
        .into_iter()
        .map(|opaque| bounds::identity(&names.fresh_item("opaque"), opaque, signature))
        .map(|InnerFunction { item, path }| (item, path))
        .unzip();
    let alias = names.fresh_item("Shape");
    items.push(parse_quote! {
        type #alias<#(#lifetimes,)* #(#parameters, #results,)* #(#others),*> =
            ::coro_core::machine::Opaque<#hidden, #shown, (#(fn(*mut #parameters) -> *mut #results,)*)>;
    });
    Opaque { items, value: quote!(#alias::new((#(#paths,)*))) }
}

/// Keeps the way to each `impl Trait` in a type, and puts parameters in the place of those and of all else.
struct Shape<'a> {
    /// That of the parameters for the `impl Trait`s.
    prefix: &'static str,
    signature: &'a Signature,
    lifetimes: Vec<Lifetime>,
    /// The declarations of the other parameters.
    others: Vec<TokenStream>,
    opaques: Vec<TypeImplTrait>,
}

impl Shape<'_> {
    /// With a type, the parameter is a constant.
    fn parameter(&mut self, constant: Option<&Type>) -> Ident {
        let name = format_ident!("__T{}", self.others.len());
        self.others.push(constant.map_or(quote!(#name), |ty| quote!(const #name: #ty)));
        name
    }
}

impl VisitMut for Shape<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let name = match ty {
            Type::ImplTrait(opaque) => {
                self.opaques.push(opaque.clone());
                format_ident!("{}{}", self.prefix, self.opaques.len() - 1)
            }
            _ if count_word(ty.to_token_stream(), "impl") == 0 => {
                self.parameter(self.signature.const_parameter(ty).map(|it| &it.ty))
            }
            Type::Array(array) => {
                let length = self.parameter(Some(&parse_quote!(::core::primitive::usize)));
                array.len = parse_quote!(#length);
                return self.visit_type_mut(&mut array.elem);
            }
            Type::Reference(reference) => {
                reference.lifetime.get_or_insert_with(|| parse_quote!('_));
                return visit_mut::visit_type_mut(self, ty);
            }
            _ => return visit_mut::visit_type_mut(self, ty),
        };
        *ty = parse_quote!(#name);
    }

    /// A constant in braces stays, unless it is a parameter. That of an `impl` is taken for a `usize`.
    fn visit_expr_mut(&mut self, constant: &mut Expr) {
        let Expr::Block(braced) = constant else { return };
        let stmts = &braced.block.stmts;
        let Ok(name) = syn::parse2::<Type>(quote!(#(#stmts)*)) else { return };
        let ty = match self.signature.const_parameter(&name) {
            Some(param) => param.ty.clone(),
            None if bounds::may_be_generic(&name, self.signature) => {
                parse_quote!(::core::primitive::usize)
            }
            None => return,
        };
        *constant = ir::path(self.parameter(Some(&ty)));
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = Lifetime::new(&format!("'__l{}", self.lifetimes.len()), Span::call_site());
        self.lifetimes.push(lifetime.clone());
    }
}
