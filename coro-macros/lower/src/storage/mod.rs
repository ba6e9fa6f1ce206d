//! Pass 7: decides where each local lives between arms.
//!
//! A local that is read again, or may have a destructor to run, is a field of the state. One that
//! is borrowed at a boundary, or may have been moved, lives in a slot, and the field owns the slot.
//!
//! ```text
//! let mut text = ..; let n = 1;        Awaiting { child, text: Pinned<String> }
//! await_task!(fill(&mut text, n));  →  slots: text
//! ```

mod layout;
mod naming;
mod readable;
mod reasons;
mod taint;

pub use layout::Layout;
pub use readable::{Shown, Sight};
pub use reasons::{SlotReason, Why};

use std::collections::{BTreeMap, BTreeSet};

use syn::Ident;
use syn::ext::IdentExt;

use crate::cut::Cut;
use crate::flow::{Facts, Status};
use crate::signature::Signature;
use crate::tree::*;

#[derive(Default)]
pub struct Storage {
    /// For each arm, the locals that it is given, oldest first.
    pub kept: Vec<Vec<LocalId>>,
    /// For each arm, what is known of those. Nothing is, at the start.
    pub status: Vec<BTreeMap<LocalId, Status>>,
    /// For each arm, the locals that it names or hands on.
    pub needed: Vec<BTreeSet<LocalId>>,
    /// The name of each slot.
    pub slots: BTreeMap<LocalId, Ident>,
    pub slot_reasons: BTreeMap<LocalId, SlotReason>,
    pub layout: Option<Layout>,
    /// Locals that may hold a borrow of a slot.
    pub holders: BTreeSet<LocalId>,
    /// What the snapshot at each suspension has. Empty if the machine takes none.
    pub shown: BTreeMap<SiteId, Vec<Shown>>,
    /// Locals that cannot go by the user's name.
    pub renamed: BTreeMap<LocalId, Ident>,
    /// The borrows are checked in a plain copy of the function, and not in the machine.
    pub is_checked_by_copy: bool,
}

pub fn assign_storage(
    cut: &mut Cut,
    copy: &Body,
    signature: &Signature,
    cx: &mut Context,
) -> Storage {
    let facts = Facts::of_arms(&cut.arms, cx);
    cut.arms.iter_mut().for_each(|arm| facts.mark_last_uses(&mut arm.body));

    let mut storage = Storage::default();
    storage.keep(cut, &facts, cx);
    if cx.options.clone {
        storage.refuse_slots(cut, cx);
    }
    storage.decide_on_copy(cut, signature, cx);
    for arm in &cut.arms {
        let mut needed = BTreeSet::new();
        arm.body.for_each_child(&mut |expr, _| needs(expr, &storage.kept, &mut needed));
        storage.needed.push(needed);
    }
    storage.renamed = naming::rename(&cut.arms, &storage, cx);
    let slotted = Vec::from_iter(storage.slot_reasons.keys().copied());
    storage.layout =
        Layout::of(slotted.iter().map(|id| layout::Tenant::new(*id, &cut.lifetimes)).collect());
    for id in slotted {
        let hint = format!("{}_slot", storage.name(id, &cx.locals).unraw());
        storage.slots.insert(id, cx.names.fresh(&hint));
    }
    if cx.options.inspect {
        storage.shown = readable::shown_locals(&cut.arms, copy, &storage, &cx.locals);
    }
    storage
}

impl Storage {
    pub fn name<'a>(&'a self, id: LocalId, locals: &'a Locals) -> &'a Ident {
        self.renamed.get(&id).unwrap_or(&locals[id].name)
    }

    /// Whether the local has a slot and no destructor, so that `at` needs no pointer to it.
    pub fn rests(&self, id: LocalId, at: PointId, locals: &Locals) -> bool {
        at.0 > 0 && self.slots.contains_key(&id) && !locals[id].shape.may_need_drop()
    }

    /// Gives each arm its fields, and a slot to those that need one.
    fn keep(&mut self, cut: &Cut, facts: &Facts, cx: &Context) {
        let locals = &cx.locals;
        let params = cut.arms[0].scope.iter().copied().filter(|&id| !locals[id].is_heir);
        (self.kept, self.status) = (vec![params.collect()], vec![BTreeMap::new()]);
        let temporaries =
            cut.lifetimes.keys().filter(|&&id| locals[id].origin == Origin::Temporary);
        self.slot_reasons.extend(temporaries.map(|&id| (id, SlotReason::Borrowed)));
        for boundary in facts.boundaries() {
            let (mut fields, mut statuses) = (Vec::new(), BTreeMap::new());
            for &id in boundary.scope {
                let (status, local) = (facts.status(&boundary, id), &locals[id]);
                let is_wanted = |reason: &_| !cx.options.clone || *reason != SlotReason::Large;
                if let Some(reason) = SlotReason::of(local, status).filter(is_wanted) {
                    self.slot_reasons.entry(id).or_insert(reason);
                }
                if status.is_kept(local) || (status.borrowed && status.full) {
                    fields.push(id);
                    statuses.insert(id, status);
                }
            }
            self.kept.push(fields);
            self.status.push(statuses);
        }
    }

    /// A clone of a machine with slots would point into the original.
    fn refuse_slots(&self, cut: &Cut, cx: &mut Context) {
        for (&id, reason) in &self.slot_reasons {
            let local = &cx.locals[id];
            let keeper =
                cut.arms.iter().zip(&self.kept).skip(1).find(|(_, kept)| kept.contains(&id));
            let span = keeper.map_or(local.name.span(), |(arm, _)| arm.blame(local));
            let subject = match local.origin {
                Origin::User => format!("`{}`", local.name),
                _ => "a temporary".to_owned(),
            };
            let advice = match reason {
                SlotReason::MayBeMoved => {
                    "give it a value before the suspension, or end its scope there"
                }
                _ => "hand over a clone of it, or index it in place of the borrow",
            };
            cx.error(span, format!("the machine cannot be cloned: {subject} {reason}; {advice}"));
        }
    }

    fn decide_on_copy(&mut self, cut: &Cut, signature: &Signature, cx: &Context) {
        let (locals, kept) = (&cx.locals, &self.kept);
        // No signature can name a lifetime that lies within two others, so a state must hide it.
        let may_borrow = |id: &LocalId| !locals[*id].shape.is_plain_data() && !kept[0].contains(id);
        let mixes_lifetimes = signature.lifetimes > 1 && kept.iter().flatten().any(may_borrow);
        let slotted = BTreeSet::from_iter(self.slot_reasons.keys().copied());
        self.is_checked_by_copy = cx.needs_copy || mixes_lifetimes || !slotted.is_empty();
        if !self.is_checked_by_copy || cx.options.clone {
            return;
        }
        // A borrow that is never read again may dangle, and must then not be moved.
        self.holders = taint::holders(&cut.arms, &slotted, locals);
        for (&id, status) in self.status.iter().flatten() {
            if !status.live && self.holders.contains(&id) {
                self.slot_reasons.entry(id).or_insert(SlotReason::MayDangle);
            }
        }
    }
}

/// Adds the locals that `expr` names or hands to another arm.
fn needs(expr: &Expr, kept: &[Vec<LocalId>], needed: &mut BTreeSet<LocalId>) {
    match &expr.kind {
        Kind::Transition(point) => needed.extend(&kept[point.0]),
        Kind::Local(_) | Kind::Closure(_) | Kind::UnknownMacro(_) => {
            expr.for_each_use(Access::Value, &mut |used| needed.extend([used.mention.local]));
        }
        _ => expr.for_each_child(&mut |child, _| needs(child, kept, needed)),
    }
}
