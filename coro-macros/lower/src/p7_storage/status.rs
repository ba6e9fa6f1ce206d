//! Which locals may have a value where each arm starts, and which are named from there on.
//!
//! A machine by value needs that to know what its variants hold, and rustc rejects a wrong answer. In
//! place the drop flags decide, and this only informs the comments and `debug`.

use std::collections::{BTreeMap, BTreeSet};

use syn::{Expr, Ident, Pat, Stmt};

use super::Entry;
use crate::guesses;
use crate::ir::{self, Access, Context, LocalId, Node, Origin, Place, Target, Usage, Walk};
use crate::p5_normalise::PointKind;
use crate::p6_cut::{Arm, Cut};

/// What may be so, on some path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Status {
    pub has_value: bool,
    /// In whole or in part.
    pub is_moved: bool,
    pub is_unset: bool,
}

impl Status {
    pub const VALUE: Self = Self { has_value: true, is_moved: false, is_unset: false };
    const MOVED: Self = Self { has_value: false, is_moved: true, is_unset: false };
    const UNSET: Self = Self { has_value: false, is_moved: false, is_unset: true };

    fn or(self, other: Self) -> Self {
        Self {
            has_value: self.has_value || other.has_value,
            is_moved: self.is_moved || other.is_moved,
            is_unset: self.is_unset || other.is_unset,
        }
    }
}

/// A local that is not listed is unset. `None` where control cannot be.
type State = Option<BTreeMap<LocalId, Status>>;

fn join(into: &mut State, other: State) {
    match (into.as_mut(), other) {
        (Some(into), Some(other)) => {
            into.iter_mut().for_each(|(local, status)| {
                *status = status.or(*other.get(local).unwrap_or(&Status::UNSET))
            });
            other.into_iter().for_each(|(local, status)| {
                _ = into.entry(local).or_insert(status.or(Status::UNSET))
            });
        }
        (None, other) => *into = other,
        (_, None) => {}
    }
}

pub fn entries(cut: &mut Cut, params: &[LocalId], cx: &mut Context) -> Vec<Entry> {
    let start = params.iter().map(|&param| (param, Status::VALUE)).collect();
    let mut tracker = Tracker::new(cut, [(Target(0), Some(start))].into(), cx);
    loop {
        let before = tracker.at_entry.clone();
        tracker.arms(cut);
        if tracker.at_entry == before {
            break;
        }
    }
    let mut at_entry = tracker.at_entry;
    let entries = cut.arms.iter().zip(liveness(cut, &BTreeSet::new(), cx)).map(|(arm, live)| {
        let status = at_entry.remove(&arm.target).flatten();
        let (is_reachable, status) = (status.is_some(), status.unwrap_or_default());
        let is_held = |&local: &LocalId| is_held(local, arm, &status, &live, cx);
        let held = arm.in_scope.iter().copied().filter(is_held).collect();
        Entry { is_reachable, status, live, held, only_in_dead_code: Vec::new(), shown: Vec::new() }
    });
    entries.collect()
}

fn is_held(
    local: LocalId,
    arm: &Arm,
    status: &BTreeMap<LocalId, Status>,
    live: &BTreeSet<LocalId>,
    cx: &Context,
) -> bool {
    let may_be_needed = |status: &Status| match live.contains(&local) {
        true => status.has_value || status.is_moved,
        false => status.has_value && !cx[local].hint.is_copy(),
    };
    let is_argument = matches!(arm.kind, PointKind::Start);
    cx[local].origin != Origin::Captured
        && (is_argument || status.get(&local).is_some_and(may_be_needed))
}

/// Stops holding what only dead code names. That is for a machine that has to be by value: such a local
/// may have been moved or be a borrow, and the snapshots of the function do not have it.
pub fn release_for_dead_code(cut: &Cut, entries: &mut [Entry], cx: &Context) {
    let lives = liveness(cut, &cut.dead_markers, cx);
    for ((arm, entry), live) in cut.arms.iter().zip(entries).zip(lives) {
        (entry.held, entry.only_in_dead_code) =
            entry.held.iter().partition(|&&local| is_held(local, arm, &entry.status, &live, cx));
        entry.live = live;
    }
}

