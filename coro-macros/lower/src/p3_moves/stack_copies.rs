//! Finds where a part may be moved out of a local after its last suspension.
//!
//! Only rustc can drop the rest of a half-moved value, and only on the stack. So the local gets a
//! stack copy there, before that statement. See `machine/in_place/stack_copy.rs` in `coro-core`.
//!
//! ```text
//! await_task!(save(&reply)); reply.body  →  await_task!(save(&reply)); stack_copy(reply); reply.body
//! ```

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use syn::{Block, Expr, Ident, Pat, Stmt, parse_quote};

use crate::guesses;
use crate::ir::{self, Access, Context, LocalId, Node, Place, Search, Usage, Walk, pattern};

pub fn mark_stack_copies(body: &mut Block, params: &[LocalId], cx: &mut Context) {
    let uses = ir::uses(cx, |finder| finder.block(body));
    let is_copied = |used: &&ir::Use| {
        used.is_whole
            && used.access == Access::Value
            && used.mention.usage == Usage::Again
            && !used.is_captured
    };
    let copied = uses.iter().filter(is_copied).map(|used| used.mention.local).collect();
    Marker { cx, copied, is_breakable: false }.block(
        body,
        params.iter().copied().collect(),
        params.iter().copied().collect(),
        true,
    );
}

struct Marker<'a> {
    cx: &'a mut Context,
    /// The locals that are used again after a use by value. Such a local is `Copy`, or that code is
    /// dead. Either way it needs no stack copy.
    copied: Locals,
    /// We are in a loop or a labelled block that does not suspend, and so a macro can hide a jump out of it.
    is_breakable: bool,
}

type Locals = BTreeSet<LocalId>;

