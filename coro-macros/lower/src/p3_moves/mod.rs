//! Pass 3: finds the last use of each local, and of each of its fields. Only a last use can be a
//! move.
//!
//! ```text
//! log(&name); send(name); count  →  log(&name); send(last_use(name)); last_use(count)
//! ```
//!
//! The pass walks the body backwards, with the set of places that are *live*: still to be used. It
//! does so twice. The first walk assumes that a call or a macro which ends a block never returns,
//! and finds the uses that may be the last. The second assumes nothing, and finds those that
//! certainly are.
//!
//! To take a use for the last one gives no wrong result, since the code for a move also copies. If a pattern takes a
//! local apart that is assigned to afterwards, the drop flag turns that mistake into a panic.

mod errors;
mod stack_copies;

pub use errors::rebind_errors;
pub use stack_copies::{mark_stack_copies, taken_by_closure};

use std::collections::BTreeSet;

use quote::ToTokens;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Lifetime, Pat, Stmt};

use crate::guesses;
use crate::ir::{self, Access, Context, LocalId, Node, Operand, Origin, Place, TypeHint, Usage};

pub fn mark_last_uses(block: &mut Block, cx: &mut Context) {
    for verdict in [Usage::MaybeLast, Usage::Last] {
        let mut walker = Walker {
            cx,
            verdict,
            live: Live::new(),
            heads: Vec::new(),
            loops: 0,
            exits: Vec::new(),
            hidden_exits: Vec::new(),
            is_final: false,
        };
        // A place may be live because the next round of a loop uses it. Each walk learns that from
        // the walk before, until nothing changes.
        loop {
            let before = walker.heads.clone();
            walker.body(block);
            if walker.heads == before {
                break;
            }
        }
        walker.is_final = true;
        walker.body(block);
    }
}

/// Whether the code calls any macro. A standard one counts too, since its name may be the user's
/// own.
fn calls_macro<'ast>(walk: impl FnOnce(&mut dyn Visit<'ast>), cx: &Context) -> bool {
    !cx.markers(walk, |node| matches!(node, Node::Standard(_) | Node::Unknown(_))).is_empty()
}

/// A local, or a field of it.
type Path = (LocalId, Vec<String>);
type Live = BTreeSet<Path>;

/// Where `break` and `continue` lead.
struct Exit {
    label: Option<Lifetime>,
    after: Live,
    /// `None` for a block.
    head: Option<Live>,
}

struct Walker<'a> {
    cx: &'a mut Context,
    /// How this walk marks a use after which the place is not live.
    verdict: Usage,
    live: Live,
    /// What is live at the head of each loop.
    heads: Vec<Live>,
    loops: usize,
    exits: Vec<Exit>,
    /// The indices of the `exits` that a `break` or a `continue` inside a macro could take.
    hidden_exits: Vec<usize>,
    is_final: bool,
}

