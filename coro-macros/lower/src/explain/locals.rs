//! What a learner is told about each local: which states keep it, and what it is if they have not named it.

use std::collections::{BTreeMap, BTreeSet};

use quote::ToTokens;

use super::blocks::AsyncBlock;
use super::flow::{Built, Facts, Instruction, facts_at_suspensions, is_plain};
use crate::compile::Compiled;
use crate::ir::{Context, LocalId, Origin, Target};
use crate::p5_normalise::PointKind;
use crate::signature::Signature;
use crate::syntax::source::text_of;

pub struct Locals<'a> {
    compiled: &'a Compiled,
    cx: &'a Context,
    pub built: &'a Built,
    pub facts: BTreeMap<Target, Facts>,
    /// Those that some suspension keeps.
    pub ever_kept: BTreeSet<LocalId>,
    meanings: BTreeMap<LocalId, String>,
}

impl<'a> Locals<'a> {
    pub fn new(
        compiled: &'a Compiled,
        built: &'a Built,
        signature: &Signature,
        block: Option<&AsyncBlock>,
        cx: &'a Context,
    ) -> Self {
        let facts = facts_at_suspensions(&built.instructions);
        let meanings = meanings(compiled, signature, block, cx);
        let mut locals = Self { compiled, cx, built, facts, ever_kept: BTreeSet::new(), meanings };
        let arms = compiled.cut.arms.iter().enumerate();
        let suspensions = arms.filter(|(_, arm)| !arm.kind.is_label());
        let kept = suspensions.flat_map(|(index, _)| locals.kept_at(index));
        locals.ever_kept = kept.flat_map(|local| [local, locals.original(local)]).collect();
        locals
    }

    /// The parameter, if this is the local that it was moved into.
    pub fn original(&self, local: LocalId) -> LocalId {
        *self.built.rebound.get(&local).unwrap_or(&local)
    }

    /// The machine has room for a local that a method may have consumed, and asks rustc whether it has.
    /// An explanation cannot, so it leaves out what the flow takes to be gone.
    pub fn kept_at(&self, index: usize) -> Vec<LocalId> {
        let (arm, entry) = (&self.compiled.cut.arms[index], &self.compiled.storage.entries[index]);
        let may_have_value = |local: &LocalId| match self.facts.get(&arm.target) {
            _ if self.cx[*local].origin == Origin::Remainder || entry.live.contains(local) => true,
            Some(facts) if self.is_spent_reference(*local, facts) => false,
            Some(facts) => facts.have_value.contains(&self.original(*local)),
            None if arm.kind.is_label() => self.ever_kept.contains(local) || self.is_named(*local),
            None => true,
        };
        let mut kept = Vec::from_iter(entry.held.iter().copied().filter(may_have_value));
        for local in self.taken_apart_at(arm.target) {
            if kept.iter().all(|&other| self.original(other) != local) {
                let is_younger = |other: &LocalId| *other > local;
                kept.insert(kept.iter().position(is_younger).unwrap_or(kept.len()), local);
            }
        }
        kept
    }

    /// The macro cannot be sure that it is a reference, and keeps it. rustc knows.
    fn is_spent_reference(&self, local: LocalId, facts: &Facts) -> bool {
        self.cx.options.native
            && self.built.shapes.is_reference(local)
            && !facts.were_borrowed.contains(&local)
    }

    /// The enums that a pattern has moved out of. The macro lets go of those, and rustc does not.
    pub fn taken_apart_at(&self, target: Target) -> Vec<LocalId> {
        let Some(facts) = self.facts.get(&target).filter(|_| self.cx.options.native) else {
            return Vec::new();
        };
        let locals = self.built.shapes.taken_apart.iter().map(|&local| self.original(local));
        locals.filter(|it| facts.are_moved.contains(it) && self.is_named(*it)).collect()
    }

    /// It is a number or a reference, so it has no destructor.
    pub fn is_plain(&self, local: LocalId) -> bool {
        is_plain(local, self.cx) || self.built.shapes.is_reference(local)
    }

    /// Its last use may have moved it, and only its type could tell.
    pub fn may_be_consumed(&self, local: LocalId, target: Target) -> bool {
        let local = self.original(local);
        let is_doubt = |it: &_| matches!(it, Instruction::MayMove(moved) if *moved == local);
        self.facts.get(&target).is_some_and(|facts| facts.are_moved.contains(&local))
            && self.built.instructions.iter().any(is_doubt)
    }

    pub fn is_never_kept(&self, local: LocalId) -> bool {
        !self.ever_kept.contains(&local)
    }

    /// The user has written its name.
    pub fn is_named(&self, local: LocalId) -> bool {
        let local = &self.cx[local];
        let name = syn::ext::IdentExt::unraw(&local.name).to_string();
        local.origin.is_written()
            && self.cx.names.is_written(|word| word == name || local.name == word)
    }

    pub fn meaning(&self, local: LocalId) -> Option<&str> {
        let meaning = self.meanings.get(&self.original(local)).map(String::as_str);
        let is_from_select = self.cx[local].origin == Origin::Binding && !self.is_named(local);
        meaning.or(is_from_select.then(|| match self.cx[local].name.to_string() {
            name if name.starts_with("winner") => {
                "what the pattern has left of the output of the `select!`"
            }
            name if name.starts_with('_') => {
                "the output of the `select!`, which lasts to the end of its handler"
            }
            _ => "a part of a macro that is half evaluated",
        }))
    }
}

fn meanings(
    compiled: &Compiled,
    signature: &Signature,
    block: Option<&AsyncBlock>,
    cx: &Context,
) -> BTreeMap<LocalId, String> {
    let mut meanings = BTreeMap::new();
    for (param, &local) in signature.params.iter().zip(&compiled.cut.arms[0].in_scope) {
        let capture =
            block.and_then(|block| block.captures.iter().find(|it| it.name == cx[local].name));
        let meaning = match (capture, &param.pattern) {
            (Some(capture), _) if capture.is_borrowed => {
                "borrowed from outside the block".to_owned()
            }
            (Some(_), _) => "moved into the block, which owns it to its end".to_owned(),
            (None, Some(pattern)) => {
                format!(
                    "the argument `{}`, or what that pattern leaves of it",
                    text_of(pattern.to_token_stream())
                )
            }
            (None, None) => continue,
        };
        meanings.insert(local, meaning);
    }
    for arm in &compiled.cut.arms {
        if let PointKind::Await { wait, child, .. } = &arm.kind {
            let is_macro = wait.awaited == wait.source.text;
            let awaited = if is_macro {
                format!("{}!", wait.subject)
            } else {
                wait.awaited.replace('`', "'")
            };
            meanings.insert(*child, format!("the future of `{awaited}`"));
        }
    }
    meanings
}