impl Marker<'_> {
    /// Marks the stack copies in a block. Only a local that ends with the block can get one: those
    /// in `ending`, or all that are `in_scope` if the block `returns`.
    fn block(
        &mut self,
        block: &mut Block,
        mut in_scope: Locals,
        mut ending: Locals,
        returns: bool,
    ) {
        let returns = returns || matches!(block.stmts.last(), Some(Stmt::Expr(Expr::Return(_), _)));
        let mut stmts = std::mem::take(&mut block.stmts);
        let last_suspension =
            stmts.iter().rposition(|stmt| self.cx.statements_suspend(std::slice::from_ref(stmt)));
        let may_hide_jump = |stmt: &Stmt| {
            self.is_breakable && super::calls_macro(|finder| finder.visit_stmt(stmt), self.cx)
        };
        let last_jump = stmts.iter().rposition(|stmt| may_jump(stmt) || may_hide_jump(stmt));
        for index in 0..stmts.len() {
            let candidates = if returns && last_jump < Some(index) { &in_scope } else { &ending };
            let mut candidates = candidates.clone();
            if last_suspension == Some(index) {
                let later = last_wait(&mut stmts[index], self.cx).map(|(_, later)| later);
                candidates
                    .retain(|local| later.as_ref().is_some_and(|later| later.contains(local)));
            }
            candidates
                .retain(|local| last_suspension <= Some(index) && !self.copied.contains(local));
            for local in self.parts(&mut stmts[index..=index], &candidates).into_keys() {
                let Some(stack_copy) = self.stack_copy(local, &mut stmts[index..]) else {
                    continue;
                };
                match last_wait(&mut stmts[index], self.cx) {
                    Some((wait, _)) => *wait = parse_quote!((#wait, #stack_copy).0),
                    None => block.stmts.push(ir::statement(stack_copy)),
                }
                in_scope.remove(&local);
                ending.remove(&local);
            }
            let is_last = index + 1 == stmts.len();
            let mut stmt = std::mem::replace(&mut stmts[index], ir::statement(ir::unit()));
            match &mut stmt {
                Stmt::Expr(tail, None) if is_last => self.expr(tail, &in_scope, returns),
                Stmt::Expr(expr, _) => self.expr(expr, &in_scope, false),
                Stmt::Local(local) => {
                    if let Some(init) = &mut local.init {
                        self.expr(&mut init.expr, &in_scope, false);
                        init.diverge
                            .iter_mut()
                            .for_each(|(_, otherwise)| self.expr(otherwise, &in_scope, false));
                    }
                    let bound = self.bound(&local.pat);
                    in_scope.extend(&bound);
                    ending.extend(bound);
                }
                Stmt::Item(_) | Stmt::Macro(_) => {}
            }
            block.stmts.push(stmt);
        }
    }

    /// The marker that makes a stack copy of `local` ahead of `stmts`. It lists the parts that any
    /// of them may move, since they share the one copy.
    fn stack_copy(&mut self, local: LocalId, stmts: &mut [Stmt]) -> Option<Expr> {
        (!self.needs_whole(local, stmts)).then_some(())?;
        let (first, later) = stmts.split_at_mut(1);
        let mut parts = self.parts(first, &[local].into()).remove(&local)?;
        let later = self.parts(later, &[local].into()).remove(&local).unwrap_or_default();
        parts
            .moved
            .extend(later.moved.into_iter().filter(|part| self.cx.free_locals(part).len() == 1));
        parts.receivers.extend(later.receivers);
        let uses = ir::uses(self.cx, |finder| stmts.iter_mut().for_each(|stmt| finder.stmt(stmt)));
        // For `x.field.method()` the copy is made only if the method turns out to consume the
        // field. An assignment or a pattern has to know whether there is a copy, so they cannot be
        // mixed.
        let needs_to_know = |used: &ir::Use| {
            used.access == Access::Assign || (used.access == Access::Parts && used.is_whole)
        };
        if uses.iter().any(|used| used.mention.local == local && needs_to_know(used)) {
            parts.receivers.clear();
        }
        (parts.moved.len() + parts.receivers.len() > 0).then_some(())?;
        let span = Span::mixed_site();
        let operands = [parts.moved, parts.receivers]
            .map(|list| self.cx.call(Node::NeverRun, span, [ir::tuple(list)]));
        Some(self.cx.call(Node::StackCopy(local), span, operands))
    }

    /// Whether `stmts` may move or assign the local in a way that cannot be repeated in a stack
    /// copy, such as inside a closure.
    fn needs_whole(&mut self, local: LocalId, stmts: &mut [Stmt]) -> bool {
        let candidates = [local].into();
        let mut finder = PartFinder::new(self.cx, &candidates);
        stmts.iter_mut().for_each(|stmt| finder.stmt(stmt));
        let taken = finder.taken;
        let uses = ir::uses(self.cx, |finder| stmts.iter_mut().for_each(|stmt| finder.stmt(stmt)));
        let uses = Vec::from_iter(uses.into_iter().filter(|used| used.mention.local == local));
        let is_last =
            |used: &ir::Use| used.mention.usage != Usage::Again || used.access == Access::Parts;
        uses.iter().any(|used| match used.access {
            Access::Assign if used.is_captured || !used.is_field => uses.iter().any(|other| {
                is_last(other)
                    && other.access != Access::Assign
                    && (used.field.is_none() || other.field.is_none() || other.field == used.field)
            }),
            _ if used.is_captured => {
                is_last(used)
                    && (used.field.is_none() || used.is_captured_by_move)
                    && !taken.contains(&used.marker)
            }
            Access::Receiver => {
                used.is_whole
                    && is_last(used)
                    && !used.method.as_ref().is_some_and(guesses::borrows_receiver)
            }
            _ => false,
        })
    }

    fn bound(&self, pat: &Pat) -> Locals {
        self.cx.bindings(pat).into_iter().map(|binding| binding.local).collect()
    }

    fn bound_by(&self, condition: &mut Expr) -> Locals {
        let patterns = ir::links(condition)
            .into_iter()
            .filter_map(|link| if let Expr::Let(link) = link { Some(&*link.pat) } else { None });
        patterns.flat_map(|pat| self.bound(pat)).collect()
    }

    fn branch(&mut self, block: &mut Block, in_scope: &Locals, bound: Locals, returns: bool) {
        self.block(block, in_scope | &bound, bound, returns);
    }

    /// Looks for the blocks in a statement.
    fn expr(&mut self, expr: &mut Expr, in_scope: &Locals, returns: bool) {
        let outer = self.is_breakable;
        self.is_breakable |= ir::is_breakable(expr) && !self.cx.suspends(expr);
        match expr {
            Expr::Block(syn::ExprBlock { label: None, block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.branch(block, in_scope, Locals::new(), returns)
            }
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Loop(syn::ExprLoop { body: block, .. }) => {
                self.branch(block, in_scope, Locals::new(), false)
            }
            Expr::ForLoop(looping) => {
                self.branch(&mut looping.body, in_scope, self.bound(&looping.pat), false)
            }
            Expr::While(looping) => {
                self.branch(&mut looping.body, in_scope, self.bound_by(&mut looping.cond), false)
            }
            Expr::If(branch) => {
                self.branch(
                    &mut branch.then_branch,
                    in_scope,
                    self.bound_by(&mut branch.cond),
                    returns,
                );
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, other)| self.expr(other, in_scope, returns));
            }
            Expr::Match(branch) => branch.arms.iter_mut().for_each(|arm| match &mut *arm.body {
                Expr::Block(syn::ExprBlock { label: None, block, .. }) => {
                    self.branch(block, in_scope, self.bound(&arm.pat), returns)
                }
                body => {
                    let mut block = ir::block(vec![Stmt::Expr(ir::take(body), None)]);
                    self.branch(&mut block, in_scope, self.bound(&arm.pat), returns);
                    *body = ir::sequence(block.stmts);
                }
            }),
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) => {
                self.expr(value, in_scope, true)
            }
            _ => {}
        }
        self.is_breakable = outer;
    }

    fn parts(&mut self, stmts: &mut [Stmt], candidates: &Locals) -> BTreeMap<LocalId, Parts> {
        let mut finder = PartFinder::new(self.cx, candidates);
        stmts.iter_mut().filter(|_| !candidates.is_empty()).for_each(|stmt| finder.stmt(stmt));
        finder.found
    }
}

