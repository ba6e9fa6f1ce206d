//! A macro that is a statement may declare a name out of our sight. That would hide a kept local in the
//! twin, and not its pointer in the step. So the twin expands it once more, in dead code:
//!
//! ```text
//! helpers!();  →  let text = KeptLocal; { helpers!(); let _: KeptLocal = text; }
//! ```
//!
//! If the macro names a slot, the step has it inside `view!`, where it can declare nothing. If it names
//! another local, it could give that a closure twice, each of a type of its own. So then the proof is
//! made only for a `let` that it could hide, whose name has to be among its words. The step has that proof
//! too, since the first expansion may tell rustc the local's type. The same goes for an `impl Trait` result, which
//! the macro may return.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Stmt, parse_quote};

use super::Speller;
use crate::ir::{self, Access, LocalId, Node};
use crate::syntax::tokens::count_word;

impl Speller<'_> {
    pub(super) fn prove_hides_no_slot(&mut self, stmt: &Stmt) -> Option<Stmt> {
        let (call, named) = match stmt {
            Stmt::Item(syn::Item::Macro(item)) if item.ident.is_none() => (&item.mac, Vec::new()),
            Stmt::Expr(marker @ Expr::Call(operands), Some(_)) => match self.cx.node(marker)? {
                Node::Unknown(unknown) if !unknown.has_error && !unknown.is_enclosed => {
                    let named =
                        operands.args.iter().filter_map(|it| ir::borrowed_local(it, self.cx));
                    (&unknown.call, named.collect())
                }
                _ => return None,
            },
            _ => return None,
        };
        (self.is_twin() || !named.is_empty() || self.plan.returns_impl_trait).then_some(())?;
        let storage = self.plan.storage;
        let is_in_view =
            |local: &LocalId| storage.is_slot(*local) && !self.on_stack.contains_key(local);
        (!call.path.is_ident("panic") && !named.iter().any(is_in_view)).then_some(())?;

        let is_among_words = |name: &Ident| {
            let spellings = [name.unraw().to_string(), format!("r#{}", name.unraw())];
            spellings.iter().any(|word| count_word(call.tokens.clone(), word) > 0)
        };
        let is_exposed = |local: LocalId, name: &Ident| {
            let is_renamed = storage.twin_names.get(&local).is_some_and(|own| own != name);
            let is_named = named.iter().any(|&other| self.visible_name(other) == *name);
            !is_renamed && !is_named && (named.is_empty() || is_among_words(name))
        };
        let names = storage.slot_names.keys().map(|&local| (local, self.visible_name(local)));
        let names = Vec::from_iter(
            names.filter_map(|(local, name)| is_exposed(local, &name).then_some(name)),
        );
        let kept_local = (!names.is_empty()).then(|| self.cx.runtime("KeptLocal"))?;
        let [any, never] = ["any", "never"].map(|item| self.cx.runtime(item));
        let (mut again, may_hide_let) = (stmt.clone(), names.iter().any(is_among_words));
        if let Stmt::Expr(marker, _) = &mut again {
            self.scope(marker, Access::Value);
            if may_hide_let {
                // A hidden `let` could take any type, but is an error in an expression.
                *marker = ir::parenthesised(ir::take(marker), Span::call_site());
            }
        }
        Some(parse_quote!(if false {
            #never();
            let [#(#names),*] = [#any::<#kept_local>(); _];
            { #again let _: [#kept_local; _] = [#(#names),*]; }
        }))
    }
}
