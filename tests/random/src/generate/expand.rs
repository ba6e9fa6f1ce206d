//! Carries out the directives of one template.

use std::mem;

use super::locals::{Local, Place, Usable};
use super::{Generator, Mistake, Target};
use crate::body::{Node, Part, Sort};
use crate::form::Form;
use crate::grammar::expressions;
use crate::grammar::statements::PAUSES;
use crate::grammar::template::{Access, Piece};
use crate::print;
use crate::ty::Ty;

/// A template in the middle of its expansion.
#[derive(Default)]
struct Expansion {
    parts: Vec<Part>,
    /// What `$0`, `$1` and so on stand for.
    names: Vec<String>,
    /// Bindings that wait for `$in`.
    pending: Vec<Local>,
    /// How many locals and held loans there were at the start.
    first_local: usize,
    first_loan: usize,
    /// The state at each open brace.
    scopes: Vec<Usable>,
    fork: Option<Usable>,
    branch_ends: Vec<Usable>,
    before_leaving: Option<Usable>,
    /// The local that has a value again at the end.
    refilled: Option<usize>,
    label: Option<String>,
    /// Whether the template's closure is `move`.
    is_move: bool,
}

impl Expansion {
    fn write(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(Part::Text(last)) => *last += text,
            _ => self.parts.push(Part::Text(text.to_owned())),
        }
    }

    fn name(&mut self, name: &str) {
        self.write(name);
        self.names.push(name.to_owned());
    }

    fn add(&mut self, node: Node) {
        self.parts.push(Part::Node(node));
    }
}

impl Generator {
    /// `None` if the template does not apply here.
    pub(super) fn expand(&mut self, sort: Sort, ty: Ty, pieces: &[Piece]) -> Option<Node> {
        let outer = self.context.clone();
        let gives_borrow = sort != Sort::Statement && ty.borrows();
        let first_lingering = self.locals.lingering.len();
        let first_taken = self.locals.taken.len();
        let mut expansion = Expansion {
            first_local: self.locals.all.len(),
            first_loan: self.locals.held.len(),
            ..Expansion::default()
        };
        self.context.depth += 1;
        let lendable = &mut self.context.limits.lendable;
        *lendable = gives_borrow.then(|| lendable.unwrap_or(expansion.first_local));
        let done =
            (0..pieces.len()).try_for_each(|at| self.piece(&mut expansion, ty, &pieces[at..]));
        self.context = outer;
        done?;

        expansion.branch_ends.iter().for_each(|end| self.locals.join(end));
        if let Some(before) = &expansion.before_leaving {
            self.locals.rewind(before);
        }
        if let Some(index) = expansion.refilled {
            self.locals.all[index].is_usable = true;
        }
        if expansion.is_move {
            for index in self.locals.taken.split_off(first_taken) {
                self.locals.all[index].is_usable = false;
            }
        }
        if pieces.iter().any(|piece| matches!(piece, Piece::Enclose { .. })) {
            let captures = self.locals.captures.clone();
            self.locals.held.extend(captures);
            if !self.is_enclosed() {
                self.locals.captures.clear();
            }
        }
        if sort == Sort::Statement {
            self.locals.lingering.truncate(first_lingering);
            // Bindings that come before a block, as in `for` and `if let`, end with it.
            if pieces.iter().skip_while(|piece| **piece != Piece::In).any(|p| *p == Piece::Open) {
                self.locals.truncate(expansion.first_local);
            }
        } else {
            self.locals.truncate(expansion.first_local);
            if ty.borrows_until_dropped() || ty == Ty::View {
                self.locals.lingering.extend(&self.locals.held[expansion.first_loan..]);
            }
        }
        if !gives_borrow {
            self.locals.held.truncate(expansion.first_loan);
        }
        Some(Node { sort, parts: expansion.parts })
    }