/// The last suspension of a statement, and the locals that the statement names after it. `None` if
/// a branch could skip that suspension.
fn last_wait<'a>(stmt: &'a mut Stmt, cx: &Context) -> Option<(&'a mut Expr, Locals)> {
    let mut expr = match stmt {
        Stmt::Local(syn::Local {
            init: Some(syn::LocalInit { expr, diverge: None, .. }), ..
        }) => &mut **expr,
        Stmt::Expr(expr, _) => expr,
        _ => return None,
    };
    let mut later = Locals::new();
    while cx.node(expr).is_none() {
        if matches!(expr, Expr::Binary(it) if ir::is_compound(&it.op) && cx.suspends(&it.left)) {
            return None;
        }
        let mut operands = ir::operands(expr, cx)?;
        let last = operands.iter().rposition(|operand| cx.suspends(operand.expr))?;
        later.extend(operands.drain(last + 1..).flat_map(|operand| cx.locals_in(operand.expr)));
        expr = operands.pop()?.expr;
    }
    matches!(cx.node(expr), Some(Node::Wait(_))).then_some((expr, later))
}

/// Whether the code after it is plainly dead.
fn always_jumps(expr: &mut Expr, cx: &Context) -> bool {
    ir::diverges(expr, cx)
        || matches!(expr, Expr::Break(_) | Expr::Continue(_))
        || (cx.node(expr).is_none()
            && ir::operands(expr, cx)
                .into_iter()
                .flatten()
                .any(|operand| always_jumps(operand.expr, cx)))
}

/// Whether it may leave its block other than by returning.
fn may_jump(stmt: &Stmt) -> bool {
    let labelled_jump = |expr: &Expr| match expr {
        Expr::Break(syn::ExprBreak { label: Some(_), .. })
        | Expr::Continue(syn::ExprContinue { label: Some(_), .. }) => Search::Found,
        _ => Search::Descend,
    };
    ir::search(|finder| finder.visit_stmt(stmt), ir::unlabelled_jump)
        || ir::search(|finder| finder.visit_stmt(stmt), labelled_jump)
}

/// Among a closure's `uses` of one local, those of the fields that it may take from a stack copy.
pub fn taken_by_closure(uses: &[ir::Use], is_move: bool) -> Vec<&ir::Use> {
    let is_taken = |used: &&ir::Use| {
        let same = uses.iter().filter(|other| other.field == used.field);
        used.mention.usage != Usage::Again
            && same.clone().all(|other| other.is_field && other.access != Access::Parts)
            // Any other use would reach the field in the stack copy, and not in the slot.
            && (is_move || same.map(|other| other.access).eq([Access::Value]))
    };
    let has_whole = uses.iter().any(|used| used.field.is_none());
    uses.iter().filter(|_| !has_whole).filter(is_taken).collect()
}

/// What may be moved out of one local.
#[derive(Default)]
struct Parts {
    /// For each part, an expression of its type, which is never evaluated.
    moved: Vec<Expr>,
    /// The addresses of fields that a method may consume.
    receivers: Vec<Expr>,
}

struct PartFinder<'a> {
    cx: &'a mut Context,
    candidates: &'a Locals,
    found: BTreeMap<LocalId, Parts>,
    /// The mentions in closures that are among those parts.
    taken: Vec<Ident>,
}

impl<'a> PartFinder<'a> {
    fn new(cx: &'a mut Context, candidates: &'a Locals) -> Self {
        Self { cx, candidates, found: BTreeMap::new(), taken: Vec::new() }
    }

