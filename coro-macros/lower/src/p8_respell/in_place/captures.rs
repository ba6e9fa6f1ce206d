//! Closures and `async` blocks that name a local in a slot.
//!
//! One with `move` gets a binding of each such local, just outside, and its tokens are left alone.
//! Any other reaches the local through a copy of its slot, which serves in any later poll too.

use std::collections::BTreeMap;

use proc_macro2::Span;
use quote::{format_ident, quote};
use syn::{Expr, Ident, Member, Pat, Stmt, parse_quote};

use super::Speller;
use crate::guesses::{self, ReceiverUse};
use crate::ir::{self, Access, Borrower, LocalId, Mention, Node, Origin, TypeHint, Usage, Use};
use crate::prepare::Edition;
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

/// A local that a closure without `move` may have taken.
#[derive(Clone)]
pub struct Owned {
    /// The mention whose call decides, and the name that the verdict goes to.
    pub decided_by: Option<(Ident, Ident)>,
}

impl Speller<'_> {
    pub(super) fn closure(&mut self, closure: &mut Expr) {
        let mut captures = ir::captures(closure, self.cx);
        captures.retain(|(local, _)| self.is_slot(*local));
        let (mut free, at) = (self.cx.free_locals(closure), first_span(closure));
        let has_self = free.iter().any(|local| self.cx[*local].origin == Origin::SharedSelf);
        free.retain(|local| !self.is_slot(*local) && self.cx[*local].origin != Origin::SharedSelf);
        let written = closure.clone();
        let (Expr::Async(syn::ExprAsync { capture, .. })
        | Expr::Closure(syn::ExprClosure { capture, .. })) = closure
        else {
            return;
        };
        let is_move = capture.is_some();
        let is_ignored = |local: &LocalId| {
            self.is_slot(*local) && captures.iter().all(|(used, _)| used != local)
        };
        if is_move
            && self.cx.free_locals(&written).iter().any(is_ignored)
            && self.machine.editions.at(at) == Edition::E2018
        {
            let message = "in edition 2018 `let _ = x;` moves `x` into this closure; write `let _ = &x;`, which does so in every edition";
            self.cx.error(at, message);
        }
        if free.is_empty() && (has_self || !captures.is_empty()) {
            capture.get_or_insert(syn::Token![move](at));
        }
        self.cx.borrows_slots |= capture.is_none() && !captures.is_empty();

        let (mut outside, mut inside, mut on_stack, mut owned) =
            (Vec::new(), Vec::new(), self.on_stack.clone(), BTreeMap::new());
        let mut takes_fields = false;
        for (local, uses) in captures {
            if is_move {
                outside.push(self.bind_moved(local, &uses, &written, at));
                on_stack.insert(local, self.visible_name(local));
                continue;
            }
            let taken = self.taken_from_shadow(local, &uses, &written);
            if !taken.is_empty() {
                let [_, follower] = self.shadow_names(local);
                self.from_shadow.extend(taken.iter().map(|used| used.marker.clone()));
                outside.push(parse_quote!(#follower.sync_own_fields();));
                takes_fields = true;
            }
            let is_last = uses
                .iter()
                .all(|used| used.mention.usage == Usage::Last && self.may_move(used.mention));
            if !is_last || matches!(self.cx[local].hint, TypeHint::LikeScalar | TypeHint::MutRef) {
                continue;
            }
            let is_value = |used: &Use| {
                (used.is_whole && used.access == Access::Value)
                    || (used.is_captured_by_move && guesses::captures_all(used, &written, self.cx))
            };
            let (slot, name) = (self.slot(local, at), self.machine.storage.name(local, self.cx));
            if !free.is_empty() {
                // It also borrows from the stack, so it cannot be made `move`. Rust then decides.
                if uses.iter().any(is_value)
                    && uses.iter().all(|used| {
                        is_value(used) || used.lent_to.is_some() && used.access == Access::Borrow
                    })
                {
                    let moved = self.cx.names.fresh(&format!("moved_{name}"));
                    self.declarations.push(parse_quote!(let mut #moved;));
                    outside.push(parse_quote!(#moved = #slot.take();));
                    on_stack.insert(local, moved);
                }
            } else if uses.iter().any(is_value) {
                outside.push(parse_quote!(let #name = #slot.capture(0);));
                inside.push((name, parse_quote!(_)));
                owned.insert(local, Owned { decided_by: None });
            } else if let Some(last) = uses.last().filter(|last| may_be_consumed(last, &written)) {
                let verdict = self.cx.names.shared(&format!("{name}_moves"));
                outside.push(parse_quote!(let #name = #slot.capture_for_call();));
                inside.push((name, parse_quote!(#verdict)));
                owned.insert(local, Owned { decided_by: Some((last.marker.clone(), verdict)) });
            }
        }

        if takes_fields && !inside.is_empty() {
            self.cx.error(at, "this closure may take both a field and a whole local; add `move`");
        }
        let outer = (
            std::mem::replace(&mut self.on_stack, on_stack),
            std::mem::replace(&mut self.owned, owned),
        );
        self.closure_depth += 1;
        self.closure_body(closure, inside);
        self.closure_depth -= 1;
        (self.on_stack, self.owned) = outer;
        outside.push(Stmt::Expr(ir::take(closure), None));
        *closure = ir::sequence(outside);
    }

    /// `opened` has each `Captured`, and the pattern for its verdict.
    fn closure_body(&mut self, closure: &mut Expr, opened: Vec<(Ident, Pat)>) {
        let (names, verdicts): (Vec<_>, Vec<_>) = opened.into_iter().unzip();
        let mut first: Vec<Stmt> = Vec::new();
        if !names.is_empty() {
            let called = self.cx.names.shared("_called");
            first.push(parse_quote!(let #called = (#(#names.called(),)*);));
            first.push(parse_quote!(let (#((#names, #verdicts),)*) = (#(#names.open(),)*);));
        }
        match closure {
            Expr::Closure(syn::ExprClosure { inputs, body, output, .. }) => {
                self.scope(body, Access::Value);
                if !first.is_empty() {
                    // The parameters, and the temporaries of the body, drop before the captures.
                    inputs.iter_mut().for_each(|input| first.extend(self.moved_in(input)));
                    first.push(parse_quote!(return #body;));
                    **body = ir::block_expr(ir::block(first));
                } else if matches!(output, syn::ReturnType::Type(..))
                    && !matches!(**body, Expr::Block(_))
                {
                    **body = ir::block_expr(ir::block(vec![Stmt::Expr(ir::take(body), None)]));
                }
            }
            Expr::Async(syn::ExprAsync { block, .. }) => {
                ir::Walk::block(self, block);
                if !first.is_empty() {
                    first.push(parse_quote!(return #block;));
                    block.stmts = first;
                }
            }
            _ => {}
        }
    }

    /// Leaves a plain name as the parameter, and gives the statements that bind its pattern.
    fn moved_in(&mut self, input: &mut Pat) -> Vec<Stmt> {
        let pat = if let Pat::Type(typed) = input { &mut *typed.pat } else { input };
        let name = self.cx.names.fresh("argument");
        let pat = std::mem::replace(pat, ir::pattern::binding(name.clone(), None));
        vec![parse_quote!(let mut #name = #name;), ir::let_statement(pat, ir::path(name))]
    }

    /// The `let` that gives a `move` closure what it captures of a local.
    fn bind_moved(&mut self, local: LocalId, uses: &[Use], closure: &Expr, at: Span) -> Stmt {
        let usage = if uses.iter().all(|used| used.mention.usage == Usage::Again) {
            Usage::Again
        } else {
            Usage::Last
        };
        let (name, mutability) =
            (self.visible_name(local), self.cx[local].is_mutable.then(|| quote!(mut)));
        let hint = self.cx[local].hint;
        let is_whole = hint.is_reference()
            || hint.is_copy()
            || uses.iter().any(|used| guesses::captures_all(used, closure, self.cx))
            || self.machine.editions.at(at) == Edition::E2018;
        let value = match self
            .captured_fields(local, uses, closure)
            .filter(|_| !is_whole && self.closure_depth == 0)
        {
            Some(fields) => {
                let taken = self.taken_from_shadow(local, uses, closure);
                self.take_fields(local, &fields, &taken, at)
            }
            None if is_whole && usage == Usage::Last && self.shadowed.contains_key(&local) => {
                let mut whole = ir::path(uses[0].marker.clone());
                ir::Walk::expr(self, &mut whole, Access::Value);
                whole
            }
            None if is_whole && usage == Usage::Last => {
                self.mention(Mention { local, usage }, Access::Value, at).unwrap_or_else(ir::unit)
            }
            // A pattern may capture any part, so the whole has to be `Copy`, which a bare place proves.
            None => {
                self.mention(Mention { local, usage }, Access::Borrow, at).unwrap_or_else(ir::unit)
            }
        };
        parse_quote!(let #mutability #name = #value;)
    }

    fn captured_fields(&self, local: LocalId, uses: &[Use], closure: &Expr) -> Option<Vec<Member>> {
        let mut fields = Option::<Vec<_>>::from_iter(
            uses.iter()
                .filter(|used| used.lent_to != Some(Borrower::UnknownMacro))
                .map(|used| used.field.clone()),
        )?;
        self.cx.for_each_node(|finder| finder.visit_expr(closure), &mut |node| {
            if let Node::Unknown(unknown) = node {
                fields.extend(
                    guesses::fields_in_macro(&unknown.call, &self.cx[local].name)
                        .into_iter()
                        .flatten(),
                );
            }
        });
        fields.sort_by_cached_key(|field| quote!(#field).to_string());
        fields.dedup();
        Some(fields)
    }

    /// A value with only these fields, unless they turn out to be behind a pointer.
    fn take_fields(
        &mut self,
        local: LocalId,
        fields: &[Member],
        from_shadow: &[&Use],
        at: Span,
    ) -> Expr {
        self.cx.names.import_trait("CapturesFields");
        let [shadow, follower] = self.shadow_names(local);
        let (slot, it) = (self.slot(local, at), &self.it);
        let take = |field: &Member| {
            let value = match from_shadow.iter().any(|used| used.field.as_ref() == Some(field)) {
                true => quote!((#it.sync(&#follower), #shadow.0.#field).1),
                false => quote!(#it.take(&raw const (*#slot.ptr()).#field, 0)),
            };
            locate(value, first_span(field))
        };
        let last_index = fields
            .iter()
            .filter_map(
                |field| if let Member::Unnamed(index) = field { Some(index.index) } else { None },
            )
            .max();
        let value = match last_index {
            Some(last) => {
                let parts = (0..=last as usize)
                    .map(Member::from)
                    .map(|field| if fields.contains(&field) { take(&field) } else { quote!(()) });
                quote!((#(#parts,)*))
            }
            None => {
                let (types, values) = (
                    Vec::from_iter((0..fields.len()).map(|index| format_ident!("T{index}"))),
                    fields.iter().map(take),
                );
                quote!({ struct Fields<#(#types),*> { #(#fields: #types),* } Fields { #(#fields: #values),* } })
            }
        };
        ir::method_call(slot.clone(), "fields", at, [parse_quote!(|#it| #value)])
    }
}

/// Whether the use is the receiver of a call that rustc can be asked about, in the closure itself.
fn may_be_consumed(used: &Use, closure: &Expr) -> bool {
    struct Finder<'a> {
        marker: &'a Ident,
        closure_depth: usize,
        is_found: bool,
    }

    impl syn::visit::Visit<'_> for Finder<'_> {
        fn visit_expr(&mut self, expr: &Expr) {
            let (receiver, method, args) = match expr {
                Expr::Call(call) => (Some(&*call.func), None, Some(&call.args)),
                Expr::MethodCall(call) => {
                    (Some(&*call.receiver), Some(&call.method), Some(&call.args))
                }
                _ => (None, None, None),
            };
            if matches!(receiver, Some(Expr::Path(path)) if path.path.is_ident(self.marker))
                && self.closure_depth == 1
            {
                self.is_found = guesses::receiver_use(method, args.into_iter().flatten(), false)
                    == ReceiverUse::Unknown;
            }
            let is_closure = usize::from(matches!(expr, Expr::Async(_) | Expr::Closure(_)));
            self.closure_depth += is_closure;
            syn::visit::visit_expr(self, expr);
            self.closure_depth -= is_closure;
        }
    }

    let mut finder = Finder { marker: &used.marker, closure_depth: 0, is_found: false };
    syn::visit::Visit::visit_expr(&mut finder, closure);
    finder.is_found
}