    /// Carries out the first of `pieces`.
    fn piece(&mut self, to: &mut Expansion, wanted: Ty, pieces: &[Piece]) -> Option<()> {
        let count = self.locals.all.len();
        match pieces[0] {
            Piece::Text(text) => to.write(text),
            Piece::Expression(ty) => {
                let expression = self.expression(ty);
                self.check_callee(&print::node(&expression), pieces.get(1))?;
                to.add(expression);
            }
            Piece::Argument(ty) => {
                let outer = self.context.clone();
                self.quieten();
                to.add(self.expression(ty));
                self.context = outer;
            }
            Piece::OneOf(choices) => to.name(self.rng.choice(Vec::from_iter(choices.split('|')))?),
            Piece::Name => to.name(&format!("local{}", self.number())),
            Piece::Spelling => to.write(wanted.spelling()?),
            Piece::Number => to.write(&self.number().to_string()),
            Piece::Statements => (0..self.rng.u32(..4)).for_each(|_| to.add(self.statement())),
            Piece::Yield => {
                let (ty, rules) = (self.form.resumes(), expressions::yielding(self.yields?));
                to.add(self.try_rule(Sort::Expression(ty), ty, rules)?);
            }
            Piece::Pause if self.yields.is_some() && self.chance(40) => {
                to.add(self.try_rule(Sort::Statement, Ty::Unit, &[(1, "$yield;")])?);
            }
            Piece::Pause => to.add(self.try_rule(Sort::Statement, Ty::Unit, PAUSES)?),
            Piece::Open => {
                to.scopes.push(self.locals.usable());
                to.write("{\n");
            }
            Piece::Close => {
                let opened = to.scopes.pop().expect("a template's braces match");
                self.locals.truncate(opened.count());
                // The block may not run, so it cannot give a moved local a value again.
                self.locals.join(&opened);
                to.write("\n}");
            }
            Piece::Place(access, ty) => {
                let place = self.place(to, access, ty)?;
                if access == Access::Take {
                    self.check_callee(&place, pieces.get(1))?;
                }
                let is_receiver =
                    matches!(pieces.get(1), Some(Piece::Text(t)) if t.starts_with(['.', '[']));
                to.write(if is_receiver { place.trim_start_matches('*') } else { &place });
            }
            Piece::Pick(ty) => _ = self.place(to, Access::Take, ty)?,
            Piece::Binding(ty) => {
                let name = self.shadowed_name(to, ty).unwrap_or_else(|| self.fresh_name(ty));
                let is_mut = self.chance(if ty.borrows() { 15 } else { 55 });
                bind(to, Local::new(name, ty, is_mut));
            }
            Piece::Variable { ty, is_mut } => {
                let name = self.fresh_name(ty);
                self.context.reserved.push(name.clone());
                bind(to, Local::new(name, ty, is_mut));
            }
            Piece::Again(index) => to.write(&to.names[index].clone()),
            Piece::In => {
                for mut local in mem::take(&mut to.pending) {
                    if local.ty.borrows() {
                        local.loans = self.locals.held[to.first_loan..].to_vec();
                    }
                    self.locals.all.push(local);
                }
            }
            Piece::Fork => to.fork = Some(self.locals.usable()),
            Piece::Or => {
                self.locals.truncate(to.first_local);
                if let Some(fork) = &to.fork {
                    to.branch_ends.push(self.locals.usable());
                    self.locals.rewind(fork);
                }
            }
            Piece::Test => {
                let outer = self.context.limits;
                (self.context.limits.unmovable, self.context.limits.frozen) = (count, count);
                to.add(self.expression(Ty::Bool));
                self.context.limits = outer;
            }
            Piece::Label if self.chance(40) => self.label(to),
            Piece::Label => {}
            Piece::Repeat => {
                self.context.limits.unmovable = count;
                self.context.may_omit_label = false;
            }
            Piece::Looping(value) => {
                self.context.targets.push(Target { label: to.label.clone(), is_loop: true, value });
                self.context.may_omit_label = true;
            }
            Piece::Named(ty) => {
                self.label(to);
                let value = (ty != Ty::Unit).then_some(ty);
                self.context.targets.push(Target {
                    label: to.label.clone(),
                    is_loop: false,
                    value,
                });
                self.context.may_omit_label = false;
            }
            Piece::Here => to.write(to.label.clone().as_deref().unwrap_or_default()),
            Piece::Jump => self.jump(to)?,
            Piece::Leaving => {
                to.before_leaving = Some(self.locals.usable());
                self.context.limits.unmovable = self.context.limits.frozen;
                self.context.targets.clear();
            }
            Piece::Move if self.chance(60) => {
                to.write("move ");
                to.is_move = true;
            }
            Piece::Move => {}
            Piece::Enclose { runs_once } => {
                let limits = &mut self.context.limits;
                limits.captured = Some(count);
                if to.is_move {
                    (limits.taken, limits.untakeable) = (count, limits.unmovable);
                } else {
                    limits.borrowed = count;
                }
                if !runs_once {
                    limits.unmovable = count;
                }
                self.quieten();
            }
            Piece::Quiet => self.quieten(),
            Piece::Rare => self.allows_rare.then_some(())?,
            Piece::Since(edition) => (self.edition >= edition).then_some(())?,
            Piece::Resumes(ty) => (ty == self.form.resumes()).then_some(())?,
            Piece::Lent => (self.form != Form::Stream && !self.is_enclosed()).then_some(())?,
            Piece::Awaits => self.form.awaits().then_some(())?,
            Piece::Returns(ty) => (ty == self.returns && !self.is_enclosed()).then_some(())?,
        }
        Some(())
    }

