//! The source twin: the function as it was written, as native async. It never runs.
//!
//! It gives rustc's own errors and lints, and checks `mut`. Where the machine could give a wrong result,
//! it has a guard that turns that into a compile error. Memory safety depends on it only for contexts.

use std::collections::BTreeMap;

use syn::{Block, Expr, Stmt, parse_quote};

use super::statement_macros::prove_declares_nothing;
use super::{GeneratedNames, Plan, restore_block};
use crate::guesses;
use crate::ir::{self, Access, Context, LocalId, Node, Place, WaitKind, Walk};
use crate::p4_temporaries::extending_leaves;
use crate::signature::Signature;
use crate::syntax::source::as_written;

pub fn respell_source_twin(
    mut body: Block,
    plan: &Plan<'_>,
    signature: &Signature,
    cx: &mut Context,
) -> Block {
    let is_self = |local: &LocalId| cx[*local].name == "self";
    let names = BTreeMap::from_iter(
        plan.storage
            .twin_names
            .iter()
            .filter(|(local, _)| is_self(local))
            .map(|(local, name)| (*local, name.clone())),
    );

    Speller { plan, signature, cx, closure_depth: 0 }.block(&mut body);
    restore_block(&mut body, &names, cx);
    keep_return_reachable(&mut body, cx);
    body
}

/// If parameters are patterns, `resolve` turns the body into `return { .. };`. rustc would call
/// that `return` unreachable if the body never ends, so this gives it a second branch.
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
    plan: &'a Plan<'a>,
    signature: &'a Signature,
    cx: &'a mut Context,
    closure_depth: usize,
}

