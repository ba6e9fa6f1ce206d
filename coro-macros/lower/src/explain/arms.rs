//! What is said about each arm of a machine.

use std::collections::BTreeMap;

use syn::Expr;
use syn::visit::{self, Visit};

use super::flow::{Facts, lines_from};
use super::locals::Locals;
use super::outline::Outliner;
use super::{Flow, FlowLocal, Instruction, Why};
use crate::compile::Compiled;
use crate::ir::{Context, LocalId, Node, Origin, WaitKind};
use crate::p5_normalise::PointKind;
use crate::p6_cut::Arm;
use crate::signature::Signature;
use crate::syntax::source::Source;

/// One arm of the machine's `match`.
pub struct ArmInfo {
    /// Its variant of `State`, or of `Label` for an [`ArmKind::Label`] of a machine by value.
    pub name: String,
    /// How the machine gets here.
    pub kind: ArmKind,
    /// Counted from 1.
    pub line: usize,
    /// The source at that place, on one line.
    pub text: String,
    /// The locals that the machine holds here, oldest first.
    pub kept: Vec<Kept>,
    /// The locals that have no use here, and for which rustc still keeps room.
    pub rooms: Vec<Room>,
    /// What dropping the machine here drops, in order. It is empty for a label.
    pub drops: Vec<Dropped>,
    /// The lines that may still run from here, and never do if it is dropped. It is empty for a label.
    pub lines_left: Vec<usize>,
    /// Set if it waits in a `select!` or a `join!`.
    pub branches: Option<Branches>,
    /// The indices of the arms that this one leads to.
    pub next: Vec<usize>,
    /// The function may return from this arm.
    pub returns: bool,
}

/// How the machine gets to an arm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArmKind {
    /// By the first poll.
    Start,
    /// By a generator's first resume.
    FirstResume,
    /// By the poll after a `yield_now!()`.
    Yield,
    /// By the resume after a `yield_value!`.
    YieldValue,
    /// By the poll after a `wait_until!` has found its condition false.
    Spin,
    /// When a child has finished.
    Await {
        /// The source of the awaited expression.
        child: String,
    },
    /// By a jump within one poll, to a loop's head or to where branches join.
    Label,
}

/// A field of a variant, or a slot that may have a value.
pub struct Kept {
    /// As in the outline.
    pub name: String,
    /// For a temporary or an operand, the expression that made it.
    pub holds: Option<Expr>,
    /// What it is, if the user has not named it, or a block has captured it.
    pub meaning: Option<String>,
    /// Why it is there.
    pub why: Why,
}

/// rustc keeps the bytes of a local that was ever borrowed to the end of its scope, since a raw pointer to it
/// may be left. Its type also counts for `Send`.
pub struct Room {
    /// As in the outline.
    pub name: String,
    /// Its value has been moved or dropped. Otherwise it is a number that is not read again.
    pub is_moved: bool,
}

/// A local that drops with the machine.
pub struct Dropped {
    /// As in the outline.
    pub name: String,
    /// It has a value on every path to here.
    pub is_certain: bool,
}

/// The futures of a `select!` or a `join!`.
pub struct Branches {
    /// It waits for the first of them, and not for all.
    pub is_race: bool,
    /// The source of each.
    pub futures: Vec<String>,
}

pub(super) struct Describer<'a> {
    pub compiled: &'a Compiled,
    pub locals: &'a Locals<'a>,
    pub outliner: &'a Outliner<'a>,
    pub signature: &'a Signature,
    pub cx: &'a Context,
}