    fn captured(&mut self, closure: &mut Expr) {
        let is_move = ir::is_move_closure(closure);
        for used in ir::captures(closure, self.cx)
            .iter()
            .flat_map(|(_, uses)| taken_by_closure(uses, is_move))
        {
            let (whole, field) = (ir::path(used.marker.clone()), &used.field);
            let Some(owner) = self.owner(&whole) else { continue };
            let mut part = self.value_of(parse_quote!(#whole.#field));
            if is_move {
                let (whole, moved_parts) = (self.value_of(whole), self.cx.runtime("moved_parts"));
                part = parse_quote!(#moved_parts(|| #whole, 0).own(#part));
            }
            self.found.entry(owner).or_default().moved.push(part);
            self.taken.push(used.marker.clone());
        }
    }

    /// The candidate that `place` is in.
    fn root(&self, place: &Expr) -> Option<ir::Mention> {
        let mention = self.cx.mentioned(Place::of(place).root)?;
        let is_owned = guesses::may_own(&Place::of(Place::of(place).root), self.cx);
        (is_owned && !guesses::is_indexed(place) && self.candidates.contains(&mention.local))
            .then_some(mention)
    }

    /// As [`Self::root`], if this may be the last use of that place.
    fn owner(&self, place: &Expr) -> Option<LocalId> {
        self.root(place).filter(|root| root.usage != Usage::Again).map(|root| root.local)
    }

    fn value_of(&self, place: Expr) -> Expr {
        ir::call(self.cx.runtime("value_of"), [ir::raw_const(place)])
    }

    fn place(&mut self, place: &Expr) {
        if let Some(owner) = self.owner(place) {
            let value = self.value_of(place.clone());
            self.found.entry(owner).or_default().moved.push(value);
        }
    }

    fn matched(&mut self, pat: &Pat, scrutinee: &Expr) {
        let is_used_up = self.cx.bindings(pat).iter().any(|binding| binding.usage != Usage::Again);
        let Some(ir::Mention { local: owner, .. }) =
            self.root(scrutinee).filter(|_| is_used_up && pattern::may_move(pat))
        else {
            return;
        };
        // A pattern such as `(first, _)` lists every part, so `part.rs` can drop the rest without a
        // stack copy.
        let is_last = self.cx.bindings(pat).iter().all(|binding| binding.usage == Usage::Last);
        if is_last && Place::of(scrutinee).is_whole() && pattern::lists_leftovers(pat) {
            return;
        }
        let mut values = Vec::new();
        pattern::for_each_binding(pat, &mut |binding| {
            values.extend(
                binding.by_ref.is_none().then(|| self.value_of(ir::path(binding.ident.clone()))),
            )
        });
        let view =
            self.cx.view(scrutinee.clone(), pattern::split_guard(pat.clone()).0, ir::tuple(values));
        self.found.entry(owner).or_default().moved.push(view);
    }
}

impl Walk for PartFinder<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, access: Access) {
        match expr {
            Expr::Async(_) | Expr::Closure(_) => return self.captured(expr),
            Expr::Let(link) => self.matched(&link.pat, &link.expr),
            Expr::Match(branch) => {
                branch.arms.iter().for_each(|arm| self.matched(&arm.pat, &branch.expr))
            }
            Expr::MethodCall(call)
                if !Place::of(&call.receiver).is_whole()
                    && guesses::consumes_field(call, self.cx) =>
            {
                self.place(&call.receiver)
            }
            Expr::MethodCall(call) if guesses::may_consume_field(call, self.cx) => {
                if let Some(owner) = self.owner(&call.receiver) {
                    let address = ir::raw_const((*call.receiver).clone());
                    self.found.entry(owner).or_default().receivers.push(address);
                }
            }
            Expr::Struct(syn::ExprStruct { rest: Some(base), fields, .. })
                if !fields.is_empty() && Place::of(base).is_whole() =>
            {
                self.place(base)
            }
            _ if access == Access::Value && !Place::of(expr).is_whole() => self.place(expr),
            _ => {}
        }
        let is_compound = matches!(expr, Expr::Binary(it) if ir::is_compound(&it.op));
        let Some(operands) = ir::operands(expr, self.cx) else { return ir::walk_expr(self, expr) };
        for operand in operands {
            self.expr(operand.expr, operand.access);
            if !is_compound && always_jumps(operand.expr, self.cx) {
                break;
            }
        }
    }

    /// Stops at dead code, which may move a part that is not there.
    fn block(&mut self, block: &mut Block) {
        for stmt in &mut block.stmts {
            self.stmt(stmt);
            let value = match stmt {
                Stmt::Local(local) => local.init.as_mut().map(|init| &mut *init.expr),
                Stmt::Expr(expr, _) => Some(expr),
                Stmt::Item(_) | Stmt::Macro(_) => None,
            };
            if value.is_some_and(|value| always_jumps(value, self.cx)) {
                break;
            }
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        if let Stmt::Local(syn::Local { pat, init: Some(init), .. }) = stmt
            && ir::access_of(pat) == Access::Parts
        {
            self.matched(pat, &init.expr);
        }
        ir::walk_stmt(self, stmt);
    }
}
