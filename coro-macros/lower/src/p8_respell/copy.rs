//! The never-run copy: the function as native async, for rustc to check.
//!
//! It is the user's code, but for the few places where the machine does less than Rust would. There
//! the copy does the same, so that rustc judges the program that runs.

use std::collections::BTreeMap;

use quote::quote;
use syn::{Block, Expr, Ident, Stmt, parse_quote};

use super::{GuessedCapture, Machine, Vocabulary, restore_block};
use crate::guesses::{self, MacroUse};
use crate::ir::{self, Access, Context, LocalId, Node, Place, WaitKind, Walk};
use crate::p4_temporaries::extending_leaves;
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

pub fn respell_copy(mut body: Block, machine: &Machine<'_>, cx: &mut Context) -> Block {
    let is_self = |local: &LocalId| cx[*local].name == "self";
    let names = BTreeMap::from_iter(
        machine
            .storage
            .names
            .iter()
            .filter(|(local, _)| is_self(local))
            .map(|(local, name)| (*local, name.clone())),
    );
    let it = cx.names.shared("it");
    Speller { machine, cx, names: &names, it, closure_depth: 0 }.block(&mut body);
    restore_block(&mut body, &names, cx);
    keep_return_reachable(&mut body, cx);
    body
}

/// After its patterns, a body becomes `return { .. };`. rustc would warn of that `return` if the body
/// has no end.
fn keep_return_reachable(body: &mut Block, cx: &Context) {
    if let Some(Stmt::Expr(Expr::Return(exit), _)) = body.stmts.last_mut()
        && let Some(value) = exit.expr.as_deref_mut()
        && let Expr::Block(syn::ExprBlock { label: None, block, .. }) = value
    {
        let any = cx.runtime("any");
        *value = parse_quote!(if true #block else { #any() });
    }
}

struct Speller<'a> {
    machine: &'a Machine<'a>,
    cx: &'a mut Context,
    names: &'a BTreeMap<LocalId, Ident>,
    it: Ident,
    closure_depth: usize,
}

