//! Which locals a snapshot may read, for `debug` and the feature `inspect`.
//!
//! A local is shown by value only if it plainly has one, no `&mut` to it can be alive, and what it
//! borrows is still there. The lowered twin reads the same locals, so rustc has the last word.

use std::collections::BTreeSet;

use syn::{Expr, Stmt};

use super::{Entry, Status};
use crate::guesses;
use crate::ir::{self, Access, Borrower, Context, LocalId, Origin, TypeHint, Usage, Use, Walk};
use crate::p5_normalise::PointKind;
use crate::p6_cut::Cut;

#[derive(Clone, Copy)]
pub struct Shown {
    pub local: LocalId,
    /// Otherwise only its type is shown.
    pub is_read: bool,
}

pub fn choose_shown(cut: &mut Cut, entries: &mut [Entry], cx: &Context) {
    let (lent, assigned, dependent, awaited) = Default::default();
    let mut facts = Facts { cx, lent, assigned, dependent, awaited };
    cut.arms.iter_mut().flat_map(|arm| &mut arm.stmts).for_each(|stmt| facts.stmt(stmt));
    for (arm, entry) in cut.arms.iter().zip(entries) {
        let in_scope = &arm.in_scope;
        let is_held = |local: LocalId| {
            cx[local].origin == Origin::SharedSelf
                || (cx[local].origin.is_written() && entry.held.contains(&local))
        };
        let shown = in_scope.iter().enumerate().filter(|(_, local)| is_held(**local)).map(
            |(index, &local)| {
                let is_shadowed = in_scope[index + 1..].iter().any(|&newer| {
                    cx[newer].origin.is_written() && cx[newer].name == cx[local].name
                });
                let is_valid = !facts.dependent.contains(&local)
                    || matches!(arm.kind, PointKind::Await { child, .. } if facts.awaited.contains(&(child, local)))
                    || (entry.live.contains(&local) && !facts.assigned.contains(&local));
                let has_value = entry.status.get(&local) == Some(&Status::VALUE);
                Shown {
                    local,
                    is_read: matches!(arm.kind, PointKind::Start) || (has_value && is_valid && !is_shadowed && !facts.lent.contains(&local)),
                }
            },
        );
        entry.shown = shown.collect();
    }
}

struct Facts<'a> {
    cx: &'a Context,
    /// A `&mut` to these may outlive a statement.
    lent: BTreeSet<LocalId>,
    assigned: BTreeSet<LocalId>,
    /// These may hold a borrow of another local.
    dependent: BTreeSet<LocalId>,
    /// Each child, with each local that it is given a `&` of.
    awaited: BTreeSet<(LocalId, LocalId)>,
}

impl Facts<'_> {
    fn is_scalar(&self, local: LocalId) -> bool {
        matches!(self.cx[local].hint, TypeHint::Scalar | TypeHint::LikeScalar)
    }

    fn may_lend_mutably(&self, used: &Use) -> bool {
        let local = &self.cx[used.mention.local];
        let may_hold_mut = match local.hint {
            TypeHint::MutRef => true,
            TypeHint::Unknown | TypeHint::LikeContainer => {
                local.origin != Origin::Parameter || !used.is_whole || used.access == Access::Parts
            }
            _ => false,
        };
        match used.access {
            _ if used.lent_to == Some(Borrower::Brief) => false,
            Access::Borrow => used.lent_to.is_some() && (local.is_mutable || may_hold_mut),
            Access::Value => {
                may_hold_mut
                    && !(used.is_whole && used.mention.usage == Usage::Last && !used.is_captured)
            }
            Access::Receiver
                if used.method.as_ref().is_some_and(guesses::is_brief_method)
                    && local.hint == TypeHint::LikeContainer =>
            {
                false
            }
            _ => local.is_mutable || may_hold_mut,
        }
    }

    /// `keeps_value` says that the value goes to a binding, a child or some other place.
    fn note(&mut self, expr: &mut Expr, access: Access, keeps_value: bool) {
        let uses = ir::uses(self.cx, |finder| finder.expr(expr, access));
        let mut named = self.cx.free_locals(expr);
        named.retain(|&local| !self.is_scalar(local));
        for used in uses {
            let local = used.mention.local;
            if let (Some(ir::Node::Start(child)), Access::Borrow, true) =
                (self.cx.node(expr), used.access, used.is_whole)
            {
                self.awaited.insert((*child, local));
            }
            let has_others = named.iter().any(|&other| other != local);
            let is_assigned = used.access == Access::Assign;
            let is_changed = self.may_lend_mutably(&used)
                || is_assigned
                || (used.is_captured && self.cx[local].is_mutable);
            if is_changed && (keeps_value || has_others) && (!is_assigned || used.is_captured) {
                self.lent.insert(local);
            }
            self.assigned.extend(is_assigned.then_some(local));
            if has_others
                && !self.is_scalar(local)
                && (is_changed || self.cx[local].origin != Origin::Parameter)
            {
                self.dependent.insert(local);
            }
        }
    }
}

impl Walk for Facts<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    /// Only the outermost expression of each statement, condition and branch gets here.
    fn expr(&mut self, expr: &mut Expr, access: Access) {
        match expr {
            Expr::Block(_)
            | Expr::ForLoop(_)
            | Expr::If(_)
            | Expr::Let(_)
            | Expr::Loop(_)
            | Expr::Match(_)
            | Expr::While(_) => ir::walk_expr(self, expr),
            _ => self.note(expr, access, true),
        }
    }

    fn pat(&mut self, pat: &mut syn::Pat) {
        let bindings = self.cx.bindings(pat).into_iter().map(|binding| binding.local);
        self.dependent.extend(Vec::from_iter(bindings.filter(|&local| !self.is_scalar(local))));
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Expr(
                expr @ (Expr::MethodCall(_) | Expr::Assign(_) | Expr::Binary(_)),
                Some(_),
            ) => self.note(expr, Access::Value, false),
            Stmt::Local(syn::Local { init: Some(init), .. })
                if !self.cx.contains(&init.expr, |node| {
                    matches!(node, ir::Node::Local(_) | ir::Node::Temporary(_))
                }) => {}
            _ => ir::walk_stmt(self, stmt),
        }
    }
}