/// After `if c { f(size); yield_now!(); }` the state holds `size`, since one path has not used it. If that is to
/// compile, `size` is `Copy`, and the states on the other path have to carry it there.
pub fn hold_for_later_arms(cut: &Cut, entries: &mut [Entry], cx: &Context) {
    let successors = Vec::from_iter(cut.arms.iter().map(|arm| {
        let mut next = Vec::new();
        cx.for_each_node(
            |finder| arm.stmts.iter().for_each(|stmt| finder.visit_stmt(stmt)),
            &mut |node| {
                if let Node::Goto { target, .. } = node {
                    next.push(cut.index_of(*target));
                }
            },
        );
        next
    }));
    let mut is_changed = true;
    while std::mem::take(&mut is_changed) {
        for (index, arm) in cut.arms.iter().enumerate().rev() {
            let entry = &entries[index];
            let is_carried = |local: &LocalId| {
                entry.status.get(local) == Some(&Status::MOVED)
                    && !entry.only_in_dead_code.contains(local)
                    && successors[index].iter().any(|&next| entries[next].held.contains(local))
            };
            let held = Vec::from_iter(
                arm.in_scope.iter().copied().filter(|it| entry.held.contains(it) || is_carried(it)),
            );
            is_changed |= held != entry.held;
            entries[index].held = held;
        }
    }
}

/// Takes the locals that have no value out of each list of locals to end. That is for a machine by
/// value, and for an outline. In place, a slot whose end was wrongly left out would keep its drop flag.
pub fn remove_needless_ends(cut: &mut Cut, entries: &[Entry], cx: &mut Context) {
    let states = entries.iter().map(|entry| entry.is_reachable.then(|| entry.status.clone()));
    let at_entry = cut.arms.iter().map(|arm| arm.target).zip(states).collect();
    Tracker { removes_ends: true, ..Tracker::new(cut, at_entry, cx) }.arms(cut);
}

fn liveness(cut: &Cut, ignored: &BTreeSet<Ident>, cx: &Context) -> Vec<BTreeSet<LocalId>> {
    let (mut live, mut successors) = (Vec::new(), Vec::new());
    for arm in &cut.arms {
        let (mut named, mut next) = (BTreeSet::new(), Vec::new());
        let markers = cx.markers(
            |finder| arm.stmts.iter().for_each(|stmt| finder.visit_stmt(stmt)),
            |node| matches!(node, Node::Local(_) | Node::Goto { .. }),
        );
        for marker in markers.iter().filter(|marker| !ignored.contains(marker)) {
            match cx.node(marker) {
                Some(Node::Local(mention)) => drop(named.insert(mention.local)),
                Some(Node::Goto { target, .. }) => next.push(cut.index_of(*target)),
                _ => {}
            }
        }
        live.push(named);
        successors.push(next);
    }
    let in_scope = Vec::from_iter(
        cut.arms.iter().map(|arm| BTreeSet::from_iter(arm.in_scope.iter().copied())),
    );
    loop {
        let before = live.clone();
        for index in (0..live.len()).rev() {
            let later = Vec::from_iter(
                successors[index]
                    .iter()
                    .flat_map(|&next| live[next].intersection(&in_scope[next]))
                    .copied(),
            );
            live[index].extend(later);
            live[index].retain(|local| in_scope[index].contains(local));
        }
        if live == before {
            return live;
        }
    }
}

struct Tracker<'a> {
    cx: &'a mut Context,
    kept: BTreeSet<LocalId>,
    state: State,
    at_entry: BTreeMap<Target, State>,
    /// Each status that a local has been given inside the innermost loop of Rust's.
    changes: BTreeMap<LocalId, Status>,
    removes_ends: bool,
}

impl<'a> Tracker<'a> {
    fn new(cut: &Cut, at_entry: BTreeMap<Target, State>, cx: &'a mut Context) -> Self {
        let params = &cut.arms[0].in_scope;
        let kept = cut.kept.iter().chain(params).copied().collect();
        Self { cx, kept, state: None, at_entry, changes: BTreeMap::new(), removes_ends: false }
    }

    fn arms(&mut self, cut: &mut Cut) {
        for arm in &mut cut.arms {
            self.state = self.at_entry.get(&arm.target).cloned().flatten();
            self.end(&mut arm.ends);
            if let PointKind::Await { child, .. } = arm.kind {
                self.set(child, Status::UNSET);
            }
            arm.stmts.iter_mut().for_each(|stmt| self.stmt(stmt));
        }
    }