impl Walker<'_> {
    fn body(&mut self, block: &mut Block) {
        (self.live, self.loops) = (Live::new(), 0);
        self.block(block);
    }

    fn path_of(&self, expr: &Expr) -> Option<Path> {
        let place = Place::of(expr);
        let fields = place.fields.iter().map(|field| field.to_token_stream().to_string());
        Some((self.cx.mentioned(place.root)?.local, fields.collect()))
    }

    /// A context that is no `&mut` is `Copy`, so nothing ever moves out of it.
    fn is_copied_context(&self, local: LocalId) -> bool {
        self.cx[local].origin == Origin::Context && self.cx[local].hint != TypeHint::MutRef
    }

    fn is_live(&self, (local, fields): &Path) -> bool {
        let mut same_local =
            self.live.range((*local, Vec::new())..).take_while(|(other, _)| other == local);
        self.is_copied_context(*local)
            || same_local.any(|(_, other)| other.starts_with(fields) || fields.starts_with(other))
    }

    /// Whether a pattern has to leave its scrutinee whole. If only some fields are live, the
    /// pattern may still move the others.
    fn is_needed_after_match(&self, scrutinee: &Expr) -> bool {
        self.path_of(scrutinee).is_some_and(|path| match self.verdict {
            Usage::MaybeLast if !self.is_copied_context(path.0) => {
                (0..=path.1.len()).any(|len| self.live.contains(&(path.0, path.1[..len].to_vec())))
            }
            _ => self.is_live(&path),
        })
    }

    fn scrutinee(&mut self, place: &mut Expr) {
        let is_live = self.path_of(place).map(|_| self.is_needed_after_match(place));
        self.expr(place);
        is_live.into_iter().for_each(|is_live| self.set_usage(ir::root_mut(place), is_live));
    }

    fn set_usage(&mut self, marker: &impl ir::Marked, is_live: bool) {
        if let Some(Node::Local(mention)) = self.cx.node_mut(marker).filter(|_| self.is_final) {
            mention.usage = match (is_live, self.verdict) {
                (false, verdict) => verdict,
                (true, Usage::MaybeLast) => Usage::Again,
                (true, _) => mention.usage,
            };
        }
    }

    fn block(&mut self, block: &mut Block) {
        if let Some(Stmt::Expr(last, _)) = block.stmts.last()
            && self.verdict == Usage::MaybeLast
            && guesses::may_diverge(last, self.cx)
        {
            self.live.clear();
        }
        for stmt in block.stmts.iter_mut().rev() {
            match stmt {
                Stmt::Local(syn::Local { pat, init: None, .. }) => self.bind(pat, None),
                Stmt::Local(syn::Local { pat, init: Some(init), .. }) => {
                    self.bind(pat, Some(&init.expr));
                    if let Some((_, otherwise)) = &mut init.diverge {
                        self.either(Live::new(), |this| this.expr(otherwise));
                    }
                    match pat {
                        Pat::Wild(_) if self.cx.mentioned(&*init.expr).is_some() => {}
                        _ if ir::access_of(pat) == Access::Parts => self.scrutinee(&mut init.expr),
                        _ => self.expr(&mut init.expr),
                    }
                }
                Stmt::Expr(expr, _) => self.expr(expr),
                Stmt::Item(_) | Stmt::Macro(_) => {}
            }
        }
    }

    fn bind(&mut self, pat: &Pat, scrutinee: Option<&Expr>) {
        let is_live = scrutinee.is_some_and(|place| self.is_needed_after_match(place));
        ir::pattern::for_each_binding(pat, &mut |binding| {
            self.set_usage(&binding.ident, is_live);
            let local = self.cx.mentioned(&binding.ident).map(|mention| mention.local);
            self.live.retain(|(other, _)| Some(*other) != local);
        });
    }

    /// Walks another branch, at whose end `after` is live, and adds what it needs to what the first
    /// needs.
    fn either(&mut self, after: Live, walk: impl FnOnce(&mut Self)) {
        let first = std::mem::replace(&mut self.live, after);
        walk(self);
        self.live.extend(first);
    }

    /// Walks `a && let p = b`. Each link may fail, and then `otherwise` is live.
    fn condition(&mut self, condition: &mut Expr, otherwise: &Live) {
        for link in ir::links(condition).into_iter().rev() {
            if let Expr::Let(link) = link {
                self.bind(&link.pat, Some(&link.expr));
            }
            self.live.extend(otherwise.iter().cloned());
            match link {
                Expr::Let(link) => self.scrutinee(&mut link.expr),
                _ => self.expr(link),
            }
        }
    }

    /// Walks a loop. `round` walks its body from the end back to the head, and is given what is
    /// live after the loop.
    fn looping(&mut self, label: &Option<syn::Label>, round: impl FnOnce(&mut Self, &Live)) {
        let index = self.loops;
        self.loops += 1;
        self.heads.resize(self.heads.len().max(self.loops), Live::new());
        let after = std::mem::replace(&mut self.live, self.heads[index].clone());
        let label = label.as_ref().map(|label| label.name.clone());
        self.exits.push(Exit { label, after: after.clone(), head: Some(self.live.clone()) });
        round(self, &after);
        self.exits.pop();
        self.heads[index].clone_from(&self.live);
    }

    fn exit(&self, label: &Option<Lifetime>) -> Option<&Exit> {
        self.exits.iter().rfind(|exit| match (label, &exit.label) {
            (Some(wanted), Some(own)) => guesses::is_same_name(&wanted.ident, &own.ident),
            (Some(_), None) => false,
            (None, _) => exit.head.is_some(),
        })
    }

    /// Makes the locals of `code` live, but none of their fields. It may run later than its place in the text
    /// says: the left side of a built-in `+=` runs second, and a guard runs once for each alternative.
    fn may_run_later(&self, code: &Expr) -> Live {
        let locals = self.cx.locals_in(code).into_iter().filter(|_| self.verdict == Usage::Last);
        locals.map(|local| (local, vec![String::new()])).collect()
    }

    fn expr(&mut self, expr: &mut Expr) {
        self.operand(Operand { expr, access: Access::Value });
    }

    fn operand(&mut self, Operand { expr, access }: Operand<'_>) {
        match expr {
            Expr::Return(_) => self.live.clear(),
            Expr::Break(jump) => {
                self.live =
                    self.exit(&jump.label).map(|exit| exit.after.clone()).unwrap_or_default()
            }
            Expr::Continue(jump) => {
                self.live =
                    self.exit(&jump.label).and_then(|exit| exit.head.clone()).unwrap_or_default()
            }
            _ if matches!(self.cx.node(expr), Some(Node::Standard(_) | Node::Unknown(_))) => {
                for exit in self.hidden_exits.iter().filter_map(|&index| self.exits.get(index)) {
                    self.live.extend(exit.after.iter().chain(exit.head.iter().flatten()).cloned());
                }
            }
            _ => {}
        }
        if let Some(path) = self.path_of(expr) {
            return self.place(expr, path, access);
        }
        if let Expr::Struct(literal) = expr
            && self.verdict == Usage::MaybeLast
            && let Some(base) = literal.rest.as_ref().and_then(|base| self.path_of(base))
            && !self.is_live(&base)
        {
            return self.struct_update(literal, base);
        }
        let may_return = self.verdict == Usage::MaybeLast
            && matches!(self.cx.node(expr), Some(Node::Unknown(unknown)) if unknown.has_error);
        if let Expr::Binary(binary) = expr
            && ir::is_compound(&binary.op)
        {
            self.live.extend(self.may_run_later(&binary.left));
        }
        let is_conditional =
            matches!(self.cx.node(expr), Some(Node::Standard(it)) if it.is_conditional);
        let named_in_part = self.named_in_part(expr);
        let Some(mut operands) = ir::operands(expr, self.cx) else {
            return self.control_flow(expr);
        };
        if let Some(error) = operands.pop_if(|_| may_return) {
            self.either(Live::new(), |this| this.operand(error));
        }
        for operand in operands.into_iter().rev() {
            match is_conditional {
                true => self.either(self.live.clone(), |this| this.operand(operand)),
                false => self.operand(operand),
            }
        }
        for (local, fields) in named_in_part {
            self.live.remove(&(local, Vec::new()));
            self.live
                .extend(fields.iter().map(|it| (local, vec![it.to_token_stream().to_string()])));
        }
    }

    /// The locals of which an unknown macro seems to need only some fields, so that the others may have moved, as in
    /// `send(job.body); info!("{}", job.id)`. If it needs more, the twins refuse that.
    fn named_in_part(&self, call: &Expr) -> Vec<(LocalId, Vec<syn::Member>)> {
        let (Some(Node::Unknown(unknown)), Expr::Call(operands)) = (self.cx.node(call), call)
        else {
            return Vec::new();
        };
        if self.verdict != Usage::MaybeLast || !unknown.definitions.is_empty() || unknown.has_error
        {
            return Vec::new();
        }
        let named = operands.args.iter().zip(&unknown.names).filter_map(|(operand, name)| {
            let local = ir::borrowed_local(operand, self.cx)?;
            (!self.live.contains(&(local, Vec::new()))).then_some(())?;
            Some((local, guesses::fields_in_macro(&unknown.call, name)?))
        });
        named.collect()
    }

    /// `Pair { left: f(pair.left), ..pair }` does not need `pair.left` at its end. A path cannot say so, and so
    /// `pair` becomes live only ahead of the whole literal.
    fn struct_update(&mut self, literal: &mut syn::ExprStruct, base: Path) {
        literal.rest.iter_mut().for_each(|rest| self.expr(rest));
        self.live.remove(&base);
        let overridden = Vec::from_iter(literal.fields.iter().map(|field| field.member.clone()));
        for field in literal.fields.iter_mut().rev() {
            let uses =
                ir::uses(self.cx, |finder| ir::Walk::expr(finder, &mut field.expr, Access::Value));
            let mut of_base = uses.iter().filter(|used| used.mention.local == base.0);
            if !base.1.is_empty()
                || of_base.any(|used| used.field.as_ref().is_none_or(|it| !overridden.contains(it)))
            {
                self.live.insert(base.clone());
            }
            self.expr(&mut field.expr);
        }
        self.live.insert(base);
    }

    fn place(&mut self, mut expr: &mut Expr, (local, fields): Path, access: Access) {
        let is_assigned = access == Access::Assign && !Place::of(expr).is_indirect;
        while ir::base_of(expr).is_some() {
            let mut operands = ir::operands(expr, self.cx).unwrap_or_default();
            operands.drain(1..).for_each(|index| self.operand(index));
            expr = operands.remove(0).expr;
        }
        self.set_usage(expr, self.is_live(&(local, fields.clone())));
        if !is_assigned {
            self.live.insert((local, fields));
            return;
        }
        // Before `a.b = ..`, a live `a` is live but for `a.b`, which a path cannot express. So the
        // first walk takes all of `a` for dead, and the second takes it for live.
        let is_dead = |part: &Vec<String>| {
            part.starts_with(&fields)
                || (self.verdict == Usage::MaybeLast && fields.starts_with(part))
        };
        self.live.retain(|(other, part)| *other != local || !is_dead(part));
        // To assign to a field needs the local, but none of its fields.
        self.live.extend((!fields.is_empty()).then(|| (local, vec![String::new()])));
    }

    fn control_flow(&mut self, expr: &mut Expr) {
        let outer = self.hidden_exits.clone();
        // A macro can hide a jump out of any loop or labelled block that stays as it was written.
        if self.verdict == Usage::Last && ir::is_breakable(expr) && !self.cx.suspends(expr) {
            self.hidden_exits.push(self.exits.len());
        }
        self.branches(expr);
        self.hidden_exits = outer;
    }

    fn branches(&mut self, expr: &mut Expr) {
        let after = self.live.clone();
        match expr {
            Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
                self.exits.push(Exit { label: Some(label.name.clone()), after, head: None });
                self.block(block);
                self.exits.pop();
            }
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.block(block),
            Expr::Binary(lazy) => {
                self.either(after, |this| this.expr(&mut lazy.right));
                self.expr(&mut lazy.left);
            }
            Expr::If(branch) => {
                branch.else_branch.iter_mut().for_each(|(_, other)| self.expr(other));
                let otherwise = std::mem::replace(&mut self.live, after);
                self.block(&mut branch.then_branch);
                self.condition(&mut branch.cond, &otherwise);
            }
            Expr::Match(branch) => {
                self.live.clear();
                for arm in branch.arms.iter_mut().rev() {
                    let mut later_arms = self.live.clone();
                    if let Pat::Guard(guarded) = &arm.pat
                        && ir::pattern::has_alternatives(&guarded.pat)
                    {
                        later_arms.extend(self.may_run_later(&guarded.guard));
                    }
                    self.either(after.clone(), |this| {
                        if this.verdict == Usage::MaybeLast
                            && guesses::may_diverge(&arm.body, this.cx)
                        {
                            this.live.clear();
                        }
                        this.expr(&mut arm.body);
                        this.bind(&arm.pat, Some(&branch.expr));
                        if let Pat::Guard(guarded) = &mut arm.pat {
                            this.condition(&mut guarded.guard, &later_arms);
                            let bound = this.cx.bindings(&guarded.pat);
                            this.live.retain(|(local, _)| {
                                bound.iter().all(|binding| binding.local != *local)
                            });
                        }
                    });
                }
                self.scrutinee(&mut branch.expr);
            }
            Expr::Loop(looping) => {
                self.looping(&looping.label, |this, _| this.block(&mut looping.body))
            }
            Expr::While(looping) => self.looping(&looping.label, |this, after| {
                this.block(&mut looping.body);
                this.condition(&mut looping.cond, after);
            }),
            Expr::ForLoop(looping) => {
                self.looping(&looping.label, |this, after| {
                    this.block(&mut looping.body);
                    this.bind(&looping.pat, None);
                    this.live.extend(after.iter().cloned());
                });
                self.expr(&mut looping.expr);
            }
            _ => {
                let mut captures =
                    Captures { free: self.cx.free_locals(expr), walker: self, used: Live::new() };
                captures.visit_expr_mut(expr);
                let used = captures.used;
                self.live.extend(used);
            }
        }
    }
}

/// A closure uses all that it captures at once, when it is made.
struct Captures<'a, 'b> {
    walker: &'a mut Walker<'b>,
    free: BTreeSet<LocalId>,
    used: Live,
}

impl VisitMut for Captures<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let path = self.walker.path_of(expr).filter(|(local, _)| self.free.contains(local));
        match path.filter(|_| !Place::of(expr).is_indirect) {
            Some(path) => {
                self.walker.set_usage(ir::root_mut(expr), self.walker.is_live(&path));
                self.used.insert(path);
            }
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
