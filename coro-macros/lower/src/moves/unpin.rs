//! Nothing can be moved out of a part of a slot. So once no boundary lies ahead, a local that is
//! about to be taken apart moves out of its slot, into an heir.

use std::collections::{BTreeMap, BTreeSet};

use crate::flow::Facts;
use crate::methods;
use crate::tree::*;

/// Returns whether it changed anything.
pub fn unpin(
    block: &mut Block,
    facts: &Facts,
    slotted: &BTreeSet<LocalId>,
    cx: &mut Context,
) -> bool {
    let before = cx.locals.count();
    if !cx.has_unsafe && !slotted.is_empty() {
        let final_sites =
            facts.events().filter_map(|event| Some((event.local()?, event.site()?))).collect();
        Unpinner { cx, facts, slotted, final_sites, loans: Vec::new(), is_final: true }
            .block(block);
    }
    cx.locals.count() > before
}

struct Unpinner<'a> {
    cx: &'a mut Context,
    facts: &'a Facts,
    slotted: &'a BTreeSet<LocalId>,
    /// Where each local is named last in the source.
    final_sites: BTreeMap<LocalId, SiteId>,
    /// Of the `let`s in scope.
    loans: Vec<Loan>,
    /// The function returns when the current block ends.
    is_final: bool,
}

/// A local that probably holds a borrow of another, which must then stay where it is.
struct Loan {
    owner: LocalId,
    holder: LocalId,
    /// The holder may use the borrow as it drops.
    is_guard: bool,
    /// The borrow went to a future, and most futures give none back.
    is_doubtful: bool,
}

