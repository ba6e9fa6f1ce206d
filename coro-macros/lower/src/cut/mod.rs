//! Pass 6: cuts the steps into the arms of the machine's `match`.
//!
//! An arm begins at the start, after each suspension, and wherever paths from several arms meet.
//! It runs to a `return` or to a transition. Afterwards nothing suspends.
//!
//! ```text
//! a(); if c { suspend; b(); } d();  →  Start:      a(); if c { → AfterYield } → Join
//!                                      AfterYield: b(); → Join
//!                                      Join:       d();
//! ```

mod draft;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::ops::Range;

use crate::normalise::{Step, Wait};
use crate::tree::*;
use draft::{BlockId, Drafts, Piece};

pub struct Cut {
    /// In source order, which is the order in which rustc learns the types of the locals.
    pub arms: Vec<Arm>,
    /// When each local is in scope, on a clock that follows the source.
    pub lifetimes: BTreeMap<LocalId, Range<usize>>,
}

pub struct Arm {
    pub point: Point,
    /// Oldest first.
    pub scope: Vec<LocalId>,
    pub body: Block,
}

impl Arm {
    /// Where to point for an error about a local that the arm is given.
    pub fn blame(&self, local: &Local) -> proc_macro2::Span {
        match &self.point {
            Point::Resume(wait) if local.origin != Origin::User => wait.span,
            _ => local.name.span(),
        }
    }
}

/// Why an arm begins.
#[derive(Clone)]
pub enum Point {
    Start,
    Resume(Wait),
    LoopHead(Source),
    AfterLoop(Source),
    Join,
}

impl Point {
    pub fn child(&self) -> Option<LocalId> {
        if let Self::Resume(wait) = self { wait.child } else { None }
    }

    /// Whether the machine can rest here between polls.
    pub fn is_state(&self) -> bool {
        matches!(self, Self::Start | Self::Resume(_))
    }
}

pub fn cut(params: &Pattern, steps: Vec<Step>, cx: &mut Context) -> Cut {
    let mut cutter = Cutter {
        cx,
        drafts: Drafts::default(),
        arms: Vec::new(),
        frames: vec![Frame::default()],
        ends: Vec::new(),
        pending: Point::Join,
        jumps: BTreeMap::new(),
        broken: BTreeSet::new(),
        lifetimes: BTreeMap::new(),
        clock: 0,
        params: params.bindings.iter().copied().collect(),
    };
    cutter.declare(&params.bindings);
    cutter.begin(Point::Start);
    cutter.steps(steps);
    let Cutter { mut drafts, arms, jumps, lifetimes, .. } = cutter;
    let is_label: Vec<_> = arms.iter().map(|arm| !arm.point.is_state()).collect();
    let finish = |arm: ArmDraft| {
        let body = drafts.finish(arm.root, &jumps, &is_label);
        Arm { point: arm.point, scope: arm.scope, body }
    };
    Cut { arms: arms.into_iter().map(finish).collect(), lifetimes }
}

/// Where a `break` or a `continue` goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Landing {
    target: TargetId,
    is_break: bool,
}

struct ArmDraft {
    point: Point,
    scope: Vec<LocalId>,
    root: BlockId,
    /// It names a local whose type rustc may still be working out.
    informs_types: bool,
}

/// One open scope.
#[derive(Default)]
struct Frame {
    locals: Vec<LocalId>,
    imports: Vec<Stmt>,
}

/// A place where code is still being added: an arm, and its block for each open scope.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct End {
    arm: usize,
    blocks: Vec<BlockId>,
}

struct Cutter<'a> {
    cx: &'a mut Context,
    drafts: Drafts,
    arms: Vec<ArmDraft>,
    frames: Vec<Frame>,
    /// Several after a branch, and none after a jump.
    ends: Vec<End>,
    /// What to call the arm in which the ends meet.
    pending: Point,
    jumps: BTreeMap<Landing, PointId>,
    broken: BTreeSet<TargetId>,
    lifetimes: BTreeMap<LocalId, Range<usize>>,
    clock: usize,
    params: BTreeSet<LocalId>,
}

