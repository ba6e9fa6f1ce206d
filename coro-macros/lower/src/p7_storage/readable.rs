//! Which locals `debug` and the feature `inspect` may read while a machine is suspended.
//!
//! In place, the lowered twin reads the same locals, so a wrong choice is a compile error. A function
//! has to compile with the feature if it does without, so a local is read only if all of these hold:
//!
//! - It plainly has a value.
//! - No `&mut` to it or through it can be alive.
//! - What it borrows has to be there anyway: it is a parameter without `mut`, is used later, or has no
//!   lifetime.

use std::collections::BTreeSet;

use syn::{Expr, Stmt};

use super::{Entry, Form, Status};
use crate::guesses;
use crate::ir::{
    self, Access, Borrower, Context, LocalId, Origin, References, TypeHint, Usage, Use, Walk,
};
use crate::p5_normalise::PointKind;
use crate::p6_cut::Cut;

#[derive(Clone, Copy)]
pub struct Shown {
    pub local: LocalId,
    /// Otherwise only its type is shown.
    pub is_read: bool,
}

pub fn choose_shown(cut: &mut Cut, entries: &mut [Entry], form: &Form, cx: &Context) {
    let (named, lent, loosely_live, awaited) = Default::default();
    let mut facts = Facts { cx, named, lent, loosely_live, awaited };
    cut.arms.iter_mut().flat_map(|arm| &mut arm.stmts).for_each(|stmt| facts.stmt(stmt));
    for (arm, entry) in cut.arms.iter().zip(entries) {
        let in_scope = &arm.in_scope;
        let is_held = |local: LocalId| match cx[local].origin {
            Origin::Captured => facts.named.contains(&local),
            origin => origin.is_written() && entry.held.contains(&local),
        };
        let is_certainly_held =
            matches!(form, Form::ByValue { .. }) || matches!(arm.kind, PointKind::Start);
        let shown = in_scope.iter().enumerate().filter(|(_, local)| is_held(**local));
        let shown = shown.map(|(index, &local)| {
            let is_shadowed = in_scope[index + 1..]
                .iter()
                .any(|&newer| cx[newer].origin.is_written() && cx[newer].name == cx[local].name);
            let is_valid = is_certainly_held
                || cx[local].origin == Origin::Captured
                || facts.is_readable(local, entry, &arm.kind);
            Shown { local, is_read: is_valid && !is_shadowed }
        });
        entry.shown = shown.collect();
    }
}

struct Facts<'a> {
    cx: &'a Context,
    named: BTreeSet<LocalId>,
    /// A `&mut` to these may outlive a statement.
    lent: BTreeSet<LocalId>,
    /// A later mention of these may be no use: an assignment, or an argument that a macro discards.
    loosely_live: BTreeSet<LocalId>,
    /// Each child, with each local that it is given a `&` of.
    awaited: BTreeSet<(LocalId, LocalId)>,
}

impl Facts<'_> {
    fn is_readable(&self, local: LocalId, entry: &Entry, point: &PointKind) -> bool {
        let is_awaited = matches!(point, PointKind::Await { child, .. } if self.awaited.contains(&(*child, local)));
        let borrows_are_valid = (self.cx[local].origin.is_parameter()
            && !self.cx[local].is_mutable)
            || self.cx[local].references == References::None
            || is_awaited
            || (entry.live.contains(&local) && !self.loosely_live.contains(&local));
        entry.status.get(&local) == Some(&Status::VALUE)
            && !self.lent.contains(&local)
            && borrows_are_valid
    }

    fn may_lend_mutably(&self, used: &Use) -> bool {
        let local = &self.cx[used.mention.local];
        let may_reach_field = !used.is_whole
            || used.access == Access::Parts
            || used.lent_to == Some(Borrower::UnknownMacro);
        let may_hold_mut = local.references
            >= if may_reach_field { References::MutInField } else { References::Mut };
        match used.access {
            _ if used.lent_to == Some(Borrower::Brief) => false,
            Access::Borrow => used.lent_to.is_some() && (local.is_mutable || may_hold_mut),
            Access::Value => {
                may_hold_mut
                    && !(used.is_whole && used.mention.usage == Usage::Last && !used.is_captured)
            }
            Access::Receiver
                if used.method.as_ref().is_some_and(guesses::is_brief_method)
                    && local.hint == TypeHint::LikeContainer
                    && !used.is_captured =>
            {
                false
            }
            _ => local.is_mutable || may_hold_mut,
        }
    }

    /// `keeps_value` says that the value goes to a binding, a child or some other place.
    fn note(&mut self, expr: &mut Expr, access: Access, keeps_value: bool) {
        if let (Some(&ir::Node::Start(child)), Expr::Call(start)) = (self.cx.node(expr), &*expr) {
            start.args.iter().for_each(|future| self.note_awaited(child, future));
        }
        let is_call = matches!(expr, Expr::MethodCall(_));
        let uses = ir::uses(self.cx, |finder| finder.expr(expr, access));
        let mut holders = self.cx.free_locals(expr);
        holders.retain(|&local| self.cx[local].references != References::None);
        for used in uses {
            let local = used.mention.local;
            let is_assigned = used.access == Access::Assign;
            let is_lent = match used.is_captured {
                true => self.may_lend_mutably(&used) || self.cx[local].is_mutable,
                false => self.may_lend_mutably(&used) && !is_assigned,
            };
            let may_be_kept = keeps_value
                || holders.iter().any(|&other| other != local)
                || (is_call && used.access == Access::BorrowMut)
                || (is_call && self.cx[local].references == References::NamedMut);
            if is_lent && may_be_kept {
                self.lent.insert(local);
            }
            if is_assigned || used.lent_to == Some(Borrower::UnknownMacro) {
                self.loosely_live.insert(local);
            }
            self.named.insert(local);
        }
    }

    /// Notes the `text` of `write(&text)`. In `write(first(&text), take(owner))` that borrow has ended
    /// before `owner` moves, so it proves nothing.
    fn note_awaited(&mut self, child: LocalId, future: &Expr) {
        let arguments = match future {
            Expr::Call(call) => &call.args,
            Expr::MethodCall(call) => &call.args,
            _ => return,
        };
        let borrowed = arguments.iter().filter_map(|argument| match argument {
            Expr::Reference(reference) if reference.mutability.is_none() => {
                self.cx.mentioned(&*reference.expr)
            }
            _ => None,
        });
        self.awaited.extend(Vec::from_iter(borrowed.map(|mention| (child, mention.local))));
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

    fn stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Expr(
                expr @ (Expr::MethodCall(_) | Expr::Assign(_) | Expr::Binary(_)),
                Some(_),
            ) => self.note(expr, Access::Value, false),
            _ => ir::walk_stmt(self, stmt),
        }
    }
}
