//! Pass 7: chooses the machine's form, and decides where each kept local lies and what it is called.
//!
//! | Form | For | Locals are |
//! | --- | --- | --- |
//! | By value | Functions whose kept locals are plainly small, and never lent out | Fields of the variants |
//! | In place | All others | Slots of the pinned frame |

mod form;
mod layout;
mod names;
mod readable;
mod short_lived;
mod status;

pub use layout::SlotTree;
pub use readable::Shown;
pub use status::{Status, remove_needless_ends};

use std::collections::{BTreeMap, BTreeSet};

use syn::ext::IdentExt;
use syn::{Ident, Pat};

use crate::ir::{self, Access, Context, LocalId, Origin, TypeHint, Usage, Use, Walk, pattern};
use crate::p2_resolve::Resolved;
use crate::p5_normalise::Normalised;
use crate::p6_cut::Cut;
use crate::signature::Signature;

pub struct Storage {
    pub form: Form,
    /// One for each arm.
    pub entries: Vec<Entry>,
    /// The name of each local that the expansion does not spell as it was written.
    pub names: BTreeMap<LocalId, Ident>,
    /// In place, `total` is a pointer to the user's local, and this has `total_slot`. A generated local
    /// has only a slot, under its own name.
    pub slot_names: BTreeMap<LocalId, Ident>,
    /// The name of each local that the lowered twin does not spell as it was written.
    pub twin_names: BTreeMap<LocalId, Ident>,
    /// One local for each written name that a later arm lacks: a slot's pointer has another name,
    /// and a short-lived local ends with its arm.
    pub unbound_names: Vec<LocalId>,
    pub uses: Vec<Use>,
}

pub enum Form {
    ByValue {
        /// The locals whose types have to be proved standard.
        movable: BTreeSet<LocalId>,
    },
    InPlace {
        /// Why it is not by value.
        reason: String,
        /// With the parameters and the contexts.
        slots: BTreeSet<LocalId>,
        layout: SlotTree,
        remainders: Remainders,
    },
}

/// What is known where an arm starts.
pub struct Entry {
    pub is_reachable: bool,
    pub status: BTreeMap<LocalId, Status>,
    /// The locals that are named from here on.
    pub live: BTreeSet<LocalId>,
    /// The locals that the machine holds here, oldest first.
    pub held: Vec<LocalId>,
    /// The locals that are not held although dead code names them, so that the arm needs their types.
    pub only_in_dead_code: Vec<LocalId>,
    /// For `debug` and the feature `inspect`.
    pub shown: Vec<Shown>,
}

/// The slots for what patterns leave behind, by the first binding of each pattern.
pub type Remainders = BTreeMap<LocalId, Remainder>;

#[derive(Clone, Copy)]
pub struct Remainder {
    pub slot: LocalId,
    /// The local that it is left of.
    pub owner: LocalId,
}

impl Storage {
    pub fn name(&self, local: LocalId, cx: &Context) -> Ident {
        self.names.get(&local).unwrap_or(&cx[local].name).clone()
    }

    pub fn slot_name(&self, local: LocalId, cx: &Context) -> Ident {
        self.slot_names.get(&local).cloned().unwrap_or_else(|| self.name(local, cx))
    }

    pub fn is_slot(&self, local: LocalId) -> bool {
        matches!(&self.form, Form::InPlace { slots, .. } if slots.contains(&local))
    }
}

pub fn assign_storage(
    cut: &mut Cut,
    normalised: &Normalised,
    resolved: &Resolved,
    signature: &Signature,
    cx: &mut Context,
) -> Storage {
    let uses = ir::uses(cx, |finder| {
        cut.arms.iter_mut().flat_map(|arm| &mut arm.stmts).for_each(|stmt| finder.stmt(stmt))
    });
    // A local left on the stack stays visible to the end of the arm. So it keeps its slot if its name
    // would hide a function or a constant.
    let is_unambiguous =
        |local: &LocalId| !resolved.free_names.contains(&cx[*local].name.unraw().to_string());
    let short_lived =
        Vec::from_iter(short_lived::short_lived(cut, &uses, cx).into_iter().filter(is_unambiguous));
    short_lived.iter().for_each(|local| _ = cut.kept.remove(local));
    cut.arms.iter_mut().for_each(|arm| arm.in_scope.retain(|local| !short_lived.contains(local)));
    let mut entries = status::entries(cut, &resolved.params, cx);
    let form = match form::obstacle(cut, &entries, &uses, normalised, signature, cx) {
        None => Form::ByValue { movable: form::needing_proof(cut, &uses, cx) },
        Some(reason) => {
            capture_shared_references(&uses, resolved, cx);
            in_place(reason, cut, &resolved.params, cx)
        }
    };
    if matches!(form, Form::InPlace { .. }) {
        for (entry, arm) in entries.iter_mut().zip(&cut.arms) {
            let has_value =
                |local: &LocalId| entry.status.get(local).is_some_and(|status| status.has_value);
            entry.held = arm.in_scope.iter().copied().filter(has_value).collect();
        }
    } else {
        status::remove_needless_ends(cut, &entries, cx);
        if cx.options.is_by_value() {
            status::release_for_dead_code(cut, &mut entries, cx);
        }
        status::hold_for_later_arms(cut, &mut entries, cx);
    }
    if cx.options.inspect || cx.options.debug {
        readable::choose_shown(cut, &mut entries, &form, cx);
    }
    let mut names = names::choose(&form, cut, &short_lived, &uses, resolved, cx);
    // A panic names the user's line only if the expression starts with a token that counts as theirs.
    names.values_mut().for_each(|name| name.set_span(signature.name.span()));
    let twin_names = names::in_twin(&names, &uses, resolved, cx);
    let mut slot_names = names::of_slots(&form, &names, cx);
    slot_names.values_mut().for_each(|name| name.set_span(signature.name.span()));
    let unbound_names = names::unbound_in_step(&form, &short_lived, &names, resolved, cx);
    Storage { form, entries, names, slot_names, twin_names, unbound_names, uses }
}

