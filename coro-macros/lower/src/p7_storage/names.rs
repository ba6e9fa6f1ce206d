//! Names the locals. All slots are in scope at once, and an arm binds all its fields at once. So they
//! need names that hide nothing, and that nothing hides.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenTree;
use syn::Ident;
use syn::ext::IdentExt;

use super::Form;
use crate::guesses::{self, MacroUse};
use crate::ir::{Borrower, Context, LocalId, Node, Origin, Use};
use crate::p2_resolve::Resolved;
use crate::p6_cut::Cut;
use crate::syntax::names::{respanned, snake_case};
use crate::syntax::tokens::for_each_token;

fn text(local: LocalId, cx: &Context) -> String {
    cx[local].name.unraw().to_string()
}

/// The names that the function uses for more than one thing.
pub fn ambiguous_names(resolved: &Resolved, cx: &Context) -> BTreeSet<String> {
    let mut seen = resolved.free_names.clone();
    let written = cx.local_ids().filter(|&local| cx[local].origin.is_written());
    written.map(|local| text(local, cx)).filter(|name| !seen.insert(name.clone())).collect()
}

/// The words that a macro may take for a local. A macro gets a binding of its own under that name, and
/// must never find a slot, whose methods are unsafe.
fn words_in_macros(uses: &[Use], cx: &Context) -> BTreeSet<String> {
    let named = uses.iter().filter(|used| used.lent_to == Some(Borrower::UnknownMacro));
    let mut words = BTreeSet::from_iter(named.map(|used| text(used.mention.local, cx)));
    for node in cx.all_nodes() {
        let Node::Unknown(unknown) = node else { continue };
        for_each_token(unknown.call.tokens.clone(), &mut |token| {
            if let TokenTree::Ident(word) = token {
                words.insert(word.unraw().to_string());
            }
        });
    }
    words
}

/// The name of each local that the machine does not spell as it was written.
pub fn choose(
    form: &Form,
    cut: &Cut,
    short_lived: &[LocalId],
    uses: &[Use],
    resolved: &Resolved,
    cx: &mut Context,
) -> BTreeMap<LocalId, Ident> {
    let (written, generated): (Vec<_>, Vec<_>) =
        cx.local_ids().partition(|&local| cx[local].origin.is_written());
    let is_slot =
        |local: &LocalId| matches!(form, Form::InPlace { slots, .. } if slots.contains(local));
    let (mut all_words, ambiguous) = (resolved.free_names.clone(), ambiguous_names(resolved, cx));
    let in_macros = words_in_macros(uses, cx);
    let mut hiding_slots = &all_words | &in_macros;
    hiding_slots
        .extend(written.iter().filter(|local| !is_slot(local)).map(|&local| text(local, cx)));
    all_words.extend(written.iter().map(|&local| text(local, cx)));

    // `select!` and the like declare locals of their own, whose names are fresh already.
    let mut unclaimed = BTreeSet::from_iter(written.iter().map(|&local| text(local, cx)));
    unclaimed.retain(|name| !cx.names.has_word(name) && !hiding_slots.contains(name));

    let mut names = BTreeMap::new();
    for local in written {
        let name = text(local, cx);
        // No braces end the name of such a local, so it could hide another after its scope.
        let outlasts_scope = cut.kept.contains(&local)
            || short_lived.contains(&local)
            || resolved.params.contains(&local);
        let fresh = match () {
            () if cx[local].origin == Origin::Captured => continue,
            () if name == "self"
                && is_slot(&local)
                && (cx.names.has_unknown_macro || in_macros.contains(&name)) =>
            {
                // Macros know the local as `this`, so its slot needs another name.
                cx.names.shared("this");
                cx.names.fresh("this_ptr")
            }
            () if name == "self" => cx.names.shared("this"),
            // A macro such as `include!` may name a local that is not among its arguments. It must not
            // find a pointer where the twins have the local.
            () if is_slot(&local) && (cx.names.has_unknown_macro || in_macros.contains(&name)) => {
                cx.names.fresh(&format!("{name}_ptr"))
            }
            () if is_slot(&local) && unclaimed.remove(&name) => cx[local].name.clone(),
            () if is_slot(&local) => cx.names.fresh_among(&name, &hiding_slots),
            () if outlasts_scope && ambiguous.contains(&name) => {
                cx.names.fresh_among(&name, &all_words)
            }
            () => continue,
        };
        names.insert(local, fresh);
    }
    let (mut outputs, hiding_children) = (BTreeMap::new(), &all_words | &in_macros);
    for local in generated {
        let awaited = cut.arms.iter().filter(|arm| arm.kind.child() == Some(local));
        let subject = awaited.filter_map(|arm| arm.kind.wait()).find(|_| is_slot(&local));
        let name = subject
            .map_or_else(|| text(local, cx), |wait| child_name(&wait.subject, &hiding_children));
        // An output is used up before the next one is made, and a variant has one child.
        let is_shared = cx[local].origin == Origin::Output
            || (cx[local].origin == Origin::Child && matches!(form, Form::ByValue { .. }));
        let fresh = outputs
            .get(&name)
            .filter(|_| is_shared)
            .cloned()
            .unwrap_or_else(|| cx.names.fresh_among(&name, &hiding_children));
        outputs.extend(is_shared.then(|| (name, fresh.clone())));
        names.insert(local, fresh);
    }
    names
}

