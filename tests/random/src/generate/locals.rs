//! A rough model of moves and borrows, good enough that most bodies compile.
//!
//! It need not be exact: native rustc judges every body.

use crate::grammar::template::Access;
use crate::ty::{Projection, Ty};

#[derive(Clone, Copy, PartialEq)]
pub struct Loan {
    /// The borrowed local's index.
    pub local: usize,
    pub is_mut: bool,
}

#[derive(Clone)]
pub struct Local {
    pub name: String,
    pub ty: Ty,
    pub is_mut: bool,
    /// False once it is moved, or what it borrows was used in a conflicting way.
    pub is_usable: bool,
    pub loans: Vec<Loan>,
}

impl Local {
    pub fn new(name: String, ty: Ty, is_mut: bool) -> Local {
        Local { name, ty, is_mut, is_usable: true, loans: Vec::new() }
    }
}

/// What the surrounding code forbids. Each is a count of locals, oldest first.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// These are outside a loop, a guard or a closure, and cannot be moved.
    pub unmovable: usize,
    /// These are outside a guard, and cannot be changed.
    pub frozen: usize,
    /// These are outside a closure, which captures them if it uses them.
    pub captured: Option<usize>,
    /// These are outside a closure without `move`, which borrows them if it uses them.
    pub borrowed: usize,
    /// These are outside a `move` closure, which takes them if it uses them.
    pub taken: usize,
    /// These could not be moved where that closure starts.
    pub untakeable: usize,
    /// Only these outlive the reference being built.
    pub lendable: Option<usize>,
}

#[derive(Clone)]
pub struct Place {
    pub local: usize,
    pub text: String,
    /// Whether using it as asked breaks no rule.
    pub is_allowed: bool,
}

#[derive(Clone, Default)]
pub struct Locals {
    pub all: Vec<Local>,
    /// Borrows by operands that are evaluated and not yet used.
    pub held: Vec<Loan>,
    /// Borrows by temporaries with destructors, which last until their statement ends.
    pub lingering: Vec<Loan>,
    /// Borrows by the closure being generated.
    pub captures: Vec<Loan>,
    /// What the `move` closure being generated takes. It is usable until that closure ends.
    pub taken: Vec<usize>,
}

impl Locals {
    /// Every place of type `ty` that can be named, whether or not `access` to it is allowed.
    pub fn places(&self, access: Access, ty: Ty, limits: Limits) -> Vec<Place> {
        let mut places = Vec::new();
        for (index, local) in self.all.iter().enumerate() {
            let is_shadowed = self.all[index + 1..].iter().any(|newer| newer.name == local.name);
            if is_shadowed {
                continue;
            }
            let mut paths = match access {
                Access::See | Access::Edit | Access::Set => local.ty.projections(),
                Access::Part if matches!(local.ty, Ty::Pair | Ty::Tuple | Ty::Host) => {
                    local.ty.projections()
                }
                _ => Vec::new(),
            };
            if access != Access::Part {
                paths.push(Projection { path: "@", ty: local.ty });
            }
            for Projection { path, .. } in paths.into_iter().filter(|path| path.ty == ty) {
                let is_editable = match path {
                    "@" => local.is_mut,
                    _ => local.ty.is_editable_inside(local.is_mut),
                };
                let is_allowed = self.allows(index, access, is_editable, limits);
                places.push(Place {
                    local: index,
                    text: path.replace('@', &local.name),
                    is_allowed,
                });
            }
        }
        places
    }

    fn allows(&self, index: usize, access: Access, is_editable: bool, limits: Limits) -> bool {
        let local = &self.all[index];
        let may_change = is_editable && index >= limits.frozen;
        let is_captured = limits.captured.is_some_and(|outside| index < outside);
        let fits = match access {
            Access::See => true,
            Access::Edit | Access::Set => may_change,
            Access::Take if local.ty.is_copy() => true,
            Access::Take | Access::Part => index >= limits.unmovable,
            Access::Away | Access::Reset => may_change && !is_captured,
        };
        let is_taken = self.is_taken(index, limits);
        let conflicts = self.conflict(index, if is_taken { Access::Take } else { access });
        // A borrower can be given up, unless its destructor or a loop's next round will use it.
        let is_pinned = |(at, borrower): (usize, &Local)| {
            let lasts =
                borrower.ty.borrows_until_dropped() || borrower.is_usable && at < limits.unmovable;
            lasts && borrower.loans.iter().any(&conflicts)
        };
        fits && (local.is_usable || access == Access::Reset)
            && !(is_taken && index < limits.untakeable)
            && limits.lendable.is_none_or(|lendable| index < lendable)
            && !self.held.iter().chain(&self.lingering).any(&conflicts)
            && !self.all.iter().enumerate().any(is_pinned)
    }

    fn is_taken(&self, index: usize, limits: Limits) -> bool {
        index < limits.taken && !self.all[index].ty.is_copy()
    }

    fn is_exclusive(&self, index: usize, access: Access) -> bool {
        !(access == Access::See || access == Access::Take && self.all[index].ty.is_copy())
    }

    fn conflict(&self, index: usize, access: Access) -> impl Fn(&Loan) -> bool + use<> {
        let is_exclusive = self.is_exclusive(index, access);
        move |loan| loan.local == index && (loan.is_mut || is_exclusive)
    }

    pub fn record(&mut self, index: usize, access: Access, limits: Limits) {
        let is_taken = self.is_taken(index, limits);
        self.taken.extend(is_taken.then_some(index));
        let conflicts = self.conflict(index, if is_taken { Access::Take } else { access });
        for borrower in &mut self.all {
            borrower.is_usable &= !borrower.loans.iter().any(&conflicts);
        }
        let loan = Loan { local: index, is_mut: self.is_exclusive(index, access) };
        let local = &mut self.all[index];
        if limits.captured.is_some_and(|outside| index < outside) {
            self.captures.extend((index < limits.borrowed).then_some(loan));
            self.captures.extend(&local.loans);
        }
        self.held.extend(&local.loans);
        match access {
            Access::See | Access::Edit => self.held.push(loan),
            Access::Take | Access::Part => local.is_usable &= local.ty.is_copy(),
            Access::Away => local.is_usable = false,
            Access::Set | Access::Reset => {}
        }
    }

    /// Ends the scope of all but the oldest `count` locals.
    pub fn truncate(&mut self, count: usize) {
        self.all.truncate(count);
        for loans in [&mut self.held, &mut self.lingering] {
            // Kept in place, since templates remember how many loans there were.
            loans
                .iter_mut()
                .filter(|loan| loan.local >= count)
                .for_each(|loan| loan.local = usize::MAX);
        }
    }

    pub fn usable(&self) -> Usable {
        Usable(self.all.iter().map(|local| local.is_usable).collect())
    }

    /// Goes back to an earlier point, for another branch.
    pub fn rewind(&mut self, earlier: &Usable) {
        self.all.iter_mut().zip(&earlier.0).for_each(|(local, was)| local.is_usable = *was);
    }

    /// Where two paths meet, a local is usable if it is on both.
    pub fn join(&mut self, other: &Usable) {
        self.all.iter_mut().zip(&other.0).for_each(|(local, was)| local.is_usable &= *was);
    }
}

/// Which locals were usable at some point.
pub struct Usable(Vec<bool>);

impl Usable {
    pub fn count(&self) -> usize {
        self.0.len()
    }
}
