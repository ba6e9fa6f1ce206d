//! Expressions with a suspension in an operand. What comes before that operand is evaluated into
//! locals, so that it happens first.

use std::collections::BTreeSet;

use proc_macro2::Span;
use syn::{BinOp, Expr};

use super::places::{Called, Next};
use super::{Destination, Normaliser, PointKind, ScopeKind, Sink, Step};
use crate::guesses::{self, ReceiverUse};
use crate::ir::{
    self, Access, LocalId, Node, Operand, Origin, Place, TypeHint, Usage, WaitKind, Walk,
};
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

/// What has become of a receiver whose arguments suspend.
enum Receiver {
    /// It is a value in an operand.
    Evaluated,
    /// This local holds the first half of the call.
    Method(LocalId),
}

impl Normaliser<'_> {
    /// Takes the suspensions out of `expr`. What is left has to be evaluated next.
    pub(super) fn value(&mut self, mut expr: Expr) -> Expr {
        let is_root = std::mem::take(&mut self.is_root);
        if !self.cx.suspends(&expr) {
            self.retarget(&mut expr);
            return expr;
        }
        if self.is_cut(&expr) {
            return self.stored_operand(expr);
        }
        if let Some(Node::Wait(_)) = self.cx.node(&expr) {
            return self.wait(expr, true);
        }
        match &mut expr {
            Expr::Match(branch) => {
                let scrutinee = self.value(ir::take(&mut branch.expr));
                self.retarget(&mut expr);
                if let Expr::Match(branch) = &mut expr {
                    *branch.expr = scrutinee;
                }
            }
            Expr::If(branch) => {
                let first = match ir::links(&mut branch.cond).remove(0) {
                    Expr::Let(link) => self.value(ir::take(&mut link.expr)),
                    link => self.condition(ir::take(link)),
                };
                self.retarget(&mut expr);
                let Expr::If(branch) = &mut expr else { unreachable!("matched above") };
                match ir::links(&mut branch.cond).remove(0) {
                    Expr::Let(link) => *link.expr = first,
                    link => *link = first,
                }
            }
            Expr::Binary(lazy) if matches!(lazy.op, BinOp::And(_) | BinOp::Or(_)) => {
                *lazy.left = self.condition(ir::take(&mut lazy.left));
                self.retarget(&mut lazy.right);
            }
            Expr::Binary(compound) if ir::is_compound(&compound.op) => self.compound(compound),
            Expr::Binary(compared) if guesses::right_may_change_left(compared, self.cx) => {
                self.comparison(compared)
            }
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) => {
                return self.leave(ir::take(value), Some(Destination::of(Sink::Return)));
            }
            Expr::Break(syn::ExprBreak { label, expr: Some(value), .. }) => {
                let exit = self
                    .breakable(label)
                    .map(|outer| Destination { ends_scope: true, ..outer.exit });
                return self.leave(ir::take(value), exit);
            }
            Expr::Let(link) => self.cx.error(link.let_token.span, "`let` is not an expression"),
            Expr::Paren(paren) => {
                self.is_root = is_root;
                *paren.expr = self.value(ir::take(&mut paren.expr));
            }
            _ => self.operands(&mut expr, is_root),
        }
        expr
    }

    fn leave(&mut self, value: Expr, to: Option<Destination>) -> Expr {
        match to {
            Some(to) => self.store(value, to),
            None => self.cx.error(first_span(&value), "this `break` is outside of any loop"),
        }
        self.cx.call(Node::Never, Span::call_site(), [])
    }

    pub(super) fn wait(&mut self, mut expr: Expr, has_output: bool) -> Expr {
        let marker = expr.clone();
        let Some(Node::Wait(wait)) = self.cx.node(&expr).cloned() else {
            unreachable!("the caller looked")
        };
        let (span, start, end) = (wait.span, wait.start, wait.end);
        let (target, output) = match ir::take_operands(&mut expr).pop() {
            None => {
                let target = self.new_point(PointKind::Yield { wait, output: None });
                self.push(Step::Suspend(target));
                (target, None)
            }
            Some(item) if wait.kind == WaitKind::Value => {
                let mut item = self.value(item);
                self.keep_temporaries(&mut item);
                self.cx.names.import_trait("Sends");
                let send = self.cx.call(Node::Send, span, [item]);
                self.run(ir::statement(send));
                let output = (has_output && self.cx.options.resumes.is_some())
                    .then(|| self.cx.generated_local("input", Origin::Output));
                let target = self.new_point(PointKind::Yield { wait, output });
                self.push(Step::Suspend(target));
                (target, output)
            }
            Some(operand) => {
                let mut operand = self.value(operand);
                if guesses::boxed_call(&operand).is_some() {
                    self.must_be_in_place.get_or_insert(wait.span);
                }
                if let Expr::MethodCall(call) = &mut operand
                    && guesses::receiver_use(Some(&call.method), call.args.iter(), false, self.cx)
                        == ReceiverUse::Borrowed
                {
                    self.keep_temporaries(&mut call.receiver);
                }
                self.keep_temporaries(&mut operand);
                let child = self.cx.generated_local("child", Origin::Child);
                let output = has_output.then(|| self.cx.generated_local("output", Origin::Output));
                let start = self.cx.call(Node::Start(child), wait.span, [operand]);
                let target = self.new_point(PointKind::Await { wait, child, output });
                self.scoped(ScopeKind::Temporary, |this| {
                    this.run(ir::statement(start));
                    this.declare(child);
                    this.push(Step::Suspend(target));
                });
                (target, output)
            }
        };
        if let Some(Node::Wait(wait)) = self.cx.node_mut(&marker) {
            wait.resume = Some(target);
        }
        let Some(output) = output else { return ir::unit() };
        self.cx.output_ends.insert(output, end);
        self.cx.moved(output, start)
    }

    fn operands(&mut self, expr: &mut Expr, is_root: bool) {
        let is_macro = self.cx.node(expr).is_some();
        let owns_temporaries = matches!(self.cx.node(expr), Some(Node::Standard(standard)) if standard.is_temporary_scope);
        if owns_temporaries && self.has_temporaries_in_operands(expr) {
            return self.macro_in_own_scope(expr);
        }
        let expects_types = !is_macro
            && matches!(
                expr,
                Expr::Assign(_) | Expr::Call(_) | Expr::MethodCall(_) | Expr::Struct(_)
            );
        let is_assignment = matches!(expr, Expr::Assign(_));
        let called = match expr {
            Expr::MethodCall(call) if !is_macro => {
                Some(Called { method: call.method.clone(), arguments: call.args.len() })
            }
            _ => None,
        };
        self.guard_late_read(&mut ir::operands(expr, self.cx).unwrap_or_default());
        let method = self.evaluate_receiver(expr, called.as_ref());
        self.merge_operands(is_root);
        let mut operands = ir::operands(expr, self.cx).unwrap_or_default();
        operands.drain(..usize::from(method.is_some()));
        let last = operands.iter().rposition(|operand| self.cx.suspends(operand.expr)).unwrap_or(0);
        // A stored operand has lost the type that its parameter expects, so we name the call first.
        let needs_types = expects_types
            && !self.cx.options.is_by_value()
            && operands.iter().enumerate().take(last + 1).any(|(index, operand)| {
                let is_stored = if index < last {
                    !self.needs_no_coercion(operand.expr)
                } else {
                    self.is_cut(operand.expr)
                };
                operand.access == Access::Value && is_stored
            })
            && operands
                .iter()
                .skip(last)
                .all(|operand| operand.access == Access::Value || !self.cx.suspends(operand.expr));
        if needs_types {
            // Only a slot can be named before it has a value.
            self.must_be_in_place.get_or_insert(first_span(operands[last].expr));
        }
        let mut types_at = self.scope().steps.len();
        let assigned = self.assigned_in(&mut operands);
        let count = operands.len();
        for (index, Operand { expr, access }) in operands.into_iter().enumerate() {
            match access {
                // Nothing follows it, and in the call it gets the types of its parameters.
                Access::Value
                    if index > last && index + 1 == count && matches!(expr, Expr::Closure(_)) => {}
                Access::Value if index < last && is_assignment => self.spill_assigned(expr),
                Access::Value if index < last && self.captures_any(expr, &assigned) => {
                    self.spill_now(expr)
                }
                Access::Value if index < last || needs_types => self.spill(expr),
                _ if index >= last => *expr = self.value(ir::take(expr)),
                _ => {
                    self.evaluate_place(expr, false);
                    if access != Access::Borrow && !matches!(expr, Expr::Lit(_) | Expr::Verbatim(_))
                    {
                        self.check_deref_chain(
                            expr,
                            called.as_ref().map_or(Next::Deref, Next::Call),
                        );
                    }
                    types_at = self.scope().steps.len();
                }
            }
            self.merge_operands(is_root);
        }
        if let Some(Receiver::Method(method)) = method {
            *expr = self.call_through(method, ir::take(expr));
        }
        if needs_types {
            self.infer_operands_from(expr, types_at);
        }
        if self.cx.options.is_by_value() && !is_macro && last > 0 {
            self.prove_receiver_stays(expr);
        }
    }

    fn assigned_in(&self, operands: &mut [Operand<'_>]) -> BTreeSet<LocalId> {
        let uses = ir::uses(self.cx, |finder| {
            operands.iter_mut().for_each(|operand| finder.expr(operand.expr, Access::Value));
        });
        let assignments = uses.into_iter().filter(|used| used.access == Access::Assign);
        assignments.map(|used| used.mention.local).collect()
    }

    /// In `f(|| name.len(), { name = other; .. })`, the closure borrows what `name` pointed at before.
    fn captures_any(&self, operand: &Expr, locals: &BTreeSet<LocalId>) -> bool {
        matches!(operand, Expr::Closure(_)) && !self.cx.free_locals(operand).is_disjoint(locals)
    }

    /// Puts a never-run copy of `expr` at `index` among the steps, and gives both the same type.
    fn infer_operands_from(&mut self, expr: &mut Expr, index: usize) {
        let mut stmt = self.never_run(expr.clone());
        let has_closure = ir::operands(expr, self.cx)
            .into_iter()
            .flatten()
            .any(|operand| matches!(operand.expr, Expr::Closure(_)));
        if let (syn::Stmt::Expr(inferred, _), false) =
            (&mut stmt, has_closure || matches!(expr, Expr::Assign(_)))
        {
            let typed = self.cx.generated_local("typed", Origin::Operand);
            stmt = self.cx.bind(typed, ir::take(inferred));
            self.declare(typed);
            *expr = ir::call(
                self.cx.runtime("same_type"),
                [self.cx.moved(typed, Span::call_site()), ir::take(expr)],
            );
        }
        self.scope().steps.insert(index, Step::Run(stmt));
    }

    /// Whether it may as well be evaluated later. A closure then still gets its parameters' types.
    fn is_constant(&self, operand: &mut Expr) -> bool {
        let is_settled = |used: &ir::Use| {
            used.mention.usage == Usage::Again
                && !(used.is_captured_by_move && self.cx[used.mention.local].is_mutable)
        };
        let free = matches!(operand, Expr::Closure(_)).then(|| self.cx.free_locals(operand));
        // A later step has another context.
        let free = free.filter(|free| self.cx.contexts().all(|context| !free.contains(&context)));
        matches!(operand, Expr::Lit(_))
            || free.is_some_and(|free| {
                let uses =
                    ir::uses(self.cx, |finder| ir::Walk::expr(finder, operand, Access::Value));
                let may_move = |used: &ir::Use| {
                    // In place, a closure without `move` is proved not to consume through a call.
                    used.is_captured_by_move
                        || matches!(used.access, Access::Value | Access::Parts)
                        || (used.access == Access::Receiver && self.cx.options.is_by_value())
                };
                uses.iter().all(|used| {
                    !free.contains(&used.mention.local) || is_settled(used) || !may_move(used)
                })
            })
    }

    fn needs_no_coercion(&self, operand: &Expr) -> bool {
        matches!(operand, Expr::Lit(_) | Expr::Closure(_))
            || guesses::hint_of_value(operand, self.cx) == TypeHint::Scalar
    }

    /// `println!` and the like drop the temporaries of their arguments themselves.
    fn macro_in_own_scope(&mut self, expr: &mut Expr) {
        let result = self.cx.generated_local("value", Origin::Operand);
        let home = self.scopes.len() - 1;
        self.scoped(ScopeKind::Temporary, |this| {
            let mut operands = ir::operands(expr, this.cx).unwrap_or_default();
            let last =
                operands.iter().rposition(|operand| this.cx.suspends(operand.expr)).unwrap_or(0);
            operands.drain(..last).for_each(|operand| this.spill(operand.expr));
            operands
                .into_iter()
                .for_each(|operand| *operand.expr = this.value(ir::take(operand.expr)));
            let stmt = this.cx.bind(result, ir::take(expr));
            this.run(stmt);
            this.declare_in(home, result);
        });
        *expr = self.cx.moved(result, Span::call_site());
    }

    /// Evaluates an operand into a new local.
    pub(super) fn spill(&mut self, operand: &mut Expr) {
        if !self.is_constant(operand) {
            self.spill_now(operand);
        }
    }

    fn spill_now(&mut self, operand: &mut Expr) {
        let is_stored = self.is_cut(operand);
        *operand = self.value(ir::take(operand));
        if !is_stored {
            self.keep_temporaries(operand);
            let span = first_span(operand);
            let local = self.store_operand("operand", ir::take(operand));
            *operand = self.cx.moved(local, span);
        }
    }

    /// While the place suspends, rustc has not yet built a tuple or an array, nor made a constant.
    fn spill_assigned(&mut self, value: &mut Expr) {
        let is_constant = |value: &Expr| match value {
            Expr::Path(path) => !path.path.is_ident("None") && self.cx.mentioned(value).is_none(),
            _ => matches!(value, Expr::Const(_)),
        };
        match value {
            Expr::Paren(paren) => return self.spill_assigned(&mut paren.expr),
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => {
                return elems.iter_mut().for_each(|element| self.spill(element));
            }
            _ => {}
        }
        // It does make a unit struct, which looks the same.
        if is_constant(if let Expr::Repeat(repeat) = &*value { &repeat.expr } else { value }) {
            let proof = locate(self.cx.runtime("assigned_constant"), first_span(value));
            *value = ir::call(proof, [ir::take(value)]);
        }
        self.spill(value);
    }

    pub(super) fn store_operand(&mut self, name: &str, value: Expr) -> LocalId {
        let local = self.cx.generated_local(name, Origin::Operand);
        let stmt = self.cx.bind(local, value);
        self.run(stmt);
        self.declare(local);
        local
    }

    /// A receiver that the call may consume is moved before the arguments are evaluated.
    fn evaluate_receiver(&mut self, call: &mut Expr, called: Option<&Called>) -> Option<Receiver> {
        let is_marker = self.cx.node(call).is_some();
        let (receiver, method, args) =
            ir::call_parts(call).filter(|_| !is_marker && !self.cx.options.is_by_value())?;
        let is_item = method.is_none()
            && matches!(receiver, Expr::Path(_))
            && self.cx.mentioned(receiver).is_none();
        if is_item
            || !args.iter().any(|arg| self.cx.suspends(arg))
            || !Place::of(receiver).is_whole()
        {
            return None;
        }
        self.evaluate_place(receiver, false);
        let is_borrowed =
            method.is_some_and(|it| guesses::borrows_container(it, receiver, self.cx));
        let owner = guesses::movable_receiver(receiver, self.cx).filter(|_| !is_borrowed)?;
        match guesses::receiver_use(
            method,
            args.iter(),
            self.cx[owner].origin == Origin::Temporary,
            self.cx,
        ) {
            ReceiverUse::Borrowed => return None,
            ReceiverUse::Consumed => {
                let (at, value) = (
                    first_span(receiver),
                    self.cx.call(Node::Value, Span::call_site(), [ir::take(receiver)]),
                );
                *receiver = ir::consumed(value, method, at, self.cx);
                let Expr::Field(packed) = receiver else { return None };
                let local = self.store_operand("receiver", ir::take(&mut packed.base));
                *packed.base = self.cx.moved(local, at);
                return Some(Receiver::Evaluated);
            }
            ReceiverUse::Unknown => {
                self.check_deref_chain(receiver, called.map_or(Next::Deref, Next::Call))
            }
        }
        let mut outline = call.clone();
        ir::call_parts(&mut outline)?.2.iter_mut().for_each(|arg| *arg = ir::unit());
        let receiver = self.cx.call(Node::Receiver, Span::call_site(), [outline]);
        Some(Receiver::Method(self.store_operand("method", receiver)))
    }

    fn call_through(&mut self, method: LocalId, mut call: Expr) -> Expr {
        let args =
            ir::call_parts(&mut call).map(|(.., args)| std::mem::take(args)).unwrap_or_default();
        let method = self.cx.moved(method, Span::call_site());
        ir::method_call(method, "call", Span::call_site(), [ir::tuple(args)])
    }

    pub(super) fn never_run(&mut self, expr: Expr) -> syn::Stmt {
        let closure = self.cx.call(Node::NeverRun, Span::call_site(), [expr]);
        ir::statement(ir::call(self.cx.runtime("infer_from"), [closure]))
    }
}