impl Speller<'_> {
    fn wait(&mut self, wait: &ir::Wait, marker: &mut Expr) -> Expr {
        let attrs = if let Expr::Call(call) = marker {
            std::mem::take(&mut call.attrs)
        } else {
            Vec::new()
        };
        let future = match wait.kind {
            WaitKind::Await if self.plan.contexts.is_some() => {
                let into_child = as_written(self.cx.runtime("into_child"), wait.span);
                let child = ir::call(into_child, ir::take_operands(marker));
                self.plan.awaitable(child, wait.span, self.cx)
            }
            WaitKind::Await => ir::take_operands(marker).remove(0),
            WaitKind::Value => {
                GeneratedNames::exchange(&self.plan.generated.cx, &Node::Send, marker)
            }
            WaitKind::Turn | WaitKind::Spin => ir::call(self.cx.runtime("yielded"), []),
        };
        // With these, the expression spans the whole macro call, and rustc's fixes go around that.
        let future = if wait.is_postfix { future } else { ir::parenthesised(future, wait.end) };
        let (dot_token, await_token) = (syn::Token![.](wait.span), syn::Token![await](wait.span));
        Expr::Await(syn::ExprAwait { attrs, base: Box::new(future), dot_token, await_token })
    }

    /// In `x.method(await_task!(f(&mut x)))`, the machine reads `x` after the argument, and Rust
    /// reads it before. So this holds a borrow of `x` while the argument is evaluated, and rustc
    /// refuses a change.
    fn guard_places(&mut self, expr: &mut Expr) {
        // These are evaluated in Rust's own order.
        if matches!(expr, Expr::Binary(it) if ir::is_compound(&it.op) || guesses::right_may_change_left(it, self.cx))
        {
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
        let (path, is_indirect) = (ir::path_of(held), Place::of(held).is_indirect);
        for operand in later {
            let mut uses = ir::uses(self.cx, |finder| finder.expr(operand.expr, operand.access));
            uses.retain(|used| used.mention.local == root.local);
            if uses.is_empty() {
                continue;
            }
            // A borrow of `node.next.id` may go through references, and then lets `node` and `node.next` change.
            uses.retain(|used| {
                path.starts_with(&used.path)
                    && (is_indirect || used.path != path)
                    && !used.is_captured_by_move
            });
            let changed = uses.extract_if(.., |used| used.shows_change());
            let length = changed.map(|used| used.path.len()).min();
            ir::make_read_only(operand.expr, &uses, self.cx);
            let bases = std::iter::successors(Some(held), |part| ir::base_of(part));
            let held =
                bases.filter(|base| Some(ir::path_of(base).len()) == length).last().unwrap_or(held);
            let [unchanged, hold] = ["unchanged", "hold"].map(|item| self.cx.runtime(item));
            let held = ir::call(hold, [ir::reference(held.clone(), false)]);
            *operand.expr = ir::call(unchanged, [held, ir::take(operand.expr)]);
        }
    }

    /// In `let v = wrap(&temp());` the machine drops the temporary with the statement, since `wrap`
    /// is not spelled like a constructor. If it is one, Rust would keep the temporary. So this
    /// stops the extension, and gives a statement that uses `v`, which then fails to compile.
    /// The same goes for `let _ = locked!(state);`, where a `view!` ends the macro's temporaries.
    fn end_extension(&mut self, stmt: &mut Stmt) -> Option<Stmt> {
        let Stmt::Local(syn::Local { pat, init: Some(init), .. }) = stmt else { return None };
        let is_kept = |node: &Node| {
            matches!(
                node,
                Node::Temporary(ir::Temporary { local: Some(_), is_extended: false, .. })
            )
        };
        let mut calls = extending_leaves(&mut init.expr, self.cx);
        calls.retain(|leaf| match self.cx.node(&**leaf) {
            None => matches!(leaf, Expr::Call(_)) && self.cx.contains(leaf, is_kept),
            Some(Node::Unknown(_)) if matches!(pat, syn::Pat::Wild(_)) => {
                self.cx.locals_in(leaf).into_iter().any(|local| self.plan.storage.is_slot(local))
            }
            Some(_) => false,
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
}

impl Walk for Speller<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, _: Access) {
        self.guard_places(expr);
        let node = self.cx.node(expr).cloned();
        let is_closure = matches!(expr, Expr::Async(_) | Expr::Closure(_));

        let is_consumed = self.closure_depth == 0
            && matches!(expr, Expr::MethodCall(call) if guesses::consumes_place(call, self.cx).is_some_and(|local| self.plan.storage.is_slot(local)));
        self.closure_depth += usize::from(is_closure);
        ir::walk_expr(self, expr);
        self.closure_depth -= usize::from(is_closure);
        match (node, &mut *expr) {
            (Some(Node::Wait(wait)), _) => *expr = self.wait(&wait, expr),
            (Some(Node::Input), _) => {
                *expr = GeneratedNames::exchange(&self.plan.generated.cx, &Node::Input, expr)
            }
            (Some(Node::StackCopy(_)), _) => *expr = ir::unit(),

            (None, Expr::MethodCall(call)) if is_consumed => {
                // A receiver that cannot be borrowed mutably proves that the method changes no copy of it.
                let receiver = self.cx.names.shared("receiver");
                let value = std::mem::replace(&mut *call.receiver, ir::path(receiver.clone()));
                *expr =
                    ir::match_expr(value, [(ir::pattern::binding(receiver, None), ir::take(expr))]);
            }

            (None, Expr::Call(call))
                if ir::operand_of(&call.func)
                    .is_some_and(|callee| matches!(callee, Expr::Await(_))) =>
            {
                *call.func =
                    ir::parenthesised(ir::take(&mut call.func), call.paren_token.span.open());
            }
            _ => {}
        }
    }

    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts) {
            block.stmts.extend(prove_declares_nothing(
                &stmt,
                self.plan.storage,
                self.signature,
                self.cx,
            ));
            let uses = self.end_extension(&mut stmt);
            self.stmt(&mut stmt);
            block.stmts.extend([stmt].into_iter().chain(uses));
        }
    }
}
