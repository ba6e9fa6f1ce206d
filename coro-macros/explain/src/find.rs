//! Finds a file's functions, wherever they are nested, and picks them by name.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, Signature};

/// A free function or a method, with a body.
pub struct Function {
    pub name: String,
    pub name_span: Span,
    /// What it is nested in, outermost first.
    owners: Vec<Owner>,
    /// `None` unless it is `async` or has `#[async_fn]`.
    pub tokens: Option<TokenStream>,
}

/// A module, a type, a trait or another function.
#[derive(Clone)]
struct Owner {
    name: String,
    /// A method of `impl Trait for Type` answers to both names.
    implements: Option<String>,
}

impl Function {
    pub fn all_in(file: &syn::File) -> Vec<Self> {
        let mut finder = Finder::default();
        finder.visit_file(file);
        finder.found
    }

    /// Such as `module::Type::name`.
    pub fn path(&self) -> String {
        let owners = self.owners.iter().map(|owner| owner.name.as_str());
        Vec::from_iter(owners.chain([self.name.as_str()])).join("::")
    }

    /// `wanted` is the end of its path, or after `crate::` the whole of it.
    pub fn answers_to(&self, wanted: &str) -> bool {
        let whole = wanted.strip_prefix("crate::");
        let mut parts = whole.unwrap_or(wanted).rsplit("::").map(|p| p.trim_start_matches("r#"));
        let mut owners = self.owners.iter().rev();
        parts.next() == Some(&self.name)
            && parts.all(|part| owners.next().is_some_and(|owner| owner.answers_to(part)))
            && (whole.is_none() || owners.next().is_none())
    }
}

impl Owner {
    fn named(name: &Ident) -> Self {
        Self { name: name.unraw().to_string(), implements: None }
    }

    fn answers_to(&self, wanted: &str) -> bool {
        self.name == wanted || self.implements.as_deref() == Some(wanted)
    }
}

#[derive(Default)]
struct Finder {
    owners: Vec<Owner>,
    found: Vec<Function>,
}

impl Finder {
    fn add(&mut self, attributes: &[Attribute], signature: &Signature, item: &dyn ToTokens) {
        let is_async =
            signature.asyncness.is_some() || attributes.iter().any(coro_lower::is_async_fn);
        self.found.push(Function {
            name: signature.ident.unraw().to_string(),
            name_span: signature.ident.span(),
            owners: self.owners.clone(),
            tokens: is_async.then(|| item.to_token_stream()),
        });
    }

    fn inside(&mut self, owner: Owner, visit: impl FnOnce(&mut Self)) {
        self.owners.push(owner);
        visit(self);
        self.owners.pop();
    }
}

impl Visit<'_> for Finder {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.inside(Owner::named(&item.ident), |this| visit::visit_item_mod(this, item));
    }

    fn visit_item_trait(&mut self, item: &syn::ItemTrait) {
        self.inside(Owner::named(&item.ident), |this| visit::visit_item_trait(this, item));
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let implements = item.trait_.as_ref().map(|(path, _)| last_name(path));
        let owner = Owner { name: type_name(&item.self_ty), implements };
        self.inside(owner, |this| visit::visit_item_impl(this, item));
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.add(&item.attrs, &item.sig, item);
        self.inside(Owner::named(&item.sig.ident), |this| visit::visit_item_fn(this, item));
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.add(&item.attrs, &item.sig, item);
        self.inside(Owner::named(&item.sig.ident), |this| visit::visit_impl_item_fn(this, item));
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        if item.default.is_some() {
            self.add(&item.attrs, &item.sig, item);
        }
        self.inside(Owner::named(&item.sig.ident), |this| visit::visit_trait_item_fn(this, item));
    }
}

fn type_name(ty: &syn::Type) -> String {
    match ty {
        syn::Type::Path(ty) => last_name(&ty.path),
        syn::Type::Reference(reference) => type_name(&reference.elem),
        other => other.to_token_stream().to_string(),
    }
}

fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.unraw().to_string()).unwrap_or_default()
}
