//! Finds the locals that may hold a borrow of a slot.

use std::collections::BTreeSet;

use crate::cut::Arm;
use crate::methods;
use crate::tree::*;

pub fn holders(arms: &[Arm], slotted: &BTreeSet<LocalId>, locals: &Locals) -> BTreeSet<LocalId> {
    let mut taint = Taint { slotted, locals, holders: BTreeSet::new() };
    loop {
        let before = taint.holders.len();
        arms.iter().for_each(|arm| taint.block(&arm.body));
        if taint.holders.len() == before {
            return taint.holders;
        }
    }
}

struct Taint<'a> {
    slotted: &'a BTreeSet<LocalId>,
    locals: &'a Locals,
    holders: BTreeSet<LocalId>,
}

impl Taint<'_> {
    fn may_borrow(&self, value: &Expr, access: Access) -> bool {
        let mut found = value.contains(&|inner| matches!(inner.kind, Kind::Temporary { .. }));
        value.for_each_use(access, &mut |used| {
            let id = used.mention.local;
            let is_detached = match used.by.map(|form| &form.role) {
                Some(Role::Method(name)) => used.access != Access::Value && methods::counts(name),
                Some(role) => role.is_scope() || *role == Role::Comparison,
                None => false,
            };
            let shape = self.locals[id].shape;
            let lends =
                self.slotted.contains(&id) && (used.access != Access::Value || !shape.is_owned());
            found |= !is_detached && (lends || self.holders.contains(&id));
        });
        found
    }

    fn add(&mut self, ids: impl IntoIterator<Item = LocalId>) {
        self.holders.extend(ids.into_iter().filter(|&id| !self.locals[id].shape.is_plain_data()));
    }

    fn bind(&mut self, pattern: &Pattern, value: &Expr) {
        if self.may_borrow(value, pattern.access()) {
            self.add(pattern.bindings.iter().copied());
        }
    }

    fn links(&mut self, links: &[Link]) {
        for Link { pattern, value, .. } in links {
            pattern.iter().for_each(|pattern| self.bind(pattern, value));
        }
    }

    fn block(&mut self, block: &Block) {
        for stmt in &block.stmts {
            if let Stmt::Let(binding) = stmt
                && let Some(init) = &binding.init
            {
                self.bind(&binding.pattern, init);
            }
        }
        block.for_each_child(&mut |child, _| self.expr(child));
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            Kind::Block { block, .. } => return self.block(block),
            Kind::If(branch) => {
                self.links(&branch.links);
                branch.links.iter().for_each(|link| self.expr(&link.value));
                self.block(&branch.then);
                return branch.otherwise.iter().for_each(|otherwise| self.expr(otherwise));
            }
            Kind::Loop(looping) => {
                match &looping.head {
                    LoopHead::Always => {}
                    LoopHead::While(links) => self.links(links),
                    LoopHead::For(pattern, iterable) => self.bind(pattern, iterable),
                }
                return self.block(&looping.body);
            }
            Kind::Match(branch) => {
                branch.arms.iter().for_each(|arm| self.bind(&arm.pattern, &branch.scrutinee))
            }
            // An assignment or a call may put one operand into another.
            Kind::Form(form)
                if matches!(form.role, Role::Assign | Role::Call | Role::Method(_)) =>
            {
                for (index, into) in form.operands.iter().enumerate() {
                    let mut others =
                        form.operands.iter().enumerate().filter(|(other, _)| *other != index);
                    let is_changed = into.access != Access::Value
                        || into.expr.shape(self.locals) == Shape::MutRef;
                    if is_changed
                        && others.any(|(_, other)| self.may_borrow(&other.expr, other.access))
                    {
                        let mut changed = Vec::new();
                        into.expr.for_each_use(into.access, &mut |used| {
                            changed.push(used.mention.local)
                        });
                        self.add(changed);
                    }
                }
            }
            _ => {}
        }
        expr.for_each_child(&mut |child, _| self.expr(child));
    }
}