    fn get(&self, local: LocalId) -> Status {
        self.state.as_ref().and_then(|state| state.get(&local)).copied().unwrap_or(Status::UNSET)
    }

    fn set(&mut self, local: LocalId, status: Status) {
        let Some(state) = self.state.as_mut().filter(|_| self.kept.contains(&local)) else {
            return;
        };
        if status == Status::UNSET {
            state.remove(&local)
        } else {
            state.insert(local, status)
        };
        self.note_change(local, status);
    }

    fn note_change(&mut self, local: LocalId, status: Status) {
        self.changes.entry(local).and_modify(|seen| *seen = seen.or(status)).or_insert(status);
    }

    fn end(&mut self, locals: &mut Vec<LocalId>) {
        let all = locals.clone();
        locals.retain(|&local| !self.removes_ends || self.get(local).has_value);
        all.into_iter().for_each(|local| self.set(local, Status::UNSET));
    }

    fn maybe(&mut self, walk: impl FnOnce(&mut Self)) {
        let skipped = self.state.clone();
        walk(self);
        join(&mut self.state, skipped);
    }

    /// For code that may be left, or run again, from anywhere.
    fn repeatedly(&mut self, expr: &mut Expr) {
        let (before, outer) = (self.state.clone(), std::mem::take(&mut self.changes));
        ir::walk_expr(self, expr);
        self.state = before;
        for (local, status) in self.changes.clone() {
            self.set(local, status.or(self.get(local)));
        }
        for marker in self
            .cx
            .markers(|finder| finder.visit_expr(expr), |node| matches!(node, Node::Goto { .. }))
        {
            if let Some(Node::Goto { target, .. }) = self.cx.node(&marker) {
                join(self.at_entry.entry(*target).or_default(), self.state.clone());
            }
        }
        outer.into_iter().for_each(|(local, status)| self.note_change(local, status));
    }

    fn node(&mut self, expr: &mut Expr, node: Node) {
        match &node {
            Node::NeverRun => return,
            Node::Standard(standard) if standard.is_conditional => {
                self.maybe(|this| ir::walk_expr(this, expr))
            }
            Node::Unknown(_) => self.captures(expr),
            _ => ir::walk_expr(self, expr),
        }
        let mut node = node;
        match &mut node {
            Node::Iterate(local)
            | Node::Start(local)
            | Node::Write(local)
            | Node::Temporary(ir::Temporary { local: Some(local), .. }) => {
                self.set(*local, Status::VALUE)
            }
            Node::StackCopy(local) => self.set(*local, self.get(*local).or(Status::MOVED)),
            Node::End(locals) => self.end(locals),
            // A machine by value binds these again, which takes a value.
            Node::EndWithBlock(locals) if self.removes_ends => locals.retain(|&local| {
                let is_gone = self.get(local) == Status::MOVED && !self.cx[local].is_mutable;
                self.kept.contains(&local) && !is_gone && !self.cx[local].hint.is_copy()
            }),
            Node::Goto { target, ends } => {
                self.end(ends);
                join(self.at_entry.entry(*target).or_default(), self.state.take());
            }
            Node::Never => self.state = None,
            _ => {}
        }
        self.cx.node_mut(expr).into_iter().zip([node]).for_each(|(old, new)| *old = new);
    }

    fn captures(&mut self, expr: &mut Expr) {
        for used in ir::uses(self.cx, |finder| finder.expr(expr, Access::Value)) {
            let local = used.mention.local;
            let is_taken =
                used.is_whole && used.mention.usage == Usage::Last && used.is_captured_by_move;
            let is_outermost_move = matches!(
                expr,
                Expr::Async(syn::ExprAsync { capture: Some(_), .. })
                    | Expr::Closure(syn::ExprClosure { capture: Some(_), .. })
            );
            if is_taken
                && is_outermost_move
                && used.access != Access::Parts
                && used.lent_to != Some(ir::Borrower::UnknownMacro)
            {
                self.set(local, Status::MOVED);
            } else if used.mention.usage != Usage::Again && !self.cx[local].hint.is_copy() {
                self.set(local, self.get(local).or(Status::MOVED));
            }
        }
    }
}

