//! Finds the bindings of a pattern.

use syn::visit::{self, Visit};

use super::Resolver;
use crate::names::{is_capitalised, is_same_name};
use crate::tree::*;

impl Resolver<'_> {
    /// Brings the pattern's bindings into scope.
    pub(super) fn pattern(&mut self, syntax: syn::Pat, refutable: bool) -> Pattern {
        let mut finder = Finder::default();
        match &syntax {
            // Nothing but a binding is irrefutable, short of a unit struct.
            syn::Pat::Ident(name) if !refutable && name.subpat.is_none() => {
                finder.found.push(name.clone());
            }
            _ => finder.visit_pat(&syntax),
        }
        // What a macro binds, we cannot see. It is safe to miss only where nothing suspends.
        self.cx.needs_copy |= finder.has_macro;
        let mut bindings = Vec::new();
        for name in finder.found {
            let mut local = Local::new(name.ident, Origin::User);
            local.by_ref = name.by_ref.is_some();
            match (local.by_ref, name.mutability.is_some()) {
                (true, true) => local.shape = Shape::MutRef,
                (true, false) => local.shape = Shape::SharedRef,
                (false, mutable) => local.mutable = mutable,
            }
            bindings.push(self.cx.locals.add(local));
        }
        self.scope.extend(&bindings);
        Pattern { constants: finder.constants, ..Pattern::new(syntax, bindings, self.cx.site()) }
    }
}

/// Whether a name in a pattern is a new local, and not a constant or a variant.
pub fn is_binding(name: &syn::PatIdent) -> bool {
    !is_capitalised(&name.ident)
        || name.by_ref.is_some()
        || name.mutability.is_some()
        || name.subpat.is_some()
}

#[derive(Default)]
struct Finder {
    found: Vec<syn::PatIdent>,
    constants: Vec<syn::Ident>,
    has_macro: bool,
}

impl Visit<'_> for Finder {
    fn visit_pat_ident(&mut self, name: &syn::PatIdent) {
        let is_new = !self.found.iter().any(|seen| is_same_name(&seen.ident, &name.ident));
        if is_binding(name) && is_new {
            self.found.push(name.clone());
        } else if !is_binding(name) && name.ident != "None" {
            self.constants.push(name.ident.clone());
        }
        visit::visit_pat_ident(self, name);
    }

    fn visit_macro(&mut self, _: &syn::Macro) {
        self.has_macro = true;
    }

    fn visit_type(&mut self, _: &syn::Type) {}
}