impl Speller<'_> {
    fn wait(&mut self, wait: &ir::Wait, marker: &mut Expr) -> Expr {
        let attrs = if let Expr::Call(call) = marker {
            std::mem::take(&mut call.attrs)
        } else {
            Vec::new()
        };
        let mut future = match wait.kind {
            WaitKind::Await if self.cx.options.debug => {
                let operands = ir::take_operands(marker).into_iter().chain([parse_quote!(0)]);
                ir::call(self.cx.runtime("readable_child"), operands)
            }
            WaitKind::Await => ir::take_operands(marker).remove(0),
            WaitKind::Value => {
                Vocabulary::exchange(&self.machine.vocabulary.cx, &Node::Send, marker)
            }
            WaitKind::Turn | WaitKind::Spin => ir::call(self.cx.runtime("yielded"), []),
        };
        let Machine { cut, storage, .. } = self.machine;
        let entry = cut
            .arms
            .iter()
            .position(|arm| Some(arm.target) == wait.resume)
            .map(|index| &storage.entries[index]);
        let read = Vec::from_iter(
            entry.into_iter().flat_map(|entry| &entry.shown).filter(|shown| shown.is_read),
        );
        if !read.is_empty() {
            let (beside, readable) = (self.cx.runtime("beside"), self.cx.runtime("readable"));
            let names = read
                .iter()
                .map(|shown| self.names.get(&shown.local).unwrap_or(&self.cx[shown.local].name));
            future = ir::call(beside, [future, parse_quote!(|| { #(#readable(&#names, 0);)* })]);
        }
        // With these, the expression spans the whole macro call, and rustc's fixes go around that.
        let future = ir::parenthesised(future, wait.end);
        let (dot_token, await_token) = (syn::Token![.](wait.span), syn::Token![await](wait.span));
        Expr::Await(syn::ExprAwait { attrs, base: Box::new(future), dot_token, await_token })
    }

    /// The machine reads a place only after the operands that follow it.
    fn guard_places(&mut self, expr: &mut Expr) {
        if matches!(expr, Expr::Binary(binary) if ir::is_compound(&binary.op)) {
            return;
        }
        let mut operands = ir::operands(expr, self.cx).unwrap_or_default();
        let Some((first, later)) =
            operands.split_first_mut().filter(|(first, _)| first.access != Access::Value)
        else {
            return;
        };
        let place = Place::of(first.expr);
        let Some(root) = self
            .cx
            .mentioned(place.root)
            .filter(|_| later.iter().any(|operand| self.cx.suspends(operand.expr)))
        else {
            return;
        };
        // An index has been evaluated by then, and must not be written twice.
        let mut held = &*first.expr;
        while self.cx.contains(
            held,
            |node| !matches!(node, Node::Local(mention) if mention.local == root.local),
        ) || matches!(held, Expr::Index(_))
        {
            held = ir::base_of(held).unwrap_or(place.root);
        }
        for operand in
            later.iter_mut().filter(|operand| self.cx.locals_in(operand.expr).contains(&root.local))
        {
            let [unchanged, hold] = ["unchanged", "hold"].map(|item| self.cx.runtime(item));
            let held = ir::call(hold, [ir::reference(held.clone(), false)]);
            *operand.expr = ir::call(unchanged, [held, ir::take(operand.expr)]);
        }
    }

    /// Whether rustc might promote it, and so let a borrow of it outlive the machine's slot.
    fn may_be_promoted(&self, value: &Expr) -> bool {
        !matches!(value, Expr::MethodCall(_))
            && self.cx.free_locals(value).is_empty()
            && !self.cx.contains(value, |node| {
                matches!(
                    node,
                    Node::Wait(_)
                        | Node::Standard(_)
                        | Node::Temporary(ir::Temporary { local: Some(_), .. })
                )
            })
    }

    /// A call that was not taken for a constructor extends no temporary in the machine. If it is one
    /// after all, its value holds the borrow, and the statement that this gives cannot use it.
    fn end_extension(&mut self, stmt: &mut Stmt) -> Option<Stmt> {
        let Stmt::Local(syn::Local { pat, init: Some(init), .. }) = stmt else { return None };
        let is_kept = |node: &Node| {
            matches!(
                node,
                Node::Temporary(ir::Temporary { local: Some(_), is_extended: false, .. })
            )
        };
        let mut calls = extending_leaves(&mut init.expr, self.cx);
        calls.retain(|leaf| {
            matches!(leaf, Expr::Call(_))
                && self.cx.node(&**leaf).is_none()
                && self.cx.contains(leaf, is_kept)
        });
        (!calls.is_empty()).then_some(())?;
        calls
            .into_iter()
            .for_each(|call| *call = ir::call(self.cx.runtime("temporary"), [ir::take(call)]));
        if let syn::Pat::Wild(_) = pat {
            let (value, drop) = (self.cx.names.shared("value"), self.cx.runtime("drop"));
            *pat = parse_quote!(#value);
            return Some(parse_quote!(#drop(#value);));
        }
        let names = self.cx.bindings(pat).into_iter().map(|binding| &self.cx[binding.local].name);
        Some(parse_quote!(_ = (#(&#names,)*);))
    }

    /// The machine moves these locals whole. The lint proves that the closure captures each, and the
    /// call that it captures no less.
    fn bind_outside(&self, closure: &mut Expr, moved: &[GuessedCapture]) {
        let reason = "a `move` closure must use each kept local that its macros name";
        let bindings = moved.iter().map(|&GuessedCapture { local, may_be_part }| {
            let name = self.names.get(&local).unwrap_or(&self.cx[local].name);
            let mutability = self.cx[local].is_mutable.then(<syn::Token![mut]>::default);
            let value = match may_be_part {
                Some(at) => {
                    let proof = self.cx.runtime("captured_whole");
                    locate(quote!(#proof(#name, 0)), at)
                }
                None => quote!(#name),
            };
            parse_quote! {
                #[allow(unused_mut)]
                #[deny(unused_variables, reason = #reason)]
                let #mutability #name = #value;
            }
        });
        let stmts = Vec::from_iter(bindings.chain([Stmt::Expr(ir::take(closure), None)]));
        *closure = ir::sequence(stmts);
    }

    /// The machine spells the error itself, so the macro has to evaluate it on the spot, if at all.
    fn prove_error_is_evaluated(&mut self, expr: &mut Expr) {
        let mut proof = expr.clone();
        let Expr::Call(call) = &mut proof else { return };
        let Some(error) = call.args.last_mut() else { return };
        if !self.cx.free_locals(error).iter().any(|local| self.machine.storage.is_slot(*local)) {
            return;
        }
        let (never, drop, value) =
            (self.cx.runtime("never"), self.cx.runtime("drop"), ir::take(error));
        let any = self.cx.runtime("any");
        let label = syn::Lifetime::new("'error", proc_macro2::Span::mixed_site());
        *error = parse_quote!((if false { break #label #any() } else { #value }));
        if self.cx.mentioned(Place::of(&value).root).is_some() {
            *error = ir::consumed(ir::take(error), false, first_span(&value), self.cx);
        }
        // The machine passes no bare name either, so a macro takes the same rule for both.
        if let Expr::Call(call) = expr
            && let Some(name @ Expr::Path(_)) = call.args.last_mut()
        {
            *name = ir::parenthesised(ir::take(name), proc_macro2::Span::mixed_site());
        }
        // A closure takes what the error moves, even from a macro that would ignore it.
        let captured =
            (self.closure_depth > 0).then(|| quote!(if false { #drop(#value); #never() }));
        *expr = parse_quote!(({ #captured if false { #label: { _ = #proof; } #never() } #expr }));
    }

    fn unknown_macro(&mut self, expr: &mut Expr, unknown: &ir::UnknownMacro) {
        let Expr::Call(call) = expr else { return };
        let mut lent = Vec::new();
        for (operand, written) in call.args.iter_mut().zip(&unknown.names) {
            let Some(local) = ir::borrowed_local(operand, self.cx)
                .filter(|local| self.machine.storage.is_slot(*local))
            else {
                continue;
            };
            if guesses::macro_use(unknown, written, &self.cx[local]) == MacroUse::Exclusive {
                let name = self.names.get(&local).unwrap_or(&self.cx[local].name).clone();
                *operand = parse_quote!(&(*#name));
                lent.push(name);
            }
        }
        if unknown.has_error {
            self.prove_error_is_evaluated(expr);
        }
        for name in lent {
            *expr = super::lend_to_macro(
                &name,
                ir::path(name.clone()),
                MacroUse::Exclusive,
                ir::take(expr),
                self.cx,
            );
        }
    }
}

impl Walk for Speller<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, _: Access) {
        self.guard_places(expr);
        let node = self.cx.node(expr).cloned();
        let is_promotable =
            matches!(node, Some(Node::Temporary(ir::Temporary { local: Some(_), .. })))
                && ir::operand_of(expr).is_some_and(|value| self.may_be_promoted(value));
        let is_dropped_base = matches!(expr, Expr::Struct(literal) if self.closure_depth == 0 && super::is_dropped_base(literal, self.machine.storage, self.cx));
        let is_closure = matches!(expr, Expr::Async(_) | Expr::Closure(_));
        let moved = super::guessed_captures(expr, self.machine, self.cx);
        let is_consumed = self.closure_depth == 0
            && matches!(expr, Expr::MethodCall(call) if guesses::consumes_place(call, self.cx).is_some_and(|local| self.machine.storage.is_slot(local)));
        self.closure_depth += usize::from(is_closure);
        ir::walk_expr(self, expr);
        self.closure_depth -= usize::from(is_closure);
        match (node, &mut *expr) {
            (Some(Node::Wait(wait)), _) => *expr = self.wait(&wait, expr),
            (Some(Node::Input), _) => {
                *expr = Vocabulary::exchange(&self.machine.vocabulary.cx, &Node::Input, expr)
            }
            (Some(Node::Shadow(_)), _) => *expr = ir::unit(),
            (None, Expr::Async(_) | Expr::Closure(_)) => self.bind_outside(expr, &moved),
            (None, Expr::MethodCall(call)) if is_consumed => {
                // A receiver that cannot be borrowed mutably proves that the method changes no copy of it.
                let receiver = self.cx.names.shared("receiver");
                let value = std::mem::replace(&mut *call.receiver, ir::path(receiver.clone()));
                *expr =
                    ir::match_expr(value, [(ir::pattern::binding(receiver, None), ir::take(expr))]);
            }
            (Some(Node::Unknown(unknown)), _) => self.unknown_macro(expr, &unknown),
            (None, Expr::Call(call))
                if ir::operand_of(&call.func)
                    .is_some_and(|callee| matches!(callee, Expr::Await(_))) =>
            {
                *call.func =
                    ir::parenthesised(ir::take(&mut call.func), call.paren_token.span.open());
            }
            (_, Expr::Call(marker)) if is_promotable => {
                let temporary = locate(self.cx.runtime("temporary"), first_span(&marker.args[0]));
                marker.args[0] = ir::call(temporary, [ir::take(&mut marker.args[0])]);
            }
            (_, Expr::Struct(syn::ExprStruct { fields, rest: Some(base), .. }))
                if is_dropped_base =>
            {
                let members = Vec::from_iter(fields.iter().map(|field| field.member.clone()));
                **base = super::overridden(ir::take(base), &members, &self.it, self.cx);
            }
            _ => {}
        }
    }

    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts) {
            let uses = self.end_extension(&mut stmt);
            self.stmt(&mut stmt);
            block.stmts.extend([stmt].into_iter().chain(uses));
        }
    }
}