impl Walk for Tracker<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, access: Access) {
        let place = Place::of(expr);
        if let Some(mention) = self.cx.mentioned(place.root) {
            let may_move = mention.usage != Usage::Again
                && matches!(access, Access::Value | Access::Receiver | Access::Parts);
            match access {
                Access::Assign if place.is_whole() => self.set(mention.local, Status::VALUE),
                Access::Value if place.is_whole() && mention.usage == Usage::Last => {
                    self.set(mention.local, Status::MOVED)
                }
                _ if may_move
                    && (guesses::may_own(&place, self.cx)
                        || (place.is_whole() && access == Access::Value)) =>
                {
                    self.set(mention.local, self.get(mention.local).or(Status::MOVED));
                }
                _ => {}
            }
            return ir::walk_indices(self, expr);
        }
        if let Some(node) = self.cx.node(expr).cloned() {
            return self.node(expr, node);
        }
        match expr {
            Expr::Async(_) | Expr::Closure(_) => self.captures(expr),
            Expr::ForLoop(_)
            | Expr::Loop(_)
            | Expr::While(_)
            | Expr::Block(syn::ExprBlock { label: Some(_), .. }) => self.repeatedly(expr),
            Expr::MethodCall(call)
                if guesses::borrows_receiver(&call.method)
                    || (guesses::is_brief_method(&call.method)
                        && guesses::is_like_standard(&call.receiver, self.cx)) =>
            {
                self.expr(&mut call.receiver, Access::Borrow);
                call.args.iter_mut().for_each(|arg| self.expr(arg, Access::Value));
            }
            Expr::Binary(lazy) if matches!(lazy.op, syn::BinOp::And(_) | syn::BinOp::Or(_)) => {
                self.expr(&mut lazy.left, Access::Value);
                self.maybe(|this| this.expr(&mut lazy.right, Access::Value));
            }
            Expr::If(branch) => {
                self.expr(&mut branch.cond, Access::Value);
                // The bindings of `if let` exist only in its block.
                let mut otherwise = self.state.clone();
                for link in ir::links(&mut branch.cond) {
                    let Expr::Let(link) = link else { continue };
                    let bindings = self.cx.bindings(&link.pat);
                    otherwise.iter_mut().for_each(|state| {
                        state.retain(|local, _| {
                            bindings.iter().all(|binding| binding.local != *local)
                        })
                    });
                }
                self.block(&mut branch.then_branch);
                let then = std::mem::replace(&mut self.state, otherwise);
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, other)| self.expr(other, Access::Value));
                join(&mut self.state, then);
            }
            Expr::Match(branch) => {
                self.expr(&mut branch.expr, Access::Parts);
                // The bindings of a view only name parts of the scrutinee, and get no value.
                let (mut after, is_view) = (None, self.cx.is_view(branch));
                for arm in &mut branch.arms {
                    if let Pat::Guard(guarded) = &mut arm.pat {
                        self.maybe(|this| this.expr(&mut guarded.guard, Access::Value));
                    }
                    let next = self.state.clone();
                    if !is_view {
                        self.pat(&mut arm.pat);
                    }
                    self.expr(&mut arm.body, Access::Value);
                    join(&mut after, std::mem::replace(&mut self.state, next));
                }
                self.state = after;
            }
            _ => ir::walk_expr(self, expr),
        }
        if matches!(expr, Expr::Return(_)) {
            self.state = None;
        }
    }

    fn pat(&mut self, pat: &mut Pat) {
        self.cx
            .bindings(pat)
            .into_iter()
            .for_each(|binding| self.set(binding.local, Status::VALUE));
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        let Stmt::Local(local) = stmt else { return ir::walk_stmt(self, stmt) };
        let Some(init) = &mut local.init else {
            return self
                .cx
                .bindings(&local.pat)
                .into_iter()
                .for_each(|binding| self.set(binding.local, Status::UNSET));
        };
        self.expr(&mut init.expr, ir::access_of(&local.pat));
        if let Some((_, otherwise)) = &mut init.diverge {
            let matched = self.state.clone();
            self.expr(otherwise, Access::Value);
            self.state = matched;
        }
        self.pat(&mut local.pat);
    }
}
