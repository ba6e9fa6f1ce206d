//! Pass 4: names the temporaries that are alive at a suspension.
//!
//! A temporary lives to the end of its statement, or of its block if a `let` extends it. Afterwards
//! each one that a state must hold is a local, and is listed by the scope that ends its life.
//!
//! ```text
//! await_task!(send(&make()));  →  scope [temp] { await_task!(send(&(temp = make()))); }
//! ```

use std::mem;

use quote::quote;

use crate::methods;
use crate::patterns::{Dismantled, Refs, destructor_checks, dismantle};
use crate::source::locate;
use crate::tree::*;

pub fn name_temporaries(body: &mut Body, cx: &mut Context) {
    Namer { cx, statement: Vec::new(), extended: Vec::new() }.block(&mut body.block, None);
}

struct Namer<'a> {
    cx: &'a mut Context,
    /// Of the innermost scope, oldest first.
    statement: Vec<LocalId>,
    /// Of the innermost `let`.
    extended: Vec<LocalId>,
}

/// Whether a suspension follows within the life of a temporary made here.
#[derive(Clone, Copy, Default)]
struct Ahead {
    in_statement: bool,
    /// `Some` where a `let` would extend the temporary.
    in_block: Option<bool>,
    /// The expression is all there is to its scope, and its value does not drop there.
    is_whole: bool,
}

impl Ahead {
    fn operand(in_statement: bool) -> Self {
        Self { in_statement, ..Self::default() }
    }

    fn whole(in_block: Option<bool>) -> Self {
        Self { in_statement: false, in_block, is_whole: true }
    }
}

/// Why a value is needed as a place.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// Something may point at the value, and change it.
    Exclusive,
    Shared,
    /// A copy would do as well.
    Glance,
}

