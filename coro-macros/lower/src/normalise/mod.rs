//! Pass 5: takes suspensions out of expressions.
//!
//! Assumes that temporaries have names. Afterwards the body is a list of [`Step`]s, in which every
//! suspension stands alone, and all that Rust evaluates before it has been stored in a local.
//!
//! ```text
//! let sum = f() + await_task!(g());  →  let operand = f();
//!                                       let child = Child::new(g());
//!                                       suspend;
//!                                       let sum = operand + child.output();
//! ```

mod branches;
mod compound;
mod operands;
mod route;
mod step;

pub use operands::guard_deferred_places;
pub use route::reached_freely;
pub use step::*;

use std::mem;

use quote::quote;
use syn::Ident;

use crate::source::{as_written, locate};
use crate::tree::*;

pub fn normalise(block: Block, returns_unit: bool, cx: &mut Context) -> Vec<Step> {
    let child = cx.names.fresh("child");
    let mut normaliser =
        Normaliser { cx, steps: Vec::new(), child, returns_unit, undeclared: Vec::new() };
    normaliser.block(block, Destination::Return);
    normaliser.steps
}

struct Normaliser<'a> {
    cx: &'a mut Context,
    steps: Vec<Step>,
    /// One child is awaited at a time, so they share a name.
    child: Ident,
    returns_unit: bool,
    /// Temporaries that the next call declares between its operands.
    undeclared: Vec<LocalId>,
}

