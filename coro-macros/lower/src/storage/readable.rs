//! Which locals a snapshot may read.
//!
//! A machine without slots owns its fields outright. In one with slots, a local may be borrowed
//! mutably or may dangle, and we can only guess. So the never-run copy reads the same locals at the
//! same suspension, and a wrong guess is a compile error.

use std::collections::{BTreeMap, BTreeSet};

use super::Storage;
use crate::cut::{Arm, Point};
use crate::tree::*;

/// A local in the snapshot of one suspension.
#[derive(Clone, Copy)]
pub struct Shown {
    pub local: LocalId,
    pub view: Sight,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Value,
    /// Its value, which the copy must read too.
    CheckedValue,
    TypeOnly,
}

/// The user's locals at each suspension, oldest first.
pub fn shown_locals(
    arms: &[Arm],
    copy: &Body,
    storage: &Storage,
    locals: &Locals,
) -> BTreeMap<SiteId, Vec<Shown>> {
    let mut in_use = BTreeMap::new();
    copy.block.for_each_child(&mut |expr, _| find_in_use(expr, &BTreeSet::new(), &mut in_use));
    let mut shown = BTreeMap::new();
    for (index, arm) in arms.iter().enumerate() {
        let Point::Resume(wait) = &arm.point else { continue };
        let sight = |id: LocalId| {
            let (local, status) = (&locals[id], storage.status[index][&id]);
            let is_slotted = storage.slots.contains_key(&id);
            if !storage.is_checked_by_copy || (!is_slotted && local.shape.is_plain_data()) {
                return Sight::Value;
            }
            let mut newer = arm.scope.iter().rev().take_while(|&&other| other != id);
            let is_hidden = newer.any(|&other| locals[other].name == local.name);
            let can_change = local.mutable || matches!(local.shape, Shape::MutRef | Shape::Unknown);
            let is_lent =
                in_use.get(&wait.site).is_none_or(|busy| busy.contains(&id)) || status.lent_mutably;
            let may_dangle = !status.live && storage.holders.contains(&id);
            let is_readable = local.origin == Origin::User
                && !(is_hidden || status.empty || may_dangle || (can_change && is_lent));
            if is_readable { Sight::CheckedValue } else { Sight::TypeOnly }
        };
        let kept = storage.kept[index].iter().copied();
        let own = kept.filter(|&id| matches!(locals[id].origin, Origin::User | Origin::Iterator));
        shown.insert(wait.site, own.map(|local| Shown { local, view: sight(local) }).collect());
    }
    shown
}

/// In `log.push(await_task!(..))`, Rust has borrowed `log` at the suspension, though we have not.
fn find_in_use(
    expr: &Expr,
    outer: &BTreeSet<LocalId>,
    in_use: &mut BTreeMap<SiteId, BTreeSet<LocalId>>,
) {
    if !expr.suspends {
        return;
    }
    if let Kind::Suspend(suspension) = &expr.kind {
        in_use.entry(suspension.site).or_default().extend(outer);
    }
    let Kind::Form(form) = &expr.kind else {
        return expr.for_each_child(&mut |child, _| find_in_use(child, outer, in_use));
    };
    for (index, operand) in form.operands.iter().enumerate().filter(|(_, o)| o.expr.suspends) {
        let mut busy = outer.clone();
        let end = if form.role == Role::Compound { form.operands.len() } else { index };
        for (_, other) in form.operands[..end].iter().enumerate().filter(|(at, _)| *at != index) {
            other.expr.for_each_use(other.access, &mut |used| busy.extend([used.mention.local]));
        }
        find_in_use(&operand.expr, &busy, in_use);
    }
}