/// `read` for `socket.read(..)`, and `sleep_future` for `sleep(..)`, whose function it must not hide.
fn child_name(subject: &str, taken: &BTreeSet<String>) -> String {
    let name = snake_case(subject);
    let is_free = !taken.contains(&name) && syn::parse_str::<Ident>(&name).is_ok();
    if is_free { name } else { format!("{name}_future") }
}

/// The name of the slot of each local that the user wrote.
pub fn of_slots(
    form: &Form,
    names: &BTreeMap<LocalId, Ident>,
    cx: &mut Context,
) -> BTreeMap<LocalId, Ident> {
    let Form::InPlace { slots, .. } = form else { return BTreeMap::new() };
    let written = Vec::from_iter(slots.iter().filter(|local| cx[**local].origin.is_written()));
    let named = written.into_iter().map(|&local| {
        let pointer = names[&local].unraw().to_string();
        (local, cx.names.fresh(&format!("{}_slot", pointer.trim_end_matches("_ptr"))))
    });
    named.collect()
}

/// See [`Storage::unbound_names`](super::Storage::unbound_names).
pub fn unbound_in_step(
    form: &Form,
    short_lived: &[LocalId],
    names: &BTreeMap<LocalId, Ident>,
    resolved: &Resolved,
    cx: &Context,
) -> Vec<LocalId> {
    let Form::InPlace { slots, .. } = form else { return Vec::new() };
    let mut unbound: Vec<LocalId> = Vec::new();
    for &local in slots.iter().chain(short_lived).filter(|local| cx[**local].origin.is_written()) {
        let (name, text) = (&cx[local].name, text(local, cx));
        let is_bound = names.values().any(|other| other.unraw() == text);
        let is_listed = unbound.iter().any(|&other| guesses::is_same_name(&cx[other].name, name));
        if name != "self" && !is_bound && !is_listed && !resolved.free_names.contains(&text) {
            unbound.push(local);
        }
    }
    unbound
}

/// The lowered twin has plain locals, so it keeps each of the user's names that means only one thing.
/// rustc then words an error there as it does in the source twin, and prints it once.
pub fn in_twin(
    names: &BTreeMap<LocalId, Ident>,
    uses: &[Use],
    resolved: &Resolved,
    cx: &mut Context,
) -> BTreeMap<LocalId, Ident> {
    let mut ambiguous = ambiguous_names(resolved, cx);
    let mut keep_their_name = named_by_macros_alone(names, uses, resolved, cx);
    // A macro that changes a local gets a binding under its name, which must not hide the local itself.
    let unknown = cx
        .all_nodes()
        .filter_map(|node| if let Node::Unknown(it) = node { Some(it) } else { None });
    for (unknown, name) in unknown.flat_map(|it| it.names.iter().map(move |name| (it, name))) {
        let mut namesakes = names.keys().filter(|local| cx[**local].name == *name);
        if namesakes
            .any(|local| guesses::macro_use(unknown, name, &cx[*local]) == MacroUse::Exclusive)
        {
            ambiguous.insert(name.unraw().to_string());
            keep_their_name.retain(|local| cx[*local].name != *name);
        }
    }
    let renamed = names.iter().filter_map(|(&local, name)| {
        if cx[local].name == "self" {
            return Some((local, respanned(&cx.names.shared("this"), name.span())));
        }
        let is_ambiguous =
            ambiguous.contains(&text(local, cx)) && !keep_their_name.contains(&local);
        (!cx[local].origin.is_written() || is_ambiguous).then(|| (local, name.clone()))
    });
    let renamed = BTreeMap::from_iter(renamed);
    let as_written =
        cx.local_ids().filter(|it| cx[*it].origin.is_written() && !renamed.contains_key(it));
    let as_written = BTreeSet::from_iter(as_written.map(|local| text(local, cx)));
    if let Some(name) = renamed.values().find(|name| as_written.contains(&name.unraw().to_string()))
    {
        cx.fault(format!("two locals are both called `{name}`"));
    }
    renamed
}

/// In `let text = text.to_owned(); .. log!(text)`, macros name only one of two locals. If the other is
/// renamed, that one can keep its name in the twin, and the macro needs no binding there.
fn named_by_macros_alone(
    names: &BTreeMap<LocalId, Ident>,
    uses: &[Use],
    resolved: &Resolved,
    cx: &Context,
) -> BTreeSet<LocalId> {
    let named = uses.iter().filter(|used| used.lent_to == Some(Borrower::UnknownMacro));
    let named = BTreeSet::from_iter(named.map(|used| used.mention.local));
    let is_alone = |&local: &LocalId| {
        let name = text(local, cx);
        let is_namesake =
            |&it: &LocalId| it != local && cx[it].origin.is_written() && text(it, cx) == name;
        let mut namesakes = cx.local_ids().filter(is_namesake);
        !resolved.free_names.contains(&name)
            && namesakes.all(|other| names.contains_key(&other) && !named.contains(&other))
    };
    named.iter().copied().filter(is_alone).collect()
}
