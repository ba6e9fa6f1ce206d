//! A state has one field for each name, and an arm binds all its fields at once. So a kept local
//! needs another name if a newer one hides it, or if it would hide something itself.

use std::collections::{BTreeMap, BTreeSet};

use syn::Ident;
use syn::ext::IdentExt;

use super::Storage;
use crate::cut::Arm;
use crate::tree::*;

pub fn rename(arms: &[Arm], storage: &Storage, cx: &mut Context) -> BTreeMap<LocalId, Ident> {
    let kept = &storage.kept;
    let names = cx.locals.ids().map(|id| cx.locals[id].name.unraw().to_string()).collect();
    let mut finder =
        Finder { names, kept, scope: Vec::new(), given: Vec::new(), clashing: BTreeSet::new() };
    for ((arm, given), needed) in arms.iter().zip(kept).zip(&storage.needed) {
        finder.given.clone_from(given);
        finder.scope = arm
            .scope
            .iter()
            .copied()
            .filter(|id| given.contains(id) || needed.contains(id))
            .collect();
        finder.block(&arm.body);
    }
    let mut renamed = BTreeMap::new();
    for id in cx.locals.ids() {
        let name = &finder.names[id.0];
        if name == "self" {
            renamed.insert(id, cx.names.fresh("this"));
        } else if finder.clashing.contains(&id) {
            renamed.insert(id, cx.names.fresh(name));
        }
    }
    renamed
}

struct Finder<'a> {
    names: Vec<String>,
    kept: &'a [Vec<LocalId>],
    /// What the expansion has bound at this point of the arm, oldest first.
    scope: Vec<LocalId>,
    /// What the arm's pattern binds.
    given: Vec<LocalId>,
    clashing: BTreeSet<LocalId>,
}

impl Finder<'_> {
    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let depth = self.scope.len();
        walk(self);
        self.scope.truncate(depth);
    }

    fn block(&mut self, block: &Block) {
        self.scoped(|this| {
            for stmt in &block.stmts {
                match stmt {
                    Stmt::Let(binding) => {
                        binding.init.iter().for_each(|init| this.expr(init));
                        binding.otherwise.iter().for_each(|otherwise| this.block(otherwise));
                        this.scope.extend(&binding.pattern.bindings);
                    }
                    _ => stmt.for_each_child(&mut |child, _| this.expr(child)),
                }
            }
            block.tail.iter().for_each(|tail| this.expr(tail));
        });
    }

    fn links(&mut self, links: &[Link]) {
        for link in links {
            self.expr(&link.value);
            self.scope.extend(link.pattern.iter().flat_map(|pattern| &pattern.bindings));
        }
    }

    /// The bindings that the name of `local` would find first.
    fn hiding(&self, local: LocalId) -> impl Iterator<Item = LocalId> {
        let newer = self.scope.iter().rev().copied().take_while(move |&other| other != local);
        newer.filter(move |other| self.names[other.0] == self.names[local.0])
    }

    fn names_local(&mut self, local: LocalId) {
        if self.scope.contains(&local) {
            let hiding: Vec<_> = self.hiding(local).collect();
            self.clashing.extend(hiding);
        }
    }

    fn names_item(&mut self, tokens: proc_macro2::TokenStream) {
        let Some(first) = tokens.into_iter().next().map(|token| token.to_string()) else { return };
        self.clashing.extend(self.given.iter().filter(|id| self.names[id.0] == first));
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            Kind::Transition(point) => {
                for &local in &self.kept[point.0] {
                    if self.scope.contains(&local) && self.hiding(local).next().is_some() {
                        self.clashing.insert(local);
                    }
                }
            }
            Kind::Local(mention) => self.names_local(mention.local),
            Kind::Closure(closure) => self.expr(&closure.body),
            Kind::UnknownMacro(unknown) => {
                unknown
                    .named
                    .iter()
                    .chain(&unknown.captured)
                    .for_each(|m| self.names_local(m.local));
            }
            Kind::Form(form) if matches!(form.role, Role::Path { .. }) => {
                if form.template.clone().into_iter().nth(1).is_none() {
                    self.names_item(form.template.clone());
                }
            }
            Kind::Block { block, .. } => self.block(block),
            Kind::If(branch) => {
                self.scoped(|this| {
                    this.links(&branch.links);
                    this.block(&branch.then);
                });
                branch.otherwise.iter().for_each(|otherwise| self.expr(otherwise));
            }
            Kind::Match(branch) => {
                self.expr(&branch.scrutinee);
                for arm in &branch.arms {
                    self.scoped(|this| {
                        this.scope.extend(&arm.pattern.bindings);
                        this.links(&arm.guard);
                        this.expr(&arm.body);
                    });
                }
            }
            Kind::Loop(looping) => self.scoped(|this| {
                match &looping.head {
                    LoopHead::Always => {}
                    LoopHead::While(links) => this.links(links),
                    LoopHead::For(pattern, iterable) => {
                        this.expr(iterable);
                        this.scope.extend(&pattern.bindings);
                    }
                }
                this.block(&looping.body);
            }),
            _ => expr.for_each_child(&mut |child, _| self.expr(child)),
        }
    }
}