impl Namer<'_> {
    fn collect(&mut self, walk: impl FnOnce(&mut Self)) -> Vec<LocalId> {
        let outer = mem::take(&mut self.statement);
        walk(self);
        mem::replace(&mut self.statement, outer)
    }

    /// Walks `expr`, whose temporaries die with it.
    fn enclose(&mut self, expr: &mut Expr, walk: impl FnOnce(&mut Self, &mut Expr)) {
        let temporaries = self.collect(|this| walk(this, expr));
        if !temporaries.is_empty() {
            *expr = Expr::generated(Kind::Scope { temporaries, inner: Box::new(expr.take()) });
        }
    }

    /// A tail or a condition is a scope by itself. So if it is a call, its operands and its
    /// temporaries drop in one sequence. In a statement or an arm, all the operands drop first.
    fn scope(&mut self, expr: &mut Expr, ahead: Ahead) {
        self.enclose(expr, |this, expr| {
            let is_mixed =
                !expr.extends_temporary() && expr.mixes_operands_and_temporaries(&this.cx.locals);
            // Once one operand is spilled, they all are, so every temporary needs a name.
            let spills =
                is_mixed && expr.unparenthesised().as_form().is_some_and(Form::spills_arguments);
            this.expr(expr, Ahead { in_statement: spills, ..ahead });
            if is_mixed {
                let (hole, operands) = (hole(0), vec![Operand::value(expr.take())]);
                *expr = Expr::form(Role::OwnScope, quote!(({ #hole })), operands);
            }
        });
    }

    fn block(&mut self, block: &mut Block, in_block: Option<bool>) {
        let before = block.before_last_suspension();
        for (index, stmt) in block.stmts.iter_mut().enumerate() {
            match stmt {
                Stmt::Let(binding) => self.let_statement(binding, index < before),
                Stmt::Expr { expr, semi } => self.enclose(expr, |this, expr| {
                    this.expr(expr, Ahead { is_whole: !*semi, ..Ahead::default() })
                }),
                _ => {}
            }
        }
        if let Some(tail) = &mut block.tail {
            self.scope(tail, Ahead::whole(in_block));
        }
    }

    fn let_statement(&mut self, binding: &mut Let, suspension_follows: bool) {
        let Some(init) = &mut binding.init else { return };
        let outer = mem::take(&mut self.extended);
        let is_whole =
            binding.pattern.simple().is_some_and(|id| !self.cx.locals[id].shape.may_need_drop());
        let ahead = Ahead { in_statement: false, in_block: Some(suspension_follows), is_whole };
        let borrows = binding.pattern.borrows(&self.cx.locals);
        binding.temporaries = self.collect(|this| match borrows {
            true => this.place(init, Need::Exclusive, ahead),
            false => this.value(init, ahead),
        });
        binding.extended = mem::replace(&mut self.extended, outer);
        binding.otherwise.iter_mut().for_each(|otherwise| self.block(otherwise, None));
    }

    fn expr(&mut self, expr: &mut Expr, ahead: Ahead) {
        if !expr.suspends && !ahead.in_statement && ahead.in_block != Some(true) {
            return;
        }
        // The value of a branch that suspends reaches its `let` only in a later arm.
        let in_block = ahead.in_block.map(|follows| follows || expr.suspends);
        match &mut expr.kind {
            Kind::Form(form) if form.role.projects() => self.value(expr, ahead),
            Kind::Form(form) if form.role.is_scope() => self.enclose(expr, |this, expr| {
                if let Kind::Form(form) = &mut expr.kind {
                    this.form(form, Ahead::default());
                }
            }),
            Kind::Form(form) => self.form(form, ahead),
            Kind::UnknownMacro(_) if ahead.in_statement => {
                let message = "this macro may leave temporaries that live across a suspension; \
                               bind its value with `let` first";
                self.cx.error(expr.span, message);
            }
            Kind::Block { block, .. } => self.block(block, in_block),
            Kind::If(branch) => {
                self.links(&mut branch.links, branch.then.suspends());
                self.block(&mut branch.then, in_block);
                branch
                    .otherwise
                    .iter_mut()
                    .for_each(|otherwise| self.scope(otherwise, Ahead::whole(in_block)));
            }
            Kind::Match(branch) => self.match_expression(branch, Ahead { in_block, ..ahead }),
            Kind::Loop(_) => self.enclose(expr, Self::loop_expression),
            Kind::Suspend(_) => {
                expr.for_each_child_mut(&mut |child, _| self.expr(child, Ahead::operand(true)))
            }
            Kind::Try(value) => self.expr(value, Ahead::operand(ahead.in_statement)),
            Kind::Lazy { .. } => {
                expr.for_each_child_mut(&mut |child, _| self.scope(child, Ahead::whole(None)))
            }
            _ => expr.for_each_child_mut(&mut |child, _| self.expr(child, Ahead::default())),
        }
    }

    fn loop_expression(&mut self, expr: &mut Expr) {
        let Kind::Loop(looping) = &mut expr.kind else { return };
        let suspends = looping.body.suspends();
        match &mut looping.head {
            LoopHead::Always => {}
            LoopHead::While(links) => self.links(links, suspends),
            LoopHead::For(_, iterable) => self.expr(iterable, Ahead::operand(suspends)),
        }
        self.block(&mut looping.body, None);
    }

    fn form(&mut self, form: &mut Form, ahead: Ahead) {
        let last = form.operands.iter().rposition(|operand| operand.expr.suspends).unwrap_or(0);
        if ahead.in_statement || last > 0 {
            self.decide_receiver(form);
        }
        let extends = matches!(form.role, Role::Aggregate | Role::Reference | Role::Pin);
        let is_exclusive = match &form.role {
            Role::Method(name) => name.to_string().ends_with("_mut"),
            role => form.shape == Shape::MutRef || *role == Role::Pin,
        };
        for (index, operand) in form.operands.iter_mut().enumerate() {
            let in_block =
                ahead.in_block.filter(|_| extends).map(|follows| follows || index < last);
            let ahead = Ahead { in_block, ..Ahead::operand(ahead.in_statement || index < last) };
            let need = match operand.access {
                _ if is_exclusive && index == 0 && (extends || operand.access != Access::Value) => {
                    Need::Exclusive
                }
                Access::Value => {
                    self.value(&mut operand.expr, ahead);
                    continue;
                }
                Access::Look if extends => Need::Shared,
                Access::Borrow => Need::Shared,
                _ => Need::Glance,
            };
            if form.role == Role::Pin {
                self.value(&mut operand.expr, Ahead::operand(ahead.in_statement));
                self.name(&mut operand.expr, ahead);
                if matches!(operand.expr.kind, Kind::Temporary { .. }) {
                    operand.access = Access::Borrow;
                }
            } else {
                self.place(&mut operand.expr, need, ahead);
            }
        }
    }

    /// A temporary that a method consumes needs no name.
    fn decide_receiver(&mut self, form: &mut Form) {
        let (Role::Method(name), Some(receiver)) = (&form.role, form.operands.first()) else {
            return;
        };
        let shape = receiver.expr.shape(&self.cx.locals);
        if receiver.access == Access::Receiver && !receiver.expr.is_place() && shape.may_need_drop()
        {
            let consumes = methods::consumes(name);
            if consumes || form.infers_closure_params() {
                form.decide_receiver(consumes, self.cx);
            }
        }
    }

    /// Reading a part of a temporary leaves the rest of it alive.
    fn value(&mut self, expr: &mut Expr, ahead: Ahead) {
        match &mut expr.kind {
            Kind::Form(form) if form.role == Role::Paren => {
                self.value(&mut form.operands[0].expr, ahead)
            }
            Kind::Form(form) if form.role.projects() => {
                let is_field = form.role != Role::Index;
                self.place(expr, Need::Glance, Ahead::operand(ahead.in_statement));
                if is_field && matches!(expr.root().kind, Kind::Temporary { .. }) {
                    *expr = Expr::call(self.cx.names.runtime("copied"), expr.take());
                }
            }
            _ => self.expr(expr, ahead),
        }
    }

    fn place(&mut self, expr: &mut Expr, need: Need, ahead: Ahead) {
        if let Kind::Form(form) = &mut expr.kind
            && form.role.projects()
        {
            let later = form.operands.get(1).is_some_and(|index| index.expr.suspends);
            let in_block = ahead.in_block.map(|follows| follows || later);
            let base = &mut form.operands[0].expr;
            let is_pointer = matches!(
                base.shape(&self.cx.locals),
                Shape::SharedRef | Shape::Str | Shape::MutRef
            );
            let need = if is_pointer && form.role != Role::Paren { Need::Glance } else { need };
            self.place(
                base,
                need,
                Ahead { in_block, ..Ahead::operand(ahead.in_statement || later) },
            );
            for index in &mut form.operands[1..] {
                self.value(&mut index.expr, Ahead::operand(ahead.in_statement));
            }
            return;
        }
        self.expr(expr, Ahead { is_whole: false, ..ahead });
        let shape = expr.shape(&self.cx.locals);
        let is_free = match need {
            Need::Exclusive => false,
            Need::Shared => expr.is_constant(),
            Need::Glance => expr.is_constant() || (!shape.may_need_drop() && shape != Shape::Copy),
        };
        if !expr.is_place() && !is_free {
            self.name(expr, ahead);
        }
    }

    fn name(&mut self, expr: &mut Expr, ahead: Ahead) {
        if !ahead.in_block.unwrap_or(ahead.in_statement) {
            return;
        }
        let local = self.cx.generate("temp", Origin::Temporary, expr.shape(&self.cx.locals));
        self.cx.unpromoted.extend(expr.as_form().and_then(|form| form.promotable));
        if ahead.in_block.is_some() { &mut self.extended } else { &mut self.statement }.push(local);
        let span = expr.span;
        *expr = Expr::new(Kind::Temporary { local, value: Box::new(expr.take()) }, span);
    }

    fn links(&mut self, links: &mut [Link], branch_suspends: bool) {
        for Link { pattern, value, temporaries } in links {
            match pattern {
                None => self.scope(value, Ahead::whole(None)),
                Some(pattern) => {
                    *temporaries = self.collect(|this| {
                        this.scrutinee(value, &mut [pattern], branch_suspends);
                    });
                }
            }
        }
    }

    fn match_expression(&mut self, branch: &mut Match, ahead: Ahead) {
        let crosses = ahead.in_statement || branch.arms.iter().any(MatchArm::suspends);
        let mut patterns = Vec::from_iter(branch.arms.iter_mut().map(|arm| &mut arm.pattern));
        let mut leftovers =
            self.scrutinee(&mut branch.scrutinee, &mut patterns, crosses).into_iter();
        for arm in &mut branch.arms {
            self.enclose(&mut arm.body, |this, body| this.expr(body, Ahead::whole(ahead.in_block)));
            // The scrutinee outlives the arms, unless the `match` is all there is to its scope.
            for leftover in leftovers.next().filter(|_| !ahead.is_whole).unwrap_or_default() {
                let heir = self.cx.generate("temp", Origin::Temporary, Shape::Unknown);
                self.statement.push(heir);
                let leftover = self.cx.last_use(leftover);
                arm.make_block(self.cx).stmts.insert(0, self.cx.assign(heir, leftover));
            }
        }
    }

    /// Returns the leftovers of each pattern, if the value is a temporary that they take apart.
    fn scrutinee(
        &mut self,
        value: &mut Expr,
        patterns: &mut [&mut Pattern],
        crosses: bool,
    ) -> Vec<Vec<LocalId>> {
        let ahead = Ahead::operand(crosses);
        let borrows = patterns.iter().any(|pattern| pattern.borrows(&self.cx.locals));
        let is_owned = !value.is_place() && value.shape(&self.cx.locals).may_need_drop();
        let all = patterns.iter().map(|pattern| dismantle(pattern, Refs::Prevent, self.cx));
        let Some(all) = (crosses && is_owned).then(|| all.collect::<Option<Vec<_>>>()).flatten()
        else {
            self.place(value, if borrows { Need::Exclusive } else { Need::Glance }, ahead);
            if matches!(value.unparenthesised().kind, Kind::Temporary { .. }) {
                patterns.iter().for_each(|pattern| self.cx.locals.forbid_moves(&pattern.bindings));
            }
            return Vec::new();
        };
        self.value(value, ahead);
        let taken_apart =
            Vec::from_iter(all.iter().flat_map(|one| one.taken_apart.iter().cloned()));
        for check in destructor_checks(&taken_apart, self.cx) {
            let (check_value, hole) = (self.cx.names.runtime("check_value"), hole(0));
            let span = value.span;
            let operands = vec![Operand::value(value.take())];
            *value = Expr::form(
                Role::Transparent,
                locate(quote!(#check_value(#hole, #check)), span),
                operands,
            );
        }
        let replace = |(pattern, one): (&mut &mut Pattern, Dismantled)| {
            **pattern = one.pattern;
            one.leftovers.into_iter().map(|leftover| leftover.local).collect()
        };
        patterns.iter_mut().zip(all).map(replace).collect()
    }
}