impl Describer<'_> {
    fn name(&self, local: LocalId) -> String {
        self.outliner.name(local).to_string()
    }

    /// A local that a pass has made is of interest only if a state keeps it.
    fn is_shown(&self, local: LocalId) -> bool {
        let is_kept = self.locals.ever_kept.contains(&local);
        !self.outliner.hidden.contains(&local) && (is_kept || self.locals.is_named(local))
    }

    pub fn flow(&self) -> Flow {
        let shown =
            self.cx.local_ids().filter(|&it| self.locals.original(it) == it && self.is_shown(it));
        let indices = BTreeMap::from_iter(shown.zip(0..));
        let locals = indices.keys().map(|&local| FlowLocal {
            name: self.name(local),
            meaning: self
                .locals
                .meaning(local)
                .filter(|_| !self.locals.is_named(local))
                .map(str::to_owned),
            holds: self.outliner.held.get(&local).cloned(),
            may_have_destructor: !self.locals.is_plain(local),
        });
        let instructions = self.locals.built.instructions.iter().enumerate().map(|(index, it)| {
            let local = |local| indices.get(&local).copied();
            it.clone().map(index, local, |state| self.compiled.cut.index_of(state))
        });
        Flow { locals: locals.collect(), instructions: instructions.collect() }
    }

    pub fn arms(&self) -> Vec<ArmInfo> {
        let Compiled { cut, generated, .. } = self.compiled;
        let mut described: Vec<ArmInfo> = Vec::new();
        for (index, arm) in cut.arms.iter().enumerate() {
            let mut finder = Finder {
                cx: self.cx,
                targets: Vec::new(),
                returns: false,
                lines: Vec::new(),
                may_fail: self.signature.returns_result,
            };
            arm.stmts.iter().for_each(|stmt| finder.visit_stmt(stmt));
            let earlier = described.last().map_or(0, |previous| previous.line);
            let first_line = finder.lines.into_iter().filter(|&line| line >= earlier).min();
            let (kind, Source { line, text }) = self.kind(arm, first_line.unwrap_or(earlier));
            let mut held = self.locals.kept_at(index);
            held.retain(|local| !self.outliner.hidden.contains(local));
            let kept = held.iter().map(|&local| Kept {
                name: self.name(local),
                holds: self.outliner.held.get(&local).cloned(),
                meaning: self
                    .locals
                    .meaning(local)
                    .filter(|_| self.cx[local].origin != Origin::Child)
                    .map(str::to_owned),
                why: self.why(local, index),
            });
            let mut next =
                Vec::from_iter(finder.targets.into_iter().map(|target| cut.index_of(target)));
            next.sort_unstable();
            next.dedup();
            let suspension = self.suspension(arm);
            described.push(ArmInfo {
                name: generated.variants[index].to_string(),
                kind,
                line,
                text,
                kept: kept.collect(),
                rooms: suspension.iter().flat_map(|it| self.rooms(it, &held)).collect(),
                drops: suspension.iter().flat_map(|it| self.drops(it)).collect(),
                lines_left: suspension
                    .iter()
                    .flat_map(|it| lines_from(it.index, &self.locals.built.instructions))
                    .collect(),
                branches: self.branches(arm),
                next,
                returns: finder.returns,
            });
        }
        described
    }

    /// The flow knows of moves that the passes do not rely on.
    fn why(&self, local: LocalId, index: usize) -> Why {
        let target = self.compiled.cut.arms[index].target;
        let is_taken_apart =
            self.locals.taken_apart_at(target).contains(&self.locals.original(local));
        match Why::of(local, index, &self.compiled.storage, self.cx) {
            Why::Borrowed | Why::Destructor if is_taken_apart => Why::TakenApart,
            Why::Borrowed
                if self.cx.options.native && self.locals.may_be_consumed(local, target) =>
            {
                Why::BorrowedOrMoved
            }
            why => why,
        }
    }

    /// A join has no source of its own, and is shown at `first_line`.
    fn kind(&self, arm: &Arm, first_line: usize) -> (ArmKind, Source) {
        match &arm.kind {
            PointKind::Start if self.cx.options.is_generator => {
                (ArmKind::FirstResume, self.signature.source.clone())
            }
            PointKind::Start => (ArmKind::Start, self.signature.source.clone()),
            PointKind::Yield { wait, .. } => {
                let kind = match wait.kind {
                    WaitKind::Value => ArmKind::YieldValue,
                    WaitKind::Spin => ArmKind::Spin,
                    WaitKind::Turn | WaitKind::Await => ArmKind::Yield,
                };
                (kind, wait.source.clone())
            }
            PointKind::Await { wait, .. } => {
                (ArmKind::Await { child: wait.awaited.clone() }, wait.source.clone())
            }
            PointKind::LoopHead(source) | PointKind::AfterLoop(source) => {
                (ArmKind::Label, source.clone())
            }
            PointKind::Join => (ArmKind::Label, Source { line: first_line, text: String::new() }),
        }
    }

    fn branches(&self, arm: &Arm) -> Option<Branches> {
        let branches = self.locals.built.composed.by_child.get(&arm.kind.child()?)?;
        let futures = branches.iter().map(|branch| branch.text.clone()).collect();
        Some(Branches { is_race: arm.kind.wait()?.subject == "select", futures })
    }

    fn suspension(&self, arm: &Arm) -> Option<Suspension<'_>> {
        let facts = self.locals.facts.get(&arm.target)?;
        self.locals.built.instructions.iter().enumerate().find_map(|(index, it)| match it {
            Instruction::Suspend { state, in_scope } if *state == arm.target => {
                Some(Suspension { index, in_scope, facts })
            }
            _ => None,
        })
    }

    fn drops(&self, Suspension { in_scope, facts, .. }: &Suspension<'_>) -> Vec<Dropped> {
        let drops = |&&local: &&LocalId| {
            facts.have_value.contains(&local)
                && !self.locals.is_plain(local)
                && self.is_shown(local)
        };
        let dropped =
            |&local| Dropped { name: self.name(local), is_certain: facts.surely_has_value(local) };
        in_scope.iter().filter(drops).map(dropped).collect()
    }

    fn rooms(
        &self,
        Suspension { in_scope, facts, .. }: &Suspension<'_>,
        held: &[LocalId],
    ) -> Vec<Room> {
        let is_room = |&&local: &&LocalId| {
            facts.were_borrowed.contains(&local)
                && self.locals.is_named(local)
                && self.cx[local].origin != Origin::Captured
                && held.iter().all(|&other| self.locals.original(other) != local)
        };
        let room =
            |&local| Room { name: self.name(local), is_moved: !facts.have_value.contains(&local) };
        in_scope.iter().rev().filter(is_room).map(room).collect()
    }
}

/// An arm's place in the flow.
struct Suspension<'a> {
    index: usize,
    in_scope: &'a [LocalId],
    facts: &'a Facts,
}

/// Where an arm leads, and which lines it is from.
struct Finder<'a> {
    cx: &'a Context,
    targets: Vec<crate::ir::Target>,
    returns: bool,
    lines: Vec<usize>,
    /// The function returns a `Result`.
    may_fail: bool,
}

impl Visit<'_> for Finder<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match (self.cx.node(expr), expr) {
            (Some(Node::Goto { target, .. }), _) => self.targets.push(*target),
            (Some(Node::Unknown(unknown)), _) => {
                self.returns |= self.may_fail
                    && ["bail", "ensure"].iter().any(|name| {
                        unknown.call.path.segments.last().is_some_and(|last| last.ident == name)
                    })
            }
            (_, Expr::Return(_) | Expr::Try(_)) => self.returns = true,
            (_, Expr::Async(_) | Expr::Closure(_)) => return,
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_ident(&mut self, ident: &syn::Ident) {
        self.lines.push(ident.span().start().line);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
