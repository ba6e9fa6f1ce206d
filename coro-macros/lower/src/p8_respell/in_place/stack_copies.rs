//! Parts that move out of a local that has a stack copy. See `machine/in_place/stack_copy.rs` in
//! `coro-core`.
//!
//! ```text
//! reply.body  →  match read_part(&raw const (*reply).body) {
//!                    part => { if reply_copy_guard.loses(&part) { reply_copy_guard.forget_part(&part, reply_copy.0.body, 0) } part }
//!                }
//! ```
//!
//! A guard or a `Deref` may change the local, so the user's code must never run on the copy. A part
//! is read from the slot, and is then moved out of the copy only to be forgotten.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Stmt, parse_quote, parse_quote_spanned};

use super::Speller;
use super::calls::key_for_repeats;
use crate::guesses;
use crate::ir::{self, Access, LocalId, Marked, Mention, Node, Place, Usage, Walk};
use crate::p3_moves::taken_by_closure;
use crate::prepare::Edition;
use crate::syntax::names::respanned;
use crate::syntax::source::{locate, ours_at};
use crate::syntax::tokens::{count_word, first_span};

const FIRST_COPY: &str = "copy";
/// For a call that consumes a field, if the first turned out to be a `NoStackCopy`.
const LATE_COPY: &str = "late_copy";
/// Two calls cannot both make a copy. Each would assign to this variable, and the error prints its name as advice.
const ONLY_ONCE: &str = "if_two_methods_consume_fields_call_them_as_functions";

