//! Operands that Rust evaluates before a later one suspends.
//!
//! A value is *spilled* into a local. A place is *deferred*: `log.push(await_task!(..))` borrows
//! `log` only once the argument is there, since we cannot tell which kind of borrow it needs.

use quote::quote;

use super::Normaliser;
use crate::tree::*;

impl Normaliser<'_> {
    pub(super) fn form(&mut self, mut expr: Expr) -> Expr {
        let Kind::Form(form) = &mut expr.kind else { return expr };
        let is_wrapper = matches!(form.role, Role::OwnScope | Role::Paren);
        let mut undeclared =
            if is_wrapper { Vec::new() } else { std::mem::take(&mut self.undeclared) };
        if form.role == Role::Compound {
            self.declare(&std::mem::take(&mut undeclared));
            self.order_compound(form);
        }
        let spills_all = !undeclared.is_empty() && form.spills_arguments();
        let last = if spills_all { form.operands.len() } else { last_suspending(form) };
        for index in 0..last {
            let made = undeclared
                .iter()
                .rposition(|&temporary| makes(&form.operands[index].expr, temporary));
            self.declare(&Vec::from_iter(undeclared.drain(..made.map_or(0, |newest| newest + 1))));
            let treatment = treatment(form, index, self.cx);
            let value = self.value(form.operands[index].expr.take());
            let later = &form.operands[index + 1..];
            form.operands[index].expr = match treatment {
                Treatment::Spill => {
                    let is_coerced = form.coerces_operands()
                        && form.operands[index].access == Access::Value
                        && value.may_coerce_by_deref(&self.cx.locals);
                    let spilled = self.spill(value, later);
                    if is_coerced && spilled.as_local().is_some() {
                        self.check_coercion(&spilled);
                    }
                    spilled
                }
                Treatment::Defer => {
                    let calls_method = matches!(
                        form.operands[index].access,
                        Access::Receiver | Access::BorrowedReceiver
                    );
                    let is_function = form.role == Role::Call && value.as_local().is_none();
                    self.defer(
                        value,
                        later,
                        (calls_method && !is_function) || form.role == Role::Index,
                    )
                }
                Treatment::StartCall => self.start_call(form, value),
            };
        }
        self.declare(&undeclared);
        if let Some(operand) = form.operands.get_mut(last) {
            operand.expr = self.value(operand.expr.take());
        }
        expr.suspends = false;
        expr
    }

    fn spill(&mut self, mut value: Expr, later: &[Operand]) -> Expr {
        if is_stable(&value, later, self.cx) {
            return value;
        }
        if let Kind::Form(form) = &mut value.kind
            && form.role == Role::Consumed
        {
            form.operands[0].expr = self.spill(form.operands[0].expr.take(), later);
            return value;
        }
        let shape = value.shape(&self.cx.locals);
        if shape == Shape::MutRef && value.as_local().is_some_and(|mention| !mention.last) {
            value = value.dereferenced().borrowed_mutably();
        }
        let operand = self.cx.generate("operand", Origin::Operand, shape);
        self.cx.locals[operand].mutable = shape == Shape::Range && !value.is_place();
        let span = value.span;
        let definition = self.cx.define(operand, value);
        self.run(definition);
        self.cx.stand_in(operand, span)
    }

    fn defer(&mut self, mut place: Expr, later: &[Operand], is_receiver: bool) -> Expr {
        self.settle(&mut place, later);
        self.check_route(&place, is_receiver, None);
        if place.contains(&|inner| inner.as_form().is_some_and(|form| form.role == Role::Index)) {
            // An index that is out of bounds panics now, not after the suspension.
            let (operands, hole) =
                (vec![Operand::new(Access::Look, self.cx.repeat(&place))], hole(0));
            self.run(Stmt::semi(Expr::form(Role::Comparison, quote!(_ = &#hole), operands)));
        }
        place
    }

    /// Does all the work of finding `place`, so that naming it later has no effect.
    fn settle(&mut self, place: &mut Expr, later: &[Operand]) {
        let is_place = place.is_place();
        match &mut place.kind {
            Kind::Form(form) if form.role.projects() => {
                self.settle(&mut form.operands[0].expr, later);
                for index in &mut form.operands[1..] {
                    index.expr = self.spill(index.expr.take(), later);
                }
            }
            Kind::Temporary { local, value } => {
                let assignment = self.cx.assign(*local, value.take());
                self.run(assignment);
                *place = self.cx.last_use(*local);
            }
            _ if is_place => {}
            _ => *place = self.spill(place.take(), later),
        }
    }

    /// Evaluates a receiver that the call may consume, and makes `form` the rest of the call.
    fn start_call(&mut self, form: &mut Form, receiver: Expr) -> Expr {
        let arguments = (1..form.operands.len()).map(hole);
        let call = CallTemplate { template: form.template.clone(), arguments: arguments.len() };
        let started = hole(0);
        (form.role, form.template) = (Role::FinishCall, quote!(#started.call((#(#arguments,)*))));
        form.operands[0].access = Access::Value;
        let operands = vec![Operand::new(Access::Receiver, receiver)];
        let start = Expr::form(Role::StartCall { call }, quote!(), operands);
        let started = self.cx.generate("call", Origin::Operand, Shape::Unknown);
        let definition = self.cx.define(started, start);
        self.run(definition);
        self.cx.last_use(started)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    Spill,
    Defer,
    StartCall,
}

fn makes(expr: &Expr, temporary: LocalId) -> bool {
    expr.contains(&|inner| match &inner.kind {
        Kind::Temporary { local, .. } => *local == temporary,
        Kind::Local(mention) => mention.local == temporary,
        _ => false,
    })
}

fn last_suspending(form: &Form) -> usize {
    form.operands.iter().rposition(|operand| operand.expr.suspends).unwrap_or(0)
}

fn treatment(form: &Form, index: usize, cx: &Context) -> Treatment {
    let Operand { access, expr, .. } = &form.operands[index];
    let later = &form.operands[index + 1..];
    let shape = expr.shape(&cx.locals);
    let reads_early = form.role == Role::Comparison || *access == Access::Receiver;
    let is_replaced = |used: Use<'_>| used.access == Access::Assign && used.reach == Reach::Whole;
    // Unsafe code may change a `static mut`, or what a pointer points at, and rustc would not know.
    let is_unwatched = cx.has_unsafe
        && form.role == Role::Comparison
        && expr.is_place()
        && (expr.root().as_local().is_none()
            || expr.as_form().is_some_and(|form| form.role == Role::Deref));
    match (access, &expr.unparenthesised().kind) {
        (Access::Value, _) => Treatment::Spill,
        (Access::Receiver, Kind::Temporary { .. }) => Treatment::StartCall,
        (Access::Receiver, Kind::Local(mention))
            if mention.last && shape.may_need_drop() && !is_used(expr, later, |_| true) =>
        {
            Treatment::StartCall
        }
        (Access::Base, _) | (_, Kind::Temporary { .. }) => Treatment::Defer,
        _ if is_unwatched || is_used(expr, later, is_replaced) => Treatment::Spill,
        _ if reads_early && shape == Shape::Scalar => Treatment::Spill,
        _ => Treatment::Defer,
    }
}

/// Whether `later` uses the local that `place` lies in, in a way that passes `test`.
fn is_used(place: &Expr, later: &[Operand], test: impl Fn(Use<'_>) -> bool) -> bool {
    let Some(root) = place.root().as_local() else { return false };
    later.iter().any(|operand| {
        let mut found = false;
        operand.expr.for_each_use(operand.access, &mut |used| {
            found |= used.mention.local == root.local && test(used)
        });
        found
    })
}

/// Whether evaluating `value` after `later` makes no difference.
fn is_stable(value: &Expr, later: &[Operand], cx: &Context) -> bool {
    match &value.kind {
        Kind::Local(mention) => {
            let local = &cx.locals[mention.local];
            let may_change = |used: Use<'_>| local.mutable || used.access == Access::Assign;
            local.shape.is_copy() && !cx.has_unsafe && !is_used(value, later, may_change)
        }
        Kind::Closure(closure) => {
            closure.infers_params
                && closure.captures.iter().all(|capture| {
                    let local = &cx.locals[capture.mention.local];
                    capture.mode == CaptureMode::Borrowed
                        || (local.shape.is_copy() && !local.mutable)
                })
        }
        _ => value.is_constant(),
    }
}

/// In the plain copy, has rustc confirm that no later operand changes a place that we defer.
pub fn guard_deferred_places(block: &mut Block, cx: &mut Context) {
    let mut guard = |expr: &mut Expr| {
        let Kind::Form(form) = &mut expr.kind else { return };
        let last = last_suspending(form);
        for index in 0..last {
            let Operand { access, expr, .. } = &form.operands[index];
            let later = &form.operands[index + 1..];
            if let Kind::Closure(closure) = &expr.kind {
                cx.needs_copy |= !closure.captures.is_empty();
            }
            if *access == Access::Value || !is_used(expr, later, |_| true) {
                continue;
            }
            cx.needs_copy = true;
            if treatment(form, index, cx) != Treatment::Defer {
                continue;
            }
            let place = expr.plain_part().clone();
            for operand in &mut form.operands[index + 1..] {
                let is_value = operand.access == Access::Value || operand.expr.suspends;
                if is_value && is_used(&place, std::slice::from_ref(operand), |_| true) {
                    operand.expr = cx.unchanged(&place, operand.expr.take());
                }
            }
        }
    };
    block.for_each_child_mut(&mut |expr, _| expr.rewrite(&mut guard));
}
