//! Pass 7: chooses the machine's form, and decides where each kept local lies and what it is called.
//!
//! | Form | For | Locals are |
//! | --- | --- | --- |
//! | By value | Functions whose kept locals are plainly small, and never lent out | Fields of the variants |
//! | In place | All others | Slots of the pinned frame |

mod form;
mod layout;
mod readable;
mod short_lived;
mod status;

pub use layout::Layout;
pub use readable::Shown;
pub use status::Status;

use std::collections::{BTreeMap, BTreeSet};

use syn::ext::IdentExt;
use syn::{Ident, Pat};

use crate::ir::{
    self, Access, Borrower, Context, LocalId, Node, Origin, Usage, Use, Walk, pattern,
};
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
        /// With the parameters.
        slots: BTreeSet<LocalId>,
        layout: Layout,
        remainders: Remainders,
    },
}

/// What is known where an arm starts.
pub struct Entry {
    pub status: BTreeMap<LocalId, Status>,
    /// The locals that are named from here on.
    pub live: BTreeSet<LocalId>,
    /// The locals that the machine holds here, oldest first.
    pub held: Vec<LocalId>,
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
    // Its name outlasts its scope, so it must hide nothing.
    let is_unambiguous =
        |local: &LocalId| !resolved.free_names.contains(&cx[*local].name.unraw().to_string());
    let short_lived =
        Vec::from_iter(short_lived::short_lived(cut, &uses, cx).into_iter().filter(is_unambiguous));
    short_lived.iter().for_each(|local| _ = cut.kept.remove(local));
    cut.arms
        .iter_mut()
        .for_each(|arm| arm.point.in_scope.retain(|local| !short_lived.contains(local)));
    let mut entries = status::entries(cut, &resolved.params, cx);
    let form = match form::obstacle(cut, &entries, &uses, normalised, signature, cx) {
        None => Form::ByValue { movable: form::needing_proof(cut, &uses, cx) },
        Some(reason) => in_place(reason, cut, normalised, &resolved.params, cx),
    };
    if matches!(form, Form::InPlace { .. }) {
        for (entry, arm) in entries.iter_mut().zip(&cut.arms) {
            let has_value =
                |local: &LocalId| entry.status.get(local).is_some_and(|status| status.has_value);
            entry.held = arm.point.in_scope.iter().copied().filter(has_value).collect();
        }
    }
    if cx.options.inspect || cx.options.debug {
        readable::choose_shown(cut, &mut entries, cx);
    }
    let mut names = choose_names(&form, &entries, &uses, resolved, normalised, cx);
    // A panic names the user's line only if the expression starts with a token that counts as theirs.
    names.values_mut().for_each(|name| name.set_span(signature.name.span()));
    Storage { form, entries, names, uses }
}

fn in_place(
    reason: String,
    cut: &mut Cut,
    normalised: &Normalised,
    params: &[LocalId],
    cx: &mut Context,
) -> Form {
    // A local of code that cannot be reached would have no type.
    let mut slots = BTreeSet::new();
    let stmts = || cut.arms.iter().flat_map(|arm| &arm.stmts);
    cx.for_each_node(|finder| stmts().for_each(|stmt| finder.visit_stmt(stmt)), &mut |node| {
        slots.extend(node.local())
    });
    slots.retain(|local| cut.kept.contains(local) && cx[*local].origin != Origin::Output);
    slots.extend(params);
    slots.retain(|local| cx[*local].origin != Origin::SharedSelf);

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
    let layout = layout::arrange(&slots, &remainders, normalised, cx);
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

/// All slots are in scope at once, and an arm binds all its fields at once. So they need names that
/// hide nothing, and that nothing hides.
fn choose_names(
    form: &Form,
    entries: &[Entry],
    uses: &[Use],
    resolved: &Resolved,
    normalised: &Normalised,
    cx: &mut Context,
) -> BTreeMap<LocalId, Ident> {
    let text = |local: LocalId, cx: &Context| cx[local].name.unraw().to_string();
    let (written, generated): (Vec<_>, Vec<_>) =
        cx.local_ids().partition(|&local| cx[local].origin.is_written());
    let mut counts = BTreeMap::<String, usize>::new();
    written.iter().for_each(|&local| *counts.entry(text(local, cx)).or_default() += 1);
    let all_words = BTreeSet::from_iter(resolved.free_names.iter().chain(counts.keys()).cloned());
    let held = BTreeSet::from_iter(
        entries.iter().flat_map(|entry| &entry.held).chain(&normalised.written),
    );

    // A macro gets its own binding of a local in a slot, under the local's name.
    let is_slot =
        |local: &LocalId| matches!(form, Form::InPlace { slots, .. } if slots.contains(local));
    let in_macros = uses
        .iter()
        .filter(|used| used.lent_to == Some(Borrower::UnknownMacro))
        .map(|used| used.mention.local);
    let on_stack = written.iter().copied().filter(|local| !is_slot(local)).chain(in_macros);
    let hiding_slots = BTreeSet::from_iter(
        on_stack.map(|local| text(local, cx)).chain(resolved.free_names.iter().cloned()),
    );

    let mut names = BTreeMap::new();
    for local in written {
        let name = text(local, cx);
        let is_ambiguous = counts[&name] > 1 || resolved.free_names.contains(&name);
        let fresh = match form {
            _ if cx[local].origin == Origin::SharedSelf => continue,
            _ if name == "self" => cx.names.fresh("this"),
            Form::InPlace { slots, .. } if slots.contains(&local) => {
                cx.names.fresh_among(&name, &hiding_slots)
            }
            Form::ByValue { .. } if held.contains(&local) && is_ambiguous => {
                cx.names.fresh_among(&name, &all_words)
            }
            _ => continue,
        };
        names.insert(local, fresh);
    }
    let mut outputs = BTreeMap::new();
    for local in generated {
        let name = text(local, cx);
        // An output is used up before the next one is made, and a variant has one child.
        let is_shared = cx[local].origin == Origin::Output
            || (cx[local].origin == Origin::Child && matches!(form, Form::ByValue { .. }));
        let fresh = outputs
            .get(&name)
            .filter(|_| is_shared)
            .cloned()
            .unwrap_or_else(|| cx.names.fresh_among(&name, &all_words));
        outputs.extend(is_shared.then(|| (name, fresh.clone())));
        names.insert(local, fresh);
    }
    names
}

impl Node {
    /// The local that it names or gives a value to.
    fn local(&self) -> Option<LocalId> {
        match self {
            Self::Local(mention) => Some(mention.local),
            Self::Temporary(temporary) => temporary.local,
            Self::Iterate(local) | Self::Start(local) | Self::Write(local) => Some(*local),
            _ => None,
        }
    }
}