impl Speller<'_> {
    /// The names of a local's stack copy, and of the guard that keeps it up to date.
    pub(super) fn stack_copy_names(&mut self, local: LocalId) -> [Ident; 2] {
        self.names_of_copy(local, FIRST_COPY)
    }

    fn names_of_copy(&mut self, local: LocalId, copy: &str) -> [Ident; 2] {
        let name = self.plan.storage.name(local, self.cx);
        ["", "_guard"].map(|role| {
            respanned(&self.cx.names.shared(&format!("{}_{copy}{role}", name.unraw())), name.span())
        })
    }

    /// Declares each stack copy that the statements after its `Reserve` marker turned out to make.
    pub(super) fn reserve(&mut self, stmts: &mut [Stmt], reserved: &[(usize, LocalId)]) {
        for &(index, local) in
            reserved.iter().filter(|(_, local)| self.plan.storage.is_slot(*local))
        {
            let rest = &stmts[index..];
            let rest = quote!(#(#rest)*);
            let declarations = [FIRST_COPY, LATE_COPY].into_iter().filter_map(|copy| {
                let [stack_copy, copy_guard] = self.names_of_copy(local, copy);
                (count_word(rest.clone(), &copy_guard.to_string()) > 0)
                    .then(|| parse_quote!(let (mut #stack_copy, #copy_guard);))
            });
            let mut declarations = Vec::from_iter(declarations);
            let once = self.only_once(local).filter(|it| count_word(rest, &it.to_string()) > 0);
            declarations.extend(once.map(|once| parse_quote!(let #once;)));
            stmts[index] = ir::statement(ir::spliced(declarations));
        }
    }

    /// The variable of [`ONLY_ONCE`], if two calls may consume fields of the local.
    fn only_once(&mut self, local: LocalId) -> Option<Ident> {
        let may_consume =
            |used: &&ir::Use| used.mention.local == local && self.asked.contains(&used.marker);
        self.plan.storage.uses.iter().filter(may_consume).nth(1)?;
        let name = self.plan.storage.name(local, self.cx);
        Some(respanned(
            &self.cx.names.shared(&format!("{}_{ONLY_ONCE}", name.unraw())),
            name.span(),
        ))
    }

    pub(super) fn stack_copy(&mut self, local: LocalId, marker: &mut Expr) -> Expr {
        let Ok([mut moved, mut receivers]) = <[Expr; 2]>::try_from(ir::take_operands(marker))
        else {
            unreachable!("`moves` made it")
        };
        if !self.is_slot(local) {
            return ir::unit();
        }
        let [uses, calls] = [&mut moved, &mut receivers]
            .map(|list| ir::uses(self.cx, |finder| finder.expr(list, Access::Value)));
        if !self.is_twin() {
            self.may_be_copied.insert(local);
            self.asked.extend(calls.into_iter().map(|used| used.marker));
        }
        if uses.is_empty() {
            return ir::unit();
        }
        if !self.is_twin() {
            let uses = uses.into_iter().filter(|used| used.mention.local == local);
            self.stack_copies.insert(local, uses.map(|used| used.field).collect());
        }
        self.closure_depth += 1;
        self.expr(&mut moved, Access::Value);
        self.closure_depth -= 1;
        if self.is_twin() {
            // These are later patterns, from which the step learns types already here.
            return self.unreached(ir::call(self.cx.runtime("infer_from"), [moved]));
        }
        let parts = ir::call(self.cx.runtime("moved_parts"), [moved, parse_quote!(0)]);
        ir::spliced(self.make_stack_copy(local, FIRST_COPY, parts))
    }

    fn make_stack_copy(&mut self, local: LocalId, copy: &str, parts: Expr) -> Vec<Stmt> {
        self.cx.names.import_trait("MovesParts");
        let ([stack_copy, copy_guard], slot) =
            (self.names_of_copy(local, copy), self.slot(local, Span::call_site()));
        let (frame, keep_in_sync) =
            (self.cx.names.shared("frame"), self.cx.runtime("keep_in_sync"));
        vec![
            parse_quote!(#stack_copy = #parts.stack_copy(#slot);),
            parse_quote!(#copy_guard = #keep_in_sync(#slot, &raw mut #stack_copy, #frame.scope(#slot));),
        ]
    }

    /// Respells a call whose receiver is a part of something.
    pub(super) fn field_call(&mut self, expr: &mut Expr) {
        let key = key_for_repeats(expr);
        let Expr::MethodCall(call) = expr else { return };
        match self.field_call_both_ways(call, key.clone()) {
            Some(both_ways) => *expr = both_ways,
            None => {
                self.call(expr);
                let copies = if self.is_twin() { self.copies_in_step(key) } else { 1 };
                if copies == 1 {
                    return;
                }
                let call = expr.clone();
                let (any, at) = (self.cx.runtime("any"), ours_at(first_span(expr)));
                for earlier in (0..copies - 1).rev() {
                    // The first is the probe, whose arguments do not learn what is expected of the call.
                    let call =
                        if earlier == 0 { self.unexpected(call.clone()) } else { call.clone() };
                    *expr = parse_quote_spanned!(at=> (if #any() { #call } else { #expr }));
                }
            }
        }
    }

    /// Only the way that consumes makes a stack copy, if there is none.
    fn field_call_both_ways(
        &mut self,
        call: &mut syn::ExprMethodCall,
        key: Option<Ident>,
    ) -> Option<Expr> {
        let root = Place::of(&call.receiver).root;
        root.marker().filter(|marker| self.asked.contains(marker) && self.closure_depth == 0)?;
        let local = self.cx.mentioned(root)?.local;
        let needs_statement = |node: &Node| {
            matches!(
                node,
                Node::Temporary(ir::Temporary { local: None, .. })
                    | Node::Unknown(_)
                    | Node::StackCopy(_)
            )
        };
        let is_closure = |arg: &Expr| matches!(arg, Expr::Async(_) | Expr::Closure(_));
        call.args
            .iter()
            .all(|arg| !self.cx.contains(arg, needs_statement) && !is_closure(arg))
            .then_some(())?;
        call.args.iter_mut().for_each(|arg| self.expr(arg, Access::Value));

        let asked = self.cx.names.shared("probe");
        let mut probe = call.clone();
        let [first, late] = [FIRST_COPY, LATE_COPY].map(|copy| {
            let mut by_value = call.clone();
            self.move_to_copy(local, copy, &mut by_value.receiver);
            by_value
        });
        let has_copy = self.stack_copies.contains_key(&local);
        // The probe has the arguments too, and the way by value has them twice if there is a copy.
        self.cx.repeated_calls.extend(key.zip(Some(3 + usize::from(has_copy))));
        let once =
            self.only_once(local).map(|once| locate(quote!(#once = ();), call.method.span()));
        let by_value = if has_copy {
            let [_, copy_guard] = self.stack_copy_names(local);
            let make = self.make_stack_copy(local, LATE_COPY, ir::path(asked.clone()));
            quote! {
                let #asked = (&#copy_guard).owns_local();
                if #asked.consumes() { #asked.moves(); (&#copy_guard).sync(); #first }
                else { #asked.borrows(); #once #(#make)* #late }
            }
        } else {
            let make = self.make_stack_copy(local, FIRST_COPY, ir::path(asked.clone()));
            quote!(#once #(#make)* #first)
        };
        self.expr(&mut call.receiver, Access::Receiver);
        let (it, place) = (self.it.clone(), &call.receiver);
        let names = ir::tuple(
            (1..=call.args.len())
                .map(|number| ir::path(self.cx.names.shared(&format!("arg{number}")))),
        );
        let Expr::Tuple(params) = &names else { return None };
        let args = ir::tuple(std::mem::replace(&mut probe.args, params.elems.clone()));
        *probe.receiver = parse_quote!(#it.0);
        let [new, never] = ["FieldProbe", "never"].map(|item| self.cx.runtime(item));
        Some(parse_quote!(({
            let #asked = #new::new();
            // With the probe as a branch, the type that is expected of the call reaches that too.
            if false {
                #never();
                let #it = #asked.receiver(&raw const #place);
                #asked.by(|#names| (#it.moved(), #probe))(#args)
            } else if #asked.consumes() { #asked.moves(); #by_value } else { #asked.borrows(); #call }
        })))
    }

    /// The local with a stack copy that `place` is in, if something could move out of there.
    pub(super) fn stack_copy_of(&self, place: &Expr) -> Option<Mention> {
        let Place { root, fields, .. } = Place::of(place);
        let mention = self.cx.mentioned(root)?;
        // A field that is not listed never leaves the copy, so an assignment to it need not ask.
        let overlaps = |listed: &Option<_>| {
            listed.as_ref().zip(fields.first()).is_none_or(|(one, other)| one == *other)
        };
        let is_listed = self.stack_copies.get(&mention.local)?.iter().any(overlaps);
        (is_listed && self.closure_depth == 0 && !guesses::is_indexed(place)).then_some(mention)
    }

    pub(super) fn has_stack_copy(&self, local: LocalId) -> bool {
        self.cx.all_nodes().any(|node| node.stack_copy_of() == Some(local))
    }

    /// Whether the machine reads `*x` as a value. In the twin a macro could take that for a mere place.
    pub(super) fn may_leave_box(&self, expr: &Expr) -> bool {
        let place = Place::of(expr);
        let moves = |root: Mention| root.usage != Usage::Again && self.has_stack_copy(root.local);
        place.is_indirect
            && self.closure_depth == 0
            && !guesses::is_indexed(expr)
            && self.cx.mentioned(place.root).is_some_and(moves)
    }

    /// `value`, which was read from the slot. If it has a destructor, `forget` makes the same move in the stack copy.
    pub(super) fn with_forgotten(
        &mut self,
        value: Expr,
        local: LocalId,
        forget: TokenStream,
    ) -> Expr {
        let ([_, copy_guard], part) = (self.stack_copy_names(local), self.cx.names.shared("part"));
        let body = parse_quote!({ if (&#copy_guard).loses(&#part) { #forget; } #part });
        ir::match_expr(value, [(ir::pattern::binding(part, None), body)])
    }

    /// Makes `place` start at the stack copy and not at the local, and gives the name of the copy's
    /// guard.
    pub(super) fn move_to_stack_copy(&mut self, local: LocalId, place: &mut Expr) -> Ident {
        self.move_to_copy(local, FIRST_COPY, place)
    }

    fn move_to_copy(&mut self, local: LocalId, copy: &str, place: &mut Expr) -> Ident {
        let ([stack_copy, copy_guard], root) =
            (self.names_of_copy(local, copy), ir::root_mut(place));
        let at = first_span(root);
        let stack_copy = respanned(&stack_copy, stack_copy.span().located_at(at));
        *root = parse_quote_spanned!(at=> #stack_copy.0);
        copy_guard
    }

    /// Respells a place that may move out of a stack copy, here or into the closure around it.
    pub(super) fn use_stack_copy(&mut self, place: &mut Expr, access: Access) -> Option<()> {
        let Place { root, fields, is_indirect } = Place::of(place);
        if root.marker().is_some_and(|marker| self.from_stack_copy.contains(marker)) {
            self.move_to_stack_copy(self.cx.mentioned(root)?.local, place);
            return Some(());
        }
        let local = self
            .stack_copy_of(place)
            .filter(|root| access == Access::Value && root.usage != Usage::Again)?
            .local;
        let ([stack_copy, copy_guard], at) = (self.stack_copy_names(local), first_span(place));
        if fields.is_empty() && !is_indirect {
            let whole = ir::method_call(ir::path(stack_copy), "into_inner", at, []);
            *place = parse_quote!({ (&#copy_guard).sync(); #whole });
            return Some(());
        }
        let mut in_stack_copy = place.clone();
        self.move_to_stack_copy(local, &mut in_stack_copy);
        self.expr(place, Access::Borrow);
        let read_part = self.cx.runtime("read_part");
        let value = ir::call(locate(read_part, at), [ir::raw_const(ir::take(place))]);
        let part = self.cx.names.shared("part");
        let forget = locate(quote!((&#copy_guard).forget_part(&#part, #in_stack_copy, 0)), at);
        *place = self.with_forgotten(value, local, forget);
        Some(())
    }

    /// Respells `x.field = value`, where the field may have moved. Only rustc knows whether there
    /// is an old value to drop, so the assignment is made in the stack copy and is then written to
    /// the slot. `value` is respelled already.
    pub(super) fn refill(&mut self, assign: &mut syn::ExprAssign) -> Option<Expr> {
        let (Place { fields, is_indirect: false, .. }, Some(root)) =
            (Place::of(&assign.left), self.stack_copy_of(&assign.left))
        else {
            return None;
        };
        (fields.len() == 1).then_some(())?;
        let mut in_stack_copy = (*assign.left).clone();
        let copy_guard = self.move_to_stack_copy(root.local, &mut in_stack_copy);
        self.expr(&mut assign.left, Access::Assign);
        let [value, guard, asked] =
            ["value", "_refill", "probe"].map(|hint| self.cx.names.shared(hint));
        let (in_slot, new) = (&assign.left, self.cx.runtime("FieldProbe"));
        let proof = self.prove_deref_chain(&parse_quote!(*&#asked.moves()), in_slot);
        let store = parse_quote!({
            let #asked = #new::is_moved(|| &raw const #in_slot, 0);
            if #asked.consumes() {
                #asked.moves();
                #proof;
                let #guard = (&#copy_guard).refill(|| &raw mut #in_slot);
                #in_stack_copy = #value
            } else {
                #asked.borrows();
                #in_slot = #value
            }
        });
        // The value has to be given the field's type, as it is in the twin.
        let [infer_from, value_of] = ["infer_from", "value_of"].map(|item| self.cx.runtime(item));
        let typed = parse_quote!(#infer_from(|| #value_of(&raw const #in_slot)));
        Some(ir::match_expr(
            ir::call(self.cx.runtime("same_type"), [typed, ir::take(&mut assign.right)]),
            [(ir::pattern::binding(value, None), store)],
        ))
    }

    /// The uses of a local whose fields a closure takes from the stack copy.
    pub(super) fn taken_from_stack_copy<'a>(
        &self,
        local: LocalId,
        uses: &'a [ir::Use],
        closure: &Expr,
    ) -> Vec<&'a ir::Use> {
        let mut taken = taken_by_closure(uses, ir::is_move_closure(closure));
        taken.retain(|_| {
            self.stack_copies.contains_key(&local)
                && self.closure_depth == 0
                && self.plan.editions.at(first_span(closure)) != Edition::E2018
        });
        taken
    }

    /// Respells `Name { .., ..base }` to move from the stack copy. Rust reads `base` after the last
    /// field, so the copy is brought up to date there.
    pub(super) fn stack_copy_base(&mut self, literal: &mut syn::ExprStruct) -> Option<()> {
        let (base, last) = (literal.rest.as_mut()?, literal.fields.last_mut()?);
        let root = self
            .stack_copy_of(base)
            .filter(|root| root.usage != Usage::Again && Place::of(base).is_whole())?;
        let copy_guard = ir::reference(ir::path(self.move_to_stack_copy(root.local, base)), false);
        last.expr = ir::call(self.cx.runtime("synced"), [ir::take(&mut last.expr), copy_guard]);
        Some(())
    }
}