impl Normaliser<'_> {
    fn run(&mut self, stmt: Stmt) {
        self.steps.push(Step::Run(stmt));
    }

    fn collect(&mut self, lower: impl FnOnce(&mut Self)) -> Vec<Step> {
        let outer = mem::take(&mut self.steps);
        lower(self);
        mem::replace(&mut self.steps, outer)
    }

    fn scope(&mut self, lower: impl FnOnce(&mut Self)) {
        let steps = self.collect(lower);
        self.steps.push(Step::Scope(steps));
    }

    fn declare(&mut self, locals: &[LocalId]) {
        locals.iter().for_each(|&local| self.run(Stmt::Declare(local)));
    }

    /// A capitalised name that turns out to be a new local is missing from the states. It is also
    /// the only kind that cannot be imported.
    fn check_constants(&mut self, pattern: &Pattern) {
        let imports =
            pattern.constants.iter().map(|name| locate(quote!(use #name as _;), name.span()));
        if !pattern.constants.is_empty() {
            self.run(Stmt::semi(Expr::literal(quote!({ #(#[allow(unused_imports)] #imports)* }))));
        }
    }

    fn release(&mut self, temporaries: &[LocalId]) {
        if !temporaries.is_empty() {
            self.run(Stmt::Release(temporaries.to_vec()));
        }
    }

    fn block(&mut self, mut block: Block, destination: Destination) {
        let wants_value = match destination {
            Destination::Unit => false,
            Destination::Return => !self.returns_unit,
            Destination::Assign { .. } | Destination::Diverge => true,
        };
        // Only rustc knows whether a call returns. If not, the block may have any type.
        if wants_value
            && block.tail.is_none()
            && let Some(Stmt::Expr { expr, .. }) = block.stmts.last_mut()
            && !expr.diverges()
            && !expr.is_unit()
            && !expr.joins_after_suspension()
        {
            let (last, hole) = (Operand::value(expr.take()), hole(0));
            block.stmts.pop();
            block.tail = Some(Box::new(Expr::form(Role::Print, quote!({ #hole; }), vec![last])));
        }
        let diverges = block.diverges();
        block.stmts.into_iter().for_each(|stmt| self.stmt(stmt));
        match block.tail {
            Some(tail) => self.lower(*tail, destination),
            None if diverges => {}
            None => self.finish(Expr::unit(), destination),
        }
    }

    fn stmt(&mut self, stmt: Stmt) {
        match stmt {
            Stmt::Let(binding) => self.let_statement(*binding),
            Stmt::Expr { expr, semi: true } if expr.suspends => self.discard(expr),
            Stmt::Expr { expr, semi: false } if expr.suspends => {
                self.lower(expr, Destination::Unit)
            }
            plain => self.run(plain),
        }
    }

    fn discard(&mut self, expr: Expr) {
        match expr.kind {
            Kind::Scope { temporaries, inner } => self.scope(|this| {
                this.declare(&temporaries);
                this.discard(*inner);
            }),
            _ if expr.is_unit() || expr.diverges() => self.lower(expr, Destination::Unit),
            _ => {
                let value = self.value(expr);
                self.run(Stmt::semi(value));
            }
        }
    }

    fn let_statement(&mut self, mut binding: Let) {
        self.check_constants(&binding.pattern);
        let temporaries = mem::take(&mut binding.temporaries);
        self.declare(&mem::take(&mut binding.extended));
        self.declare(&temporaries);
        binding.init = binding.init.map(|init| match is_lowered(&init) {
            true => self.through_local(init, binding.ty.as_ref()),
            false => self.value(init),
        });
        self.release_before_bindings(&mut binding, &temporaries);
        match binding.otherwise.take_if(|otherwise| otherwise.suspends() || !temporaries.is_empty())
        {
            None => self.run(Stmt::Let(Box::new(binding))),
            Some(otherwise) => {
                let otherwise = self.collect(|this| {
                    this.release(&temporaries);
                    this.block(otherwise, Destination::Diverge);
                });
                self.steps.push(Step::LetElse { binding: Box::new(binding), otherwise });
            }
        }
        self.release(&temporaries);
    }

    /// If a temporary made after the suspension panics as it drops, the earlier ones drop next,
    /// and only then what the `let` has bound. So those join the statement's own temporaries.
    fn release_before_bindings(&mut self, binding: &mut Let, temporaries: &[LocalId]) {
        let Some(init) = binding.init.as_mut().filter(|_| !temporaries.is_empty()) else { return };
        let is_simple = binding.pattern.simple().is_some();
        let binds_owner =
            binding.pattern.bindings.iter().any(|&id| self.cx.locals[id].shape.may_need_drop());
        let has_more = !is_simple || init.contains(&Expr::makes_temporary);
        let is_movable = (is_simple || !init.is_place())
            && !init.extends_temporary()
            && !binding.pattern.borrows(&self.cx.locals);
        if binds_owner && has_more && is_movable {
            let names = temporaries.iter().map(|&id| &self.cx.locals[id].name);
            let (hole, last) = (hole(0), syn::Index::from(temporaries.len()));
            let template = quote!((#(&#names.releasing(),)* #hole).#last);
            *init = Expr::form(Role::Transparent, template, vec![Operand::value(init.take())]);
        }
    }

    /// Emits the steps that take the value of `expr` to `destination`.
    fn lower(&mut self, mut expr: Expr, destination: Destination) {
        if !is_lowered(&expr) {
            let value = self.value(expr);
            return self.finish(value, destination);
        }
        self.cx.needs_copy |= !mem::take(&mut expr.attrs).is_empty();
        match expr.kind {
            Kind::Scope { temporaries, inner } => self.scope(|this| {
                if inner.as_form().is_some_and(|form| form.role == Role::OwnScope) {
                    this.undeclared = temporaries;
                } else {
                    this.declare(&temporaries);
                }
                this.lower(*inner, destination);
            }),
            Kind::Return(Some(value)) => self.lower(*value, Destination::Return),
            Kind::Block { keyword, target: None, block } => {
                // The machine is one `unsafe` block only when there is a copy.
                self.cx.needs_copy |= !keyword.is_empty();
                self.scope(|this| this.block(block, destination));
            }
            Kind::Block { target: Some(target), .. } => {
                self.labelled_block(expr, target, destination)
            }
            Kind::Lazy { op, left, right } => self.lazy(op, *left, *right, destination),
            Kind::If(branch) => self.if_expression(*branch, destination),
            Kind::Match(branch) => self.match_expression(*branch, destination),
            _ => self.loop_expression(expr, destination),
        }
    }

    /// `value` does not suspend.
    fn finish(&mut self, value: Expr, destination: Destination) {
        let is_nothing = value.is_nothing();
        let stmt = match destination {
            _ if value.diverges() => Stmt::semi(value),
            Destination::Return => Stmt::semi(Expr::generated(Kind::Return(Some(Box::new(value))))),
            Destination::Assign { local, is_exposed } => self.deliver(local, is_exposed, value),
            Destination::Unit if is_nothing => return,
            Destination::Unit => Stmt::unit(value),
            Destination::Diverge => {
                let (never, hole) = (self.cx.names.runtime("Never"), hole(0));
                let template = quote!({ let never: #never = #hole; match never {} });
                Stmt::semi(Expr::form(Role::Panic, template, vec![Operand::value(value)]))
            }
        };
        self.run(stmt);
    }

    /// Emits the steps up to the last suspension of `expr`, and returns what is left to evaluate.
    fn value(&mut self, mut expr: Expr) -> Expr {
        if !expr.suspends {
            return expr;
        }
        if is_lowered(&expr) {
            return self.through_local(expr, None);
        }
        match expr.kind {
            Kind::Suspend(suspension) => return self.suspend(*suspension, expr.span),
            Kind::Form(_) => return self.form(expr),
            // Only the first child suspends, and it is evaluated first.
            _ => expr.for_each_child_mut(&mut |child, _| *child = self.value(child.take())),
        }
        expr.suspends = false;
        expr
    }

    /// Lets each branch of `expr` assign its value to a local. `ty` is what they coerce to.
    fn through_local(&mut self, expr: Expr, ty: Option<&syn::Type>) -> Expr {
        let (shape, span) = (expr.shape(&self.cx.locals), expr.span);
        let value = self.cx.generate("value", Origin::Late, shape);
        let is_exposed = shape.may_need_drop()
            && expr.contains(&|inner| may_drop_locals(inner, &self.cx.locals));
        let manually_drop = is_exposed.then(|| self.cx.names.runtime("ManuallyDrop"));
        self.cx.locals[value].ty = match (&manually_drop, ty) {
            (Some(wrapper), Some(ty)) => Some(syn::parse_quote!(#wrapper<#ty>)),
            _ => ty.cloned(),
        };
        self.declare(&[value]);
        self.lower(expr, Destination::Assign { local: value, is_exposed });
        let value = self.cx.stand_in(value, span);
        match manually_drop {
            Some(wrapper) => Expr::call(quote!(#wrapper::into_inner), value),
            None => value.into_temporary().with_shape(shape),
        }
    }

    fn deliver(&mut self, local: LocalId, is_exposed: bool, mut value: Expr) -> Stmt {
        if is_exposed {
            let wrapper = self.cx.names.runtime("ManuallyDrop");
            value = Expr::call(quote!(#wrapper::new), value);
        }
        self.cx.assign(local, value)
    }

    fn suspend(&mut self, suspension: Suspension, span: proc_macro2::Span) -> Expr {
        let Suspension { operand, subject, recursive, source, awaited, site } = suspension;
        let wait = Wait { child: None, subject, source, awaited, site, span };
        let Some(operand) = operand else {
            self.steps.push(Step::Suspend(wait));
            return Expr::unit();
        };
        let mut future = self.value(operand);
        if recursive {
            let recursion = self.cx.names.runtime("Recursion");
            future = Expr::call(quote!(#recursion::new), future);
            self.cx.needs_copy = true;
        }
        let child = self.cx.locals.add(Local::new(self.child.clone(), Origin::Child));
        let (constructor, hole) = (self.cx.names.runtime("Child"), hole(0));
        let future = Expr::form(
            Role::Child,
            locate(quote!(#constructor::new(#hole)), span),
            vec![Operand::value(future)],
        );
        let start = self.cx.define(child, future);
        self.run(start);
        self.steps.push(Step::Suspend(Wait { child: Some(child), ..wait }));
        let operands = vec![Operand::value(self.cx.stand_in(child, span))];
        let output = as_written(quote!(#constructor::output), span);
        Expr::form(Role::Transparent, quote::quote_spanned!(span=> #output(#hole)), operands)
    }
}

/// Whether a destructor may run as `expr` ends.
fn may_drop_locals(expr: &Expr, locals: &Locals) -> bool {
    let binds =
        |pattern: &Pattern| pattern.bindings.iter().any(|&id| locals[id].shape.may_need_drop());
    let tests = |links: &[Link]| links.iter().any(|link| link.pattern.is_some());
    let declares = |block: &Block| {
        block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Let(binding) if binds(&binding.pattern) || binding.pattern.borrows(locals) || !binding.extended.is_empty()))
    };
    match &expr.kind {
        Kind::Scope { .. } | Kind::Match(_) | Kind::UnknownMacro(_) => true,
        // A jump out of an operand drops those before it.
        Kind::Form(form) => {
            let jumps = |inner: &Expr| matches!(inner.kind, Kind::Jump(_));
            form.makes_temporary()
                || form.operands.iter().skip(1).any(|operand| operand.expr.contains(&jumps))
        }
        Kind::Block { block, .. } => declares(block),
        Kind::If(branch) => tests(&branch.links) || declares(&branch.then),
        Kind::Loop(looping) => !matches!(looping.head, LoopHead::Always) || declares(&looping.body),
        _ => false,
    }
}

/// Whether `expr` becomes steps through and through, and leaves nothing to evaluate after them.
fn is_lowered(expr: &Expr) -> bool {
    match &expr.kind {
        _ if !expr.suspends => false,
        Kind::Scope { .. } | Kind::Block { .. } | Kind::Return(_) => true,
        Kind::If(branch) if !branch.links[0].temporaries.is_empty() => true,
        Kind::Loop(looping) => {
            looping.body.suspends() || !matches!(looping.head, LoopHead::For(..))
        }
        _ => expr.joins_after_suspension(),
    }
}