    /// A closure without `move` that consumes a local by calling it or one of its methods is refused,
    /// since the macro cannot see that the call consumes. So that shape is rare, however it arises.
    fn check_callee(&self, operand: &str, next: Option<&Piece>) -> Option<()> {
        let is_called = matches!(next, Some(Piece::Text(text)) if text.starts_with(['.', '(']));
        let root = operand.split('.').next()?;
        let index = self.locals.all.iter().rposition(|local| local.name == root);
        let is_consumed = index.is_some_and(|index| {
            index < self.context.limits.borrowed && !self.locals.all[index].ty.is_copy()
        });
        (self.allows_rare || !(is_called && is_consumed)).then_some(())
    }

    fn quieten(&mut self) {
        self.context.is_quiet = true;
        self.context.targets.clear();
    }

    fn place(&mut self, to: &mut Expansion, access: Access, ty: Ty) -> Option<String> {
        let places = self.locals.places(access, ty, self.context.limits);
        let (allowed, forbidden): (Vec<_>, Vec<_>) = places.into_iter().partition(|p| p.is_allowed);
        let errs =
            self.mistake == Some(Mistake::Careless) && !forbidden.is_empty() && self.chance(40);
        let Place { local, text, .. } = self.rng.choice(if errs { forbidden } else { allowed })?;
        if errs {
            self.mistake = None;
        }
        self.locals.record(local, access, self.context.limits);
        self.context.reserved.push(self.locals.all[local].name.clone());
        if matches!(access, Access::Away | Access::Reset) {
            to.refilled = Some(local);
        }
        if access == Access::Away {
            self.context.targets.clear();
        }
        to.names.push(text.clone());
        Some(text)
    }

    fn jump(&mut self, to: &mut Expansion) -> Option<()> {
        let count = self.context.targets.len();
        let reachable = (0..count).filter(|&at| {
            self.context.targets[at].label.is_some()
                || at + 1 == count && self.context.may_omit_label
        });
        let target = self.rng.choice(Vec::from_iter(reachable));
        let value = match target.map(|at| self.context.targets[at].clone()) {
            Some(Target { label, is_loop, value }) if self.is_enclosed() || self.chance(85) => {
                let continues = is_loop && self.chance(45);
                to.write(if continues { "continue" } else { "break" });
                label.inspect(|label| to.write(&format!(" {label}")));
                value.filter(|_| !continues)
            }
            _ if self.is_enclosed() => return None,
            _ => {
                to.write("return");
                Some(self.returns).filter(|ty| *ty != Ty::Unit)
            }
        };
        if let Some(ty) = value {
            to.write(" ");
            to.add(self.expression(ty));
        }
        Some(())
    }

    fn label(&mut self, to: &mut Expansion) {
        let label = format!("'l{}", self.number());
        to.write(&format!("{label}: "));
        to.label = Some(label);
    }

    fn shadowed_name(&mut self, to: &Expansion, ty: Ty) -> Option<String> {
        let shadowed = self.rng.choice(&self.locals.all)?;
        let (name, odds) = (shadowed.name.clone(), if shadowed.ty == ty { 35 } else { 5 });
        let is_taken =
            name == "self" || self.context.reserved.contains(&name) || to.names.contains(&name);
        (!is_taken && self.chance(odds)).then_some(name)
    }

    fn fresh_name(&mut self, ty: Ty) -> String {
        format!("{ty:?}{}", self.number()).to_lowercase()
    }
}

fn bind(to: &mut Expansion, local: Local) {
    to.write(&format!("{}{}", if local.is_mut { "mut " } else { "" }, local.name));
    to.names.push(local.name.clone());
    to.pending.push(local);
}
