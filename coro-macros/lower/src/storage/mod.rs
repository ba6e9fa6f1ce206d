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
mod taint;

pub use layout::Layout;

use std::collections::{BTreeMap, BTreeSet};

use syn::Ident;
use syn::ext::IdentExt;

use crate::cut::Cut;
use crate::flow::Facts;
use crate::signature::Signature;
use crate::tree::*;

#[derive(Default)]
pub struct Storage {
    /// For each arm, the locals that it is given, oldest first.
    pub kept: Vec<Vec<LocalId>>,
    /// For each arm, the locals that it names or hands on.
    pub needed: Vec<BTreeSet<LocalId>>,
    /// The name of each slot.
    pub slots: BTreeMap<LocalId, Ident>,
    pub layout: Option<Layout>,
    /// Locals that cannot go by the user's name.
    pub renamed: BTreeMap<LocalId, Ident>,
    /// The borrows are checked in a plain copy of the function, and not in the machine.
    pub is_checked_by_copy: bool,
}

impl Storage {
    pub fn name<'a>(&'a self, id: LocalId, locals: &'a Locals) -> &'a Ident {
        self.renamed.get(&id).unwrap_or(&locals[id].name)
    }
}

pub fn assign_storage(cut: &mut Cut, signature: &Signature, cx: &mut Context) -> Storage {
    let facts = Facts::of_arms(&cut.arms, cx);
    cut.arms.iter_mut().for_each(|arm| facts.mark_last_uses(&mut arm.body));

    let locals = &cx.locals;
    let params = cut.arms[0].scope.iter().copied().filter(|&id| !locals[id].is_heir);
    let mut kept = vec![params.collect::<Vec<_>>()];
    let (mut slotted, mut unread) = (BTreeSet::new(), BTreeSet::new());
    slotted.extend(cut.lifetimes.keys().filter(|&&id| locals[id].origin == Origin::Temporary));
    for boundary in facts.boundaries() {
        let mut fields = Vec::new();
        for &id in boundary.scope {
            let (status, local) = (facts.status(&boundary, id), &locals[id]);
            if status.needs_slot(local) {
                slotted.insert(id);
            }
            if status.is_kept(local) || (status.borrowed && status.full) {
                fields.push(id);
                unread.extend((!status.live).then_some(id));
            }
        }
        kept.push(fields);
    }

    // No signature can name a lifetime that lies within two others, so a state must hide it.
    let may_borrow = |id: &LocalId| !locals[*id].shape.is_plain_data() && !kept[0].contains(id);
    let mixes_lifetimes = signature.lifetimes > 1 && kept.iter().flatten().any(may_borrow);
    let is_checked_by_copy = cx.needs_copy || mixes_lifetimes || !slotted.is_empty();
    if is_checked_by_copy {
        // A borrow that is never read again may dangle, and must then not be moved.
        slotted.extend(taint::holders(&cut.arms, &slotted, locals).intersection(&unread));
    }

    let needed = cut.arms.iter().map(|arm| {
        let mut needed = BTreeSet::new();
        arm.body.for_each_child(&mut |expr, _| needs(expr, &kept, &mut needed));
        needed
    });
    let mut storage =
        Storage { needed: needed.collect(), is_checked_by_copy, ..Storage::default() };
    storage.kept = kept;
    storage.renamed = naming::rename(&cut.arms, &storage, cx);
    storage.layout =
        Layout::of(slotted.iter().map(|id| layout::Tenant::new(*id, &cut.lifetimes)).collect());
    for id in slotted {
        let hint = format!("{}_slot", storage.name(id, &cx.locals).unraw());
        storage.slots.insert(id, cx.names.fresh(&hint));
    }
    storage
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