/// A parameter of a type `&T` needs no slot, unless it is borrowed itself or its name means other things
/// too. Under `debug` it keeps one, since only slots are printed.
fn capture_shared_references(uses: &[Use], resolved: &Resolved, cx: &mut Context) {
    let ambiguous = names::ambiguous_names(resolved, cx);
    for &param in resolved.params.iter().filter(|_| !cx.options.debug).collect::<Vec<_>>() {
        let own = Vec::from_iter(uses.iter().filter(|used| used.mention.local == param));
        let local = &mut cx[param];
        if local.hint == TypeHint::SharedRef
            && !local.is_mutable
            && local.name != "self"
            && !ambiguous.contains(&local.name.unraw().to_string())
            && !own.is_empty()
            && !own.iter().any(|used| used.borrows_variable())
        {
            local.origin = Origin::Captured;
        }
    }
}

fn in_place(reason: String, cut: &mut Cut, params: &[LocalId], cx: &mut Context) -> Form {
    // A local that no arm names would have no type.
    let mut slots = BTreeSet::new();
    let stmts = || cut.arms.iter().flat_map(|arm| &arm.stmts);
    cx.for_each_node(|finder| stmts().for_each(|stmt| finder.visit_stmt(stmt)), &mut |node| {
        slots.extend(node.local())
    });
    slots.retain(|local| cut.kept.contains(local) && cx[*local].origin != Origin::Output);
    slots.extend(params.iter().copied().chain(cx.contexts()));
    slots.retain(|local| cx[*local].origin != Origin::Captured);

    let mut finder = Splits { cx, found: Vec::new() };
    cut.arms.iter_mut().flat_map(|arm| &mut arm.stmts).for_each(|stmt| finder.stmt(stmt));
    let splits = finder
        .found
        .into_iter()
        .filter(|(_, owner)| slots.contains(owner))
        .collect::<BTreeMap<_, _>>();
    let remainders = Remainders::from_iter(splits.into_iter().map(|(binding, owner)| {
        (binding, Remainder { slot: cx.generated_local("rest", Origin::Remainder), owner })
    }));
    slots.extend(remainders.values().map(|remainder| remainder.slot));
    let layout = layout::arrange(&slots, &remainders, cut, cx);
    Form::InPlace { reason, slots, layout, remainders }
}

/// Finds the patterns that may take some parts of a local and list the others.
struct Splits<'a> {
    cx: &'a Context,
    /// The first binding, and the local.
    found: Vec<(LocalId, LocalId)>,
}

impl Splits<'_> {
    fn look(&mut self, pat: &Pat, scrutinee: &syn::Expr) {
        let Some(owner) = crate::guesses::whole_owner(scrutinee, self.cx) else { return };
        let Some(first) = self.cx.bindings(pat).first().copied() else { return };
        let is_settled = first.usage != Usage::Last || pattern::takes_all(pat);
        if pattern::may_move(pat) && !is_settled && pattern::lists_leftovers(pat) {
            self.found.push((first.local, owner));
        }
    }
}

impl Walk for Splits<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut syn::Expr, _: Access) {
        match expr {
            syn::Expr::Async(_) | syn::Expr::Closure(_) => return,
            syn::Expr::Let(link) => self.look(&link.pat, &link.expr),
            syn::Expr::Match(branch) if !self.cx.is_view(branch) => {
                branch.arms.iter().for_each(|arm| self.look(&arm.pat, &branch.expr))
            }
            _ => {}
        }
        ir::walk_expr(self, expr);
    }

    fn stmt(&mut self, stmt: &mut syn::Stmt) {
        if let syn::Stmt::Local(syn::Local { pat, init: Some(init), .. }) = stmt
            && ir::access_of(pat) == Access::Parts
        {
            self.look(pat, &init.expr);
        }
        ir::walk_stmt(self, stmt);
    }
}
