//! The machine binds each local again in every arm, so it has to allow unused variables, needless
//! `mut` and unread assignments. Where the user has one of their own, we ask for the plain copy of
//! the function, in which rustc still sees it.

use std::collections::BTreeSet;

use crate::flow::Facts;
use crate::methods;
use crate::tree::*;

pub fn note_lost_warnings(body: &Body, facts: &Facts, cx: &mut Context) {
    let mut uses = Uses::default();
    body.block.for_each_child(&mut |expr, access| uses.collect(expr, access));
    let is_watched = |id: LocalId| {
        let local = &cx.locals[id];
        local.origin == Origin::User && !local.name.to_string().starts_with('_')
    };
    let is_unused = |id: LocalId| {
        (!uses.read.contains(&id) && cx.locals[id].name != "self")
            || (cx.locals[id].mutable && !uses.changed.contains(&id))
    };
    cx.needs_copy |= cx.locals.ids().any(|id| is_watched(id) && is_unused(id))
        || facts.given_unread_values().any(is_watched);
}

#[derive(Default)]
struct Uses {
    read: BTreeSet<LocalId>,
    /// Perhaps changed.
    changed: BTreeSet<LocalId>,
}

impl Uses {
    fn collect(&mut self, expr: &Expr, access: Access) {
        expr.for_each_use(access, &mut |used| self.add(used));
        self.inside_closures(expr);
    }

    fn inside_closures(&mut self, expr: &Expr) {
        match &expr.kind {
            Kind::Closure(closure) => self.collect(&closure.body, Access::Value),
            _ => expr.for_each_child(&mut |child, _| self.inside_closures(child)),
        }
    }

    fn add(&mut self, used: Use<'_>) {
        if used.is_captured {
            return;
        }
        if !matches!((used.access, used.reach), (Access::Assign, Reach::Whole)) {
            self.read.insert(used.mention.local);
        }
        let only_reads = match (used.access, used.by) {
            (Access::Value | Access::Look, _) => true,
            (Access::Borrow, Some(form)) => form.shape == Shape::SharedRef,
            (_, Some(Form { role: Role::Method(name), .. })) => methods::only_reads(name),
            _ => false,
        };
        if !only_reads {
            self.changed.insert(used.mention.local);
        }
    }
}
