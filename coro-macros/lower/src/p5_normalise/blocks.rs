//! Blocks and their statements.

use proc_macro2::Span;
use quote::ToTokens;
use syn::token::Brace;
use syn::visit_mut::VisitMut;
use syn::{Block, Expr, Pat, Stmt};

use super::branches::Case;
use super::dead_code::{WithoutSuspensions, may_finish};
use super::jumps::Breakable;
use super::{Destination, Normaliser, PointKind, ScopeKind, Sink, Step};
use crate::guesses;
use crate::ir::{self, LocalId, Node, Origin};
use crate::prepare::Edition;

impl Normaliser<'_> {
    /// As [`Self::store`], for an expression that is a temporary scope.
    pub(super) fn store_scoped(&mut self, expr: Expr, to: Destination) {
        self.scoped(ScopeKind::Temporary, |this| {
            this.store(expr, Destination { ends_scope: true, ..to })
        });
    }

    /// As [`Self::store_scoped`], for a tail or the right side of `&&` or `||`.
    pub(super) fn store_root(&mut self, mut expr: Expr, to: Destination) {
        if !self.mixes_operands_and_temporaries(&mut expr) {
            return self.store_scoped(expr, to);
        }
        self.scoped(ScopeKind::Temporary, |this| {
            let value = this.root_value(expr);
            this.finish(value, Destination { ends_scope: true, ..to });
        });
    }

    /// As [`Self::value`]. What is left stays the root of a temporary scope, wherever it is put.
    pub(super) fn root_value(&mut self, mut expr: Expr) -> Expr {
        self.is_root = self.mixes_operands_and_temporaries(&mut expr);
        let mut value = self.value(expr);
        if !self.mixes_operands_and_temporaries(&mut value) {
            return value;
        }
        ir::block_expr(ir::block(vec![Stmt::Expr(value, None)]))
    }

    /// Whether an operand that may have a destructor comes before one with a temporary.
    fn mixes_operands_and_temporaries(&self, expr: &mut Expr) -> bool {
        if let Expr::Paren(paren) = expr {
            return self.mixes_operands_and_temporaries(&mut paren.expr);
        }
        let is_plain = self.cx.node(expr).is_none() && !self.is_cut(expr);
        let mut operands = ir::operands(expr, self.cx).into_iter().flatten().filter(|_| is_plain);
        let may_drop = |operand: &ir::Operand<'_>| {
            let hint = guesses::hint_of_value(operand.expr, self.cx);
            matches!(operand.access, ir::Access::Value | ir::Access::Receiver)
                && !hint.is_copy()
                && !hint.is_reference()
        };
        operands.any(|operand| may_drop(&operand))
            && operands.any(|operand| self.has_temporaries(operand.expr))
    }

    /// Evaluates `expr`, and sends its value to `to`.
    pub(super) fn store(&mut self, expr: Expr, to: Destination) {
        let has_items = |block: &Block| {
            block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_)) || self.may_hide_item(stmt))
        };
        match expr {
            Expr::Paren(paren) if self.cx.suspends(&paren.expr) => self.store(*paren.expr, to),
            // The braces of a branch would only be in the way.
            Expr::Block(block)
                if block.label.is_none() && to.ends_scope && !has_items(&block.block) =>
            {
                self.block(block.block, to)
            }
            // In each branch, the constructor passes on the type that is expected of it.
            Expr::Call(mut call) if to.sink.is_wanted() && self.wraps_branches(&call) => {
                let value = call.args.pop().unwrap_or_else(ir::unit);
                self.cx.standard_names.insert(call.func.to_token_stream().to_string());
                self.constructors.push((call, to.constructor));
                self.store(
                    value,
                    Destination { constructor: Some(self.constructors.len() - 1), ..to },
                );
            }
            _ if !self.is_cut(&expr) => {
                let value = self.value(expr);
                self.finish(value, to);
            }
            Expr::Block(syn::ExprBlock { label: None, block, .. }) => self.block(block, to),
            Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
                self.joining(to, PointKind::Join, |this, exit| {
                    this.breakables.push(Breakable { label: Some(label.name), exit, head: None });
                    this.block(block, to);
                    this.breakables.pop();
                })
            }
            Expr::Unsafe(block) => {
                self.must_be_in_place.get_or_insert(block.unsafe_token.span);
                self.scoped(ScopeKind::Unsafe, |this| this.statements(block.block, to));
            }
            _ => self.branching(expr, to),
        }
    }

    fn wraps_branches(&self, call: &syn::ExprCall) -> bool {
        let is_standard =
            guesses::is_standard_constructor(&call.func.to_token_stream().to_string());
        is_standard
            && call.args.len() == 1
            && (self.is_cut(&call.args[0])
                || matches!(&call.args[0], Expr::Call(inner) if self.wraps_branches(inner)))
    }

    /// `value`, inside the constructors that `to` still has to apply.
    pub(super) fn constructed(&self, value: Expr, to: Destination) -> Expr {
        let Some((call, outer)) = to.constructor.map(|index| self.constructors[index].clone())
        else {
            return value;
        };
        let wrapped = Expr::Call(syn::ExprCall { args: [value].into_iter().collect(), ..call });
        self.constructed(wrapped, Destination { constructor: outer, ..to })
    }

    /// Sends a value whose suspensions have been taken out.
    pub(super) fn finish(&mut self, mut value: Expr, to: Destination) {
        if !to.ends_scope {
            self.keep_temporaries(&mut value);
        } else if let Some(oldest) = self.outlived_local()
            && self.has_temporaries(&mut value)
        {
            self.declare_sink(to.sink);
            let value = self.constructed(value, to);
            self.push(Step::Tail { oldest, braces: self.old_braces, value, sink: to.sink });
            return self
                .finish(ir::unit(), Destination { sink: Sink::Unit, constructor: None, ..to });
        }
        self.deliver(value, to).into_iter().for_each(|stmt| self.run(stmt));
    }

    pub(super) fn block(&mut self, block: Block, to: Destination) {
        self.scoped(ScopeKind::Block, |this| this.statements(block, to));
    }

    /// Fills the current scope with the contents of a block.
    fn statements(&mut self, Block { brace_token, mut stmts }: Block, to: Destination) {
        self.scope().braces = brace_token;
        let last_suspension =
            stmts.iter().rposition(|stmt| self.cx.statements_suspend(std::slice::from_ref(stmt)));
        // An item that a macro declares must have the same scope in the step and in the twin. So the rest
        // of the block gets braces of its own, which both keep.
        let after_last = last_suspension.map_or(stmts.len(), |last| last + 1);
        if let Some(first) = stmts[after_last..].iter().position(|stmt| self.may_hide_item(stmt)) {
            let rest = Block { brace_token, stmts: stmts.split_off(after_last + first) };
            stmts.push(Stmt::Expr(ir::block_expr(rest), None));
        }
        let (last_index, was_dead) = (stmts.len().saturating_sub(1), self.is_dead);
        let (mut tail, mut has_diverged) = (None, false);
        let ends_in_suspension = last_suspension == Some(last_index)
            && matches!(stmts.last(), Some(Stmt::Expr(_, Some(_))));
        let has_jump = |stmt: &Stmt| matches!(stmt, Stmt::Expr(Expr::Return(_) | Expr::Loop(_), _));
        let must_diverge = ends_in_suspension
            && to.sink == Sink::Return
            && !self.returns_unit
            && !stmts.iter().any(has_jump);
        for (index, mut stmt) in stmts.drain(..).enumerate() {
            if has_diverged {
                WithoutSuspensions(self.cx).visit_stmt_mut(&mut stmt);
            }
            match stmt {
                Stmt::Expr(value, None) if index == last_index => tail = Some(value),
                // Only rustc knows whether the last statement diverges, or the block's value is `()`.
                Stmt::Expr(last, semicolon)
                    if index == last_index && !has_diverged && self.may_be_value(&last, to) =>
                {
                    let stmts = vec![Stmt::Expr(last, semicolon)];
                    let mut last = ir::block_expr(Block { brace_token, stmts });
                    self.retarget(&mut last);
                    tail = Some(ir::parenthesised(last, Span::call_site()));
                }
                // The block has no value, so this macro has to be what rustc takes for its end.
                Stmt::Expr(call, Some(_))
                    if must_diverge && !has_diverged && guesses::panics(&call, self.cx) =>
                {
                    let mut proved = ir::call(self.cx.runtime("diverges"), [call]);
                    self.retarget(&mut proved);
                    self.run(ir::statement(proved));
                    self.run_never();
                    (has_diverged, self.is_dead) = (true, true);
                }
                stmt => {
                    let start = self.scope().steps.len();
                    self.statement(stmt, Some(index) <= last_suspension);
                    let steps = &self.scopes[self.scopes.len() - 1].steps[start..];
                    has_diverged |= !may_finish(steps, self.cx);
                    self.is_dead |= has_diverged;
                }
            }
        }
        match tail {
            Some(tail) => self.tail(tail, brace_token, to),
            None if has_diverged => {}
            None => self.finish(ir::unit(), to),
        }
        self.is_dead = was_dead;
    }

    /// Whether the statement is an unknown macro. By value, rustc checks whatever that declares as it runs.
    fn may_hide_item(&self, stmt: &Stmt) -> bool {
        let Stmt::Expr(call, Some(_)) = stmt else { return false };
        !self.cx.options.is_by_value()
            && matches!(self.cx.node(call), Some(Node::Unknown(it)) if !it.call.path.is_ident("panic"))
    }

    /// Whether a block that ends in the statement `last;` may need it to diverge, to have its type.
    fn may_be_value(&self, last: &Expr, to: Destination) -> bool {
        let needs_value = to.constructor.is_some()
            || (to.sink.is_wanted() && !(to.sink == Sink::Return && self.returns_unit));
        needs_value
            && !self.cx.suspends(last)
            && !ir::diverges(last, self.cx)
            && !matches!(last, Expr::Break(_) | Expr::Continue(_))
    }

    fn tail(&mut self, mut tail: Expr, braces: Brace, to: Destination) {
        let is_mixed = self.mixes_operands_and_temporaries(&mut tail);
        let is_affected = (is_mixed || !to.ends_scope || self.outlived_local().is_some())
            && self.has_temporaries(&mut tail);
        if is_affected && self.editions.at(braces.span.open()) < Edition::E2024 {
            self.old_braces = braces;
            self.store(tail, to);
        } else {
            self.store_root(tail, to);
        }
    }

    /// `is_cut_off` says that the block suspends in or after the statement.
    fn statement(&mut self, stmt: Stmt, is_cut_off: bool) {
        match stmt {
            Stmt::Local(local) => self.let_statement(local, is_cut_off),
            Stmt::Expr(mut expr, semicolon) if !self.cx.suspends(&expr) => {
                self.retarget(&mut expr);
                if is_cut_off {
                    self.confine_macro(&mut expr);
                }
                self.run(Stmt::Expr(expr, semicolon));
            }
            Stmt::Expr(expr, semicolon) => self.scoped(ScopeKind::Temporary, |this| {
                if matches!(this.cx.node(&expr), Some(Node::Wait(_))) {
                    this.wait(expr, false);
                } else if semicolon.is_some()
                    && this.is_cut(&expr)
                    && ir::may_have_value(&expr, this.cx)
                {
                    this.stored_operand(expr);
                } else {
                    let sink = if semicolon.is_some() { Sink::Drop } else { Sink::Unit };
                    this.store(expr, Destination::of(sink));
                }
            }),
            Stmt::Item(_) | Stmt::Macro(_) => self.run(stmt),
        }
    }

    /// A `let` that a macro hides would end with the arm. In parentheses it is an error. If those become braces,
    /// the source twin looks for it.
    fn confine_macro(&mut self, call: &mut Expr) {
        if matches!(self.cx.node(call), Some(Node::Unknown(_))) {
            guesses::enclose_if_statements(call, self.cx);
            *call = ir::parenthesised(ir::take(call), Span::call_site());
        }
    }

    /// Evaluates a block or a branch into a new local.
    pub(super) fn stored_operand(&mut self, expr: Expr) -> Expr {
        let local = self.cx.generated_local("value", Origin::Operand);
        self.store_in(local, self.scopes.len() - 1, expr, false);
        self.cx.moved(local, Span::call_site())
    }

    fn store_in(&mut self, local: LocalId, home: usize, expr: Expr, ends_scope: bool) {
        self.homes.insert(local, home);
        let to = Destination { ends_scope, ..Destination::of(Sink::Local(local)) };
        self.store(expr, to);
        if !self.scopes[home].all().any(|declared| declared == local) {
            // No branch gives a value, and the local still needs a type.
            let never = self.cx.call(Node::Never, Span::call_site(), []);
            let write = to.sink.statement(never, self.cx);
            self.run(write);
        }
        self.declare_sink(Sink::Local(local));
        let assume_init = self.cx.call(Node::AssumeInit(local), Span::call_site(), []);
        self.run(ir::statement(assume_init));
    }

    fn let_statement(&mut self, mut local: syn::Local, is_cut_off: bool) {
        let block = self.scopes.len() - 1;
        let bindings = self.cx.bindings(&local.pat);
        let declare = |this: &mut Self| {
            bindings.iter().for_each(|binding| this.declare_in(block, binding.local))
        };
        let Some(mut init) = local.init.take() else {
            declare(self);
            return self.run(Stmt::Local(local));
        };
        let older = self.scope().all().count();
        if is_cut_off {
            self.keep_extended(&mut init.expr, block);
        }
        let mut extended = Vec::from_iter(self.scope().all().skip(older));
        extended.retain(|&local| self.cx[local].origin == Origin::Temporary);
        self.scoped(ScopeKind::Temporary, |this| {
            if let Some((_, otherwise)) =
                init.diverge.take_if(|(_, otherwise)| this.cx.suspends(otherwise))
            {
                return this.let_else(local.pat, *init.expr, *otherwise, extended, declare);
            }
            if let [binding] = bindings[..]
                && ir::pattern::plain_binding(&local.pat).is_some()
                && (this.is_cut(&init.expr)
                    || matches!(&*init.expr, Expr::Call(call) if this.wraps_branches(call)))
            {
                this.run(Stmt::Local(local));
                // The value counts as the local's before the statement's temporaries drop.
                return this.store_in(binding.local, block, *init.expr, false);
            }
            *init.expr = this.value(ir::take(&mut init.expr));
            // If a temporary panics as it drops, the others still drop before the bindings.
            let mut kept = Vec::from_iter(this.scope().all());
            kept.retain(|&local| this.cx[local].origin == Origin::Temporary);
            let is_place = ir::base_of(&init.expr).is_some()
                || matches!(this.cx.node(&*init.expr), Some(Node::Local(_) | Node::Temporary(_)));
            let has_others = match ir::access_of(&local.pat) {
                ir::Access::Value => this.has_temporaries(&mut init.expr),
                _ => !is_place && !bindings.is_empty(),
            };
            if !kept.is_empty() && has_others {
                *init.expr = this.cx.call(
                    Node::EndWithStatement(kept),
                    Span::call_site(),
                    [ir::take(&mut init.expr)],
                );
            }
            if let Some((_, otherwise)) = &mut init.diverge {
                this.retarget(otherwise);
                let temporaries = Vec::from_iter(extended.into_iter().chain(this.scope().all()));
                if let (Expr::Block(otherwise), false) = (&mut **otherwise, temporaries.is_empty())
                {
                    let end = this.cx.call(Node::End(temporaries), Span::call_site(), []);
                    otherwise.block.stmts.insert(0, ir::statement(end));
                }
            }
            this.run(Stmt::Local(syn::Local { init: Some(init), ..local }));
            declare(this);
        });
    }

    /// `let pattern = value else { suspends };` is `if let pattern = value { goto after } suspends`.
    fn let_else(
        &mut self,
        pat: Pat,
        value: Expr,
        otherwise: Expr,
        extended: Vec<LocalId>,
        declare: impl FnOnce(&mut Self),
    ) {
        self.must_be_in_place.get_or_insert(crate::syntax::tokens::first_span(&otherwise));
        let (pat, value) = match pat {
            Pat::Type(syn::PatType { pat, ty, .. }) => {
                let temporary = self.cx.runtime("temporary");
                (*pat, ir::call(quote::quote!(#temporary::<#ty>), [value]))
            }
            pat => (pat, value),
        };
        let after = self.new_point(PointKind::Join);
        let steps = self.steps_of(|this| {
            this.scoped(ScopeKind::Temporary, |this| {
                let value = this.scrutinee(value, &[Case { pat: &pat, suspends: false }], false);
                declare(this);
                let jump = this.jump(after);
                this.push(Step::If(ir::let_expr(pat, value), vec![Step::Run(jump)]));
            });
            if !extended.is_empty() {
                let end = this.cx.call(Node::End(extended), Span::call_site(), []);
                this.run(ir::statement(end));
            }
            this.store_scoped(otherwise, Destination::of(Sink::Drop));
            this.run_never();
        });
        self.push(Step::Block(after, steps));
    }

    /// Ends steps that rustc knows, from the source twin, to be unreachable.
    pub(super) fn run_never(&mut self) {
        let never = self.cx.call(Node::Never, Span::call_site(), []);
        self.run(ir::statement(never));
    }
}