impl Unpinner<'_> {
    fn block(&mut self, block: &mut Block) {
        let outer_loans = self.loans.len();
        let mut index = 0;
        while index <= block.stmts.len() {
            let mut wanted = Vec::new();
            if block
                .stmts
                .get(index)
                .map_or_else(|| block.tail.iter().any(|e| e.suspends), Stmt::suspends)
            {
                self.inside(block, index);
            } else {
                visit_one(block, index, &mut |expr, access| {
                    self.wants_whole(expr, access, &mut wanted)
                });
            }
            // A local that the statement assigns may have no value before it.
            visit_one(block, index, &mut |expr, access| {
                expr.for_each_use(access, &mut |used| {
                    let is_assigned = (used.access, used.reach) == (Access::Assign, Reach::Whole);
                    wanted.retain(|&owner| !is_assigned || owner != used.mention.local);
                });
            });
            // A use on a branch that leaves says nothing about the others, which may still need the slot.
            let mut branches = false;
            visit_one(block, index, &mut |expr, _| branches |= expr.contains(&leaves_early));
            if branches && !self.is_final && !block.diverges() {
                wanted.retain(|owner| block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Let(binding) if binding.pattern.bindings.contains(owner))));
            }
            wanted.sort();
            wanted.dedup();
            for owner in wanted {
                self.move_out(owner, block, index);
                index += 1;
            }
            if let Some(Stmt::Let(binding)) = block.stmts.get(index) {
                self.note_loans(binding);
            }
            index += 1;
        }
        self.loans.truncate(outer_loans);
    }

    fn inside(&mut self, block: &mut Block, index: usize) {
        let was_final = self.is_final;
        self.is_final &= index == block.stmts.len();
        visit_one(block, index, &mut |expr, _| self.expr(expr));
        self.is_final = was_final;
    }

    fn expr(&mut self, expr: &mut Expr) {
        if !expr.suspends {
            return;
        }
        match &mut expr.kind {
            Kind::Block { block, .. } => self.block(block),
            Kind::Loop(looping) => {
                let was_final = std::mem::take(&mut self.is_final);
                self.block(&mut looping.body);
                self.is_final = was_final;
            }
            Kind::If(branch) => {
                self.block(&mut branch.then);
                branch.otherwise.iter_mut().for_each(|otherwise| self.branch(otherwise));
            }
            Kind::Match(branch) => {
                branch.arms.iter_mut().for_each(|arm| self.branch(&mut arm.body))
            }
            _ => expr.for_each_child_mut(&mut |child, _| self.expr(child)),
        }
    }

    fn branch(&mut self, body: &mut Expr) {
        let mut block = Block::of(Vec::new(), Some(body.take()));
        match block.tail.as_deref_mut().map(|tail| &mut tail.kind) {
            Some(Kind::Block { block, .. }) => self.block(block),
            _ => self.block(&mut block),
        }
        *body = match block.tail.take_if(|_| block.stmts.is_empty()) {
            Some(unchanged) => *unchanged,
            None => {
                block.tail.iter_mut().for_each(|tail| tail.keep_as_arm(self.cx));
                Expr::block(block)
            }
        };
    }

    fn wants_whole(&self, expr: &Expr, access: Access, wanted: &mut Vec<LocalId>) {
        expr.for_each_use(access, &mut |used| {
            let Mention { local, site, last, .. } = *used.mention;
            let may_move = match (used.access, used.reach) {
                (Access::Value | Access::Match | Access::Receiver, Reach::Field) => true,
                (Access::Match, Reach::Whole) => true,
                (Access::Value, Reach::Pointee) | (Access::Receiver, Reach::Whole) => last,
                (Access::Value, Reach::Whole) => used.is_captured,
                (Access::Borrow, Reach::Whole) => used.is_captured && last,
                _ => false,
            };
            let is_lent = self.loans.iter().any(|loan| {
                loan.owner == local
                    && (!loan.is_doubtful || used.access == Access::Receiver)
                    && (loan.is_guard
                        || self.facts.is_named_after(site, loan.holder)
                        || self.final_sites.get(&loan.holder) > Some(&site))
            });
            if may_move
                && self.slotted.contains(&local)
                && self.cx.locals[local].shape.may_need_drop()
                && !self.facts.is_held_ahead(site, local)
                && !is_lent
            {
                wanted.push(local);
            }
        });
    }

    fn note_loans(&mut self, binding: &Let) {
        let Some(init) = &binding.init else { return };
        let access =
            if binding.pattern.borrows(&self.cx.locals) { Access::Borrow } else { Access::Value };
        let mut found = Vec::new();
        init.for_each_use(access, &mut |used| {
            let method = used.by.and_then(|form| match &form.role {
                Role::Method(name) => Some(name),
                _ => None,
            });
            let local = used.mention.local;
            let inherited = self.loans.iter().filter(|loan| loan.holder == local);
            found.extend(inherited.map(|loan| (loan.owner, false)));
            match used.access {
                Access::Borrow => found.push((local, !used.is_captured)),
                Access::Receiver | Access::BorrowedReceiver
                    if !method.is_some_and(methods::is_detached) =>
                {
                    found.push((local, method.is_some_and(methods::locks)));
                }
                _ => {}
            }
        });
        for (owner, may_guard) in found {
            for &holder in &binding.pattern.bindings {
                let is_guard =
                    may_guard && !init.suspends && self.cx.locals[holder].shape.may_need_drop();
                self.loans.push(Loan { owner, holder, is_guard, is_doubtful: init.suspends });
            }
        }
    }

    /// Moves `owner` to an heir before statement `index`, and lets the rest of the block use that.
    fn move_out(&mut self, owner: LocalId, block: &mut Block, index: usize) {
        let Local { shape, mutable, .. } = self.cx.locals[owner];
        let heir = self.cx.heir(owner, "unpinned", shape);
        self.cx.locals[heir].mutable = mutable;
        for later in index..=block.stmts.len() {
            visit_one(block, later, &mut |expr, _| {
                expr.for_each_mention(&mut |mention| {
                    if mention.local == owner {
                        mention.local = heir;
                    }
                });
            });
        }
        let value = self.cx.last_use(owner);
        block.stmts.insert(index, self.cx.assign(heir, value));
    }
}

fn leaves_early(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Return(_) | Kind::Jump(_)) || expr.diverges()
}

/// Visits the children of statement `index`. The tail counts as one more.
fn visit_one(block: &mut Block, index: usize, visit: &mut dyn FnMut(&mut Expr, Access)) {
    match block.stmts.get_mut(index) {
        Some(stmt) => stmt.for_each_child_mut(visit),
        None => block.tail.iter_mut().for_each(|tail| visit(tail, Access::Value)),
    }
}