impl Cutter<'_> {
    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }

    fn declare(&mut self, bindings: &[LocalId]) {
        for local in self.cx.locals.with_heirs(bindings) {
            let now = self.tick();
            self.lifetimes.insert(local, now..usize::MAX);
            self.frames.last_mut().into_iter().for_each(|frame| frame.locals.push(local));
        }
    }

    /// Starts an arm, and sends every end there.
    fn begin(&mut self, point: Point) -> PointId {
        let id = PointId(self.arms.len());
        for end in mem::take(&mut self.ends) {
            self.drafts.push(&end, Piece::Stmt(Stmt::semi(Expr::generated(Kind::Transition(id)))));
        }
        let mut end = End { arm: id.0, blocks: Vec::new() };
        for frame in &self.frames {
            let block = self.drafts.add();
            self.drafts.push(&end, Piece::Block(block));
            end.blocks.push(block);
            self.drafts.push(&end, Piece::Stmt(Stmt::Reopen(frame.locals.clone())));
            frame
                .imports
                .iter()
                .for_each(|import| self.drafts.push(&end, Piece::Stmt(import.clone())));
        }
        let scope = self.frames.iter().flat_map(|frame| frame.locals.iter().copied()).collect();
        self.arms.push(ArmDraft { point, scope, root: end.blocks[0], informs_types: false });
        self.ends = vec![end];
        id
    }

    /// The one end at which the next step goes. To go on in an earlier arm would put that step
    /// before code that may tell rustc its types.
    fn end(&mut self) -> End {
        let is_in_order = |end: &End| !self.arms[end.arm + 1..].iter().any(|arm| arm.informs_types);
        if !matches!(self.ends.as_slice(), [only] if is_in_order(only)) {
            self.begin(self.pending.clone());
        }
        self.pending = Point::Join;
        self.ends[0].clone()
    }

    fn note(&mut self, arm: usize, expr: &Expr) {
        let is_settled = |id: LocalId| {
            let local = &self.cx.locals[id];
            self.params.contains(&id)
                || local.origin == Origin::Child
                || matches!(local.shape, Shape::Text | Shape::Str)
        };
        self.arms[arm].informs_types |= expr.any_use(|used| !is_settled(used.mention.local));
        self.note_breaks(expr);
    }

    fn note_breaks(&mut self, expr: &Expr) {
        if let Kind::Jump(jump) = &expr.kind
            && jump.is_break
        {
            self.broken.insert(jump.target);
        }
        expr.for_each_child(&mut |child, _| self.note_breaks(child));
    }

    fn steps(&mut self, steps: Vec<Step>) {
        let imports = steps.iter().filter_map(|step| match step {
            Step::Run(item @ Stmt::Item(_)) => Some(item.clone()),
            _ => None,
        });
        for import in imports {
            self.ends.iter().for_each(|end| self.drafts.push(end, Piece::Stmt(import.clone())));
            self.frames.last_mut().into_iter().for_each(|frame| frame.imports.push(import.clone()));
        }
        for step in steps {
            if self.ends.is_empty() {
                // Unreachable code has no arm, but rustc should still check it.
                self.cx.needs_copy = true;
                return;
            }
            self.step(step);
        }
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Run(Stmt::Item(_)) => {}
            Step::Run(stmt) => self.run(stmt),
            Step::Suspend(wait) => drop(self.begin(Point::Resume(wait))),
            Step::Scope(steps) => self.scope(steps),
            Step::If { links, then, otherwise } => {
                let from = self.end();
                links.iter().for_each(|link| self.note(from.arm, &link.value));
                let bindings =
                    links.iter().flat_map(|link| &link.pattern).flat_map(|p| p.bindings.clone());
                let bindings: Vec<_> = bindings.collect();
                self.ends.clear();
                let then = self.branch(&from, &bindings, then);
                let otherwise = self.branch(&from, &[], otherwise);
                self.drafts.push(&from, Piece::If { links, then, otherwise });
            }
            Step::Match { scrutinee, arms } => {
                let from = self.end();
                self.note(from.arm, &scrutinee);
                self.ends.clear();
                let mut cut_arm = |(arm, steps): (MatchArm, _)| {
                    arm.guard.iter().for_each(|link| self.note(from.arm, &link.value));
                    let body = self.branch(&from, &arm.pattern.bindings, steps);
                    (arm, body)
                };
                let arms = arms.into_iter().map(&mut cut_arm).collect();
                self.drafts.push(&from, Piece::Match { scrutinee, arms });
            }
            Step::LetElse { binding, otherwise } => {
                let from = self.end();
                binding.init.iter().for_each(|init| self.note(from.arm, init));
                self.ends.clear();
                let otherwise = self.branch(&from, &[], otherwise);
                self.declare(&binding.pattern.bindings);
                self.drafts.push(&from, Piece::LetElse { binding, otherwise });
                self.ends = vec![from];
            }
            Step::Target { target, head, body } => self.target(target, head, body),
        }
    }

    fn run(&mut self, stmt: Stmt) {
        let ends = if is_brief_exit(&stmt) { self.ends.clone() } else { vec![self.end()] };
        stmt.for_each_child(&mut |expr, _| self.note(ends[0].arm, expr));
        match &stmt {
            Stmt::Let(binding) => self.declare(&binding.pattern.bindings),
            Stmt::Declare(local) => self.declare(&[*local]),
            Stmt::Release(temporaries) => {
                let now = self.tick();
                for temporary in temporaries {
                    self.lifetimes.entry(*temporary).and_modify(|lifetime| lifetime.end = now);
                }
            }
            _ => {}
        }
        if stmt.diverges() {
            self.ends.clear();
        }
        for end in &ends[1..] {
            let mut copy = stmt.clone();
            copy.for_each_child_mut(&mut |expr, _| *expr = self.cx.repeat(expr));
            self.drafts.push(end, Piece::Stmt(copy));
        }
        self.drafts.push(&ends[0], Piece::Stmt(stmt));
    }

    fn scope(&mut self, steps: Vec<Step>) {
        for end in &mut self.ends {
            let block = self.drafts.add();
            self.drafts.push(end, Piece::Block(block));
            end.blocks.push(block);
        }
        self.inside(&[], steps);
    }

    /// Cuts `steps` into a new block, and adds their ends to those that there are.
    fn branch(&mut self, from: &End, bindings: &[LocalId], steps: Vec<Step>) -> BlockId {
        let block = self.drafts.add();
        let start = End { arm: from.arm, blocks: [from.blocks.as_slice(), &[block]].concat() };
        let others = mem::replace(&mut self.ends, vec![start]);
        // A branch cannot choose its arm, so what came before it is no reason for a label.
        let informed = Vec::from_iter(
            self.arms[from.arm + 1..].iter_mut().map(|arm| mem::take(&mut arm.informs_types)),
        );
        self.inside(bindings, steps);
        self.arms[from.arm + 1..]
            .iter_mut()
            .zip(informed)
            .for_each(|(arm, was)| arm.informs_types = was);
        self.ends.extend(others);
        self.ends.sort();
        self.ends.dedup();
        block
    }

    fn inside(&mut self, bindings: &[LocalId], steps: Vec<Step>) {
        self.frames.push(Frame::default());
        self.declare(bindings);
        self.steps(steps);
        let now = self.tick();
        for local in self.frames.pop().unwrap_or_default().locals {
            self.lifetimes.entry(local).and_modify(|lifetime| lifetime.end = lifetime.end.min(now));
        }
        self.ends.iter_mut().for_each(|end| end.blocks.truncate(self.frames.len()));
    }

    fn target(&mut self, target: TargetId, head: Option<Source>, body: Vec<Step>) {
        if let Some(source) = &head {
            let point = self.begin(Point::LoopHead(source.clone()));
            self.jumps.insert(Landing { target, is_break: false }, point);
        }
        self.scope(body);
        self.pending = head.map_or(Point::Join, Point::AfterLoop);
        if self.broken.contains(&target) {
            let after = mem::replace(&mut self.pending, Point::Join);
            let point = self.begin(after);
            self.jumps.insert(Landing { target, is_break: true }, point);
        }
    }
}

/// Whether the statement leaves, and is so short that each end may as well have its own.
fn is_brief_exit(stmt: &Stmt) -> bool {
    let Stmt::Expr { expr, .. } = stmt else { return false };
    match &expr.kind {
        Kind::Jump(jump) => jump.value.is_none(),
        Kind::Return(value) => {
            value.as_ref().is_none_or(|value| value.is_constant() || value.as_local().is_some())
        }
        _ => false,
    }
}
