//! Pass 6: cuts the steps into arms, one for each suspension and each label that is jumped to.
//!
//! A local that is in scope where an arm starts is *kept*. Any other stays an ordinary local of its
//! arm, and Rust drops it.
//!
//! rustc infers types in the order of the text. So the arms keep the order of the source: once a branch has
//! gone on in a new arm, the code after that branch gets an arm of its own too. Only the later arms of a
//! `match` stay where they are, and the lowered twin puts those in the same place.
//!
//! No twin checks this pass. So it takes nothing from `normalise` but the steps, which the lowered twin
//! is printed from too, and it works out for itself what is in scope where.

mod scopes;

pub use scopes::LiveRange;

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use syn::visit::Visit;
use syn::{Block, Expr, Ident, Stmt};

use crate::ir::{self, Context, LocalId, Node, Origin, Target, WaitKind};
use crate::p5_normalise::{Normalised, PointKind, Step};
use crate::signature::Signature;
use crate::syntax::source::ours_at;
use scopes::{Frame, FrameKind};

pub struct Arm {
    pub target: Target,
    pub kind: PointKind,
    /// Oldest first.
    pub in_scope: Vec<LocalId>,
    /// The locals whose scopes a jump here may have left without ending them, oldest first.
    pub ends: Vec<LocalId>,
    pub stmts: Vec<Stmt>,
}

#[derive(Default)]
pub struct Cut {
    /// In source order, from the start.
    pub arms: Vec<Arm>,
    /// The locals that outlive an arm, or that some marker needs a fixed place for.
    pub kept: BTreeSet<LocalId>,
    /// The locals that get their value from a block or a branch.
    pub written: BTreeSet<LocalId>,
    /// Of any two locals that are alive at once, the one that drops last comes first.
    pub drop_order: Vec<LocalId>,
    pub ranges: BTreeMap<LocalId, LiveRange>,
    /// The markers in the steps that follow a jump or a `return`.
    pub dead_markers: BTreeSet<Ident>,
}

impl Cut {
    /// Whether the statement leaves something on the stack, or a name in scope, to the end of its block.
    pub fn declares(&self, stmt: &Stmt, cx: &Context) -> bool {
        let is_on_stack = |local| !self.kept.contains(&local) && cx[local].origin != Origin::Output;
        match stmt {
            // Any other pattern stays a real `let`, which may keep a temporary or bind a name unseen.
            Stmt::Local(local) => ir::pattern::plain_binding(&local.pat)
                .and_then(|binding| cx.mentioned(&binding.ident))
                .is_none_or(|binding| is_on_stack(binding.local)),
            Stmt::Expr(expr, _) => {
                matches!(cx.node(expr), Some(Node::Reserve(_) | Node::Unknown(_)))
            }
            Stmt::Item(_) | Stmt::Macro(_) => true,
        }
    }

    /// The statements of all the arms.
    pub fn statements(&self) -> impl Iterator<Item = &Stmt> {
        self.arms.iter().flat_map(|arm| &arm.stmts)
    }

    pub fn index_of(&self, target: Target) -> usize {
        self.arms.iter().position(|arm| arm.target == target).expect("each jump has its arm")
    }
}

pub fn cut(
    normalised: &Normalised,
    params: &[LocalId],
    signature: &Signature,
    cx: &mut Context,
) -> Cut {
    let is_generated =
        |&local: &LocalId| !cx[local].origin.is_written() && cx[local].origin != Origin::Output;
    let kept = cx.local_ids().filter(is_generated).collect();
    let mut cutter = Cutter {
        stack_copies: cx.all_nodes().filter_map(Node::stack_copy_of).collect(),
        cx,
        points: normalised.points.clone(),
        cut: Cut { kept, ..Cut::default() },
        segments: Vec::new(),
        arm_segments: Vec::new(),
        current: 0,
        is_reachable: true,
        overtaken: None,
        has_inferred_output: signature.returns_impl_trait || signature.yields_impl_trait,
        frames: Vec::new(),
        named: BTreeSet::new(),
        ends: BTreeMap::new(),
        clock: 0,
        location: signature.name.span(),
    };
    cutter.start_arm(Target(0));
    cutter.cut.arms[0].in_scope = params.to_vec();
    params.iter().for_each(|&param| cutter.note_local(param));
    cutter.steps(normalised.steps.clone());
    // Otherwise the `loop` around the `match` would run the arm again.
    cutter.push_node(Node::Never);

    let Cutter { mut cut, mut segments, arm_segments, ends, .. } = cutter;
    for (arm, segment) in cut.arms.iter_mut().zip(arm_segments) {
        let is_ended =
            |local: &LocalId| ends.get(&arm.target).is_some_and(|ends| ends.contains(local));
        arm.ends = cut.drop_order.iter().copied().filter(is_ended).collect();
        arm.stmts = without_last_braces(std::mem::take(&mut segments[segment]), cx);
    }
    cut
}

/// A block that ends its segment with a jump needs no braces, unless it may have items.
fn without_last_braces(mut stmts: Vec<Stmt>, cx: &Context) -> Vec<Stmt> {
    while let Some(last) = stmts.last_mut()
        && ir::statement_diverges(last, cx)
        && let Stmt::Expr(Expr::Block(inner), _) = last
        && inner.attrs.is_empty()
        && !inner.block.stmts.iter().any(|stmt| match stmt {
            Stmt::Expr(call, _) => matches!(cx.node(call), Some(Node::Unknown(_))),
            _ => matches!(stmt, Stmt::Item(_)),
        })
    {
        let inner = std::mem::take(&mut inner.block.stmts);
        stmts.pop();
        stmts.extend(inner);
    }
    stmts
}

struct Cutter<'a> {
    cx: &'a mut Context,
    points: Vec<PointKind>,
    cut: Cut,
    /// The locals that may get a stack copy on the stack.
    stack_copies: BTreeSet<LocalId>,
    /// Lists of statements: the arms, and the blocks of the branches in them.
    segments: Vec<Vec<Stmt>>,
    arm_segments: Vec<usize>,
    /// The segment that the next statement goes to.
    current: usize,
    is_reachable: bool,
    /// Set if a branch before this point has gone on in a later arm. It names the arm that would follow.
    overtaken: Option<PointKind>,
    has_inferred_output: bool,
    /// The scopes, labels and branches around the current step, outermost first.
    frames: Vec<Frame>,
    /// The locals that a step has named so far. Each is in scope until its scope ends.
    named: BTreeSet<LocalId>,
    /// Has an entry for each label that is jumped to.
    ends: BTreeMap<Target, BTreeSet<LocalId>>,
    /// Advances at each step, to measure live ranges.
    clock: usize,
    /// The last suspension or closing brace, where a debugger shows the end of a scope.
    location: Span,
}

impl Cutter<'_> {
    fn start_segment(&mut self) -> usize {
        self.current = self.segments.len();
        self.segments.push(Vec::new());
        self.current
    }

    fn start_arm(&mut self, target: Target) {
        let (segment, in_scope) = (self.start_segment(), self.in_scope(0));
        self.arm_segments.push(segment);
        self.cut.kept.extend(&in_scope);
        let kind = self.points[target.0].clone();
        self.cut.arms.push(Arm { target, kind, in_scope, ends: Vec::new(), stmts: Vec::new() });
        (self.is_reachable, self.overtaken) = (true, None);
        (0..self.frames.len()).for_each(|index| self.enter(index));
    }

    /// Ends the current segment with a jump to `target`, and goes on in that one's arm.
    fn continue_in(&mut self, target: Target) {
        self.push_node(Node::Goto { target, ends: Vec::new() });
        self.close_segment();
        self.start_arm(target);
    }

    /// Dead code stays, since it still decides types.
    fn push(&mut self, stmt: Stmt) {
        if !self.is_reachable {
            let markers = self.cx.markers(|finder| finder.visit_stmt(&stmt), |_| true);
            self.cut.dead_markers.extend(markers);
        }
        self.is_reachable &= !ir::statement_diverges(&stmt, self.cx);
        if self.cut.declares(&stmt, self.cx) {
            self.note_stack_values();
        }
        self.segments[self.current].push(stmt);
    }

    fn push_node(&mut self, node: Node) {
        if self.is_reachable {
            let marker = self.cx.call(node, ours_at(self.location), []);
            self.push(ir::statement(marker));
        }
    }

    /// `older_arms` is the number of arms that there were before the branch. The arm of a `wait_until!`
    /// does not count, since it has none of the user's code.
    fn note_branch(&mut self, older_arms: usize) {
        let spins = |arm: &Arm| arm.kind.wait().is_some_and(|wait| wait.kind == WaitKind::Spin);
        if !self.cut.arms[older_arms..].iter().all(spins) {
            self.overtaken = Some(PointKind::Join);
        }
    }

    fn new_point(&mut self, kind: PointKind) -> Target {
        self.points.push(kind);
        Target(self.points.len() - 1)
    }

    /// A step stays behind only if it neither decides a type nor declares something, so that no value is
    /// on the stack when a later step moves on. A machine that has to be by value gets no such arms: rustc
    /// checks it as it runs, and would refuse a borrow that crosses one.
    fn needs_own_arm(&self, step: &Step) -> bool {
        let has_local = |node: &Node| match node {
            Node::StackCopy(_) | Node::Unknown(_) => true,
            Node::Temporary(temporary) if temporary.is_extended => true,
            Node::Start(_) => false,
            _ => node.local().is_some_and(|local| !self.cx[local].origin.is_parameter()),
        };
        let is_late = || {
            self.overtaken.is_some()
                && !matches!(step, Step::Suspend(_) | Step::Loop(..))
                && (self.has_inferred_output
                    || matches!(step, Step::Run(Stmt::Item(_)))
                    || step.contains(self.cx, &has_local))
        };
        let is_in_the_way = || self.is_in_branch() && step.is_cut_at_its_start(self.cx);
        !self.cx.options.is_by_value() && (is_late() || is_in_the_way())
    }

    fn steps(&mut self, steps: Vec<Step>) {
        for step in steps {
            if self.needs_own_arm(&step) {
                let kind = self.overtaken.take().unwrap_or(PointKind::Join);
                let (target, is_dead) = (self.new_point(kind), !self.is_reachable);
                self.continue_in(target);
                if is_dead {
                    self.push_node(Node::Never);
                }
            }
            self.clock += 1;
            match step {
                Step::Run(stmt) => self.run(stmt),
                Step::Scope(scope) => self.scope(scope),
                Step::Suspend(target) => self.suspend(target),
                Step::Block(target, steps) => {
                    self.inside(FrameKind::Label(target), |this| this.steps(steps));
                    if self.ends.contains_key(&target) {
                        self.continue_in(target);
                    }
                }
                Step::Loop(target, steps) => {
                    self.continue_in(target);
                    self.inside(FrameKind::Loop(target, self.clock), |this| this.steps(steps));
                    if let (Some(kind), PointKind::LoopHead(source)) =
                        (&mut self.overtaken, &self.points[target.0])
                    {
                        *kind = PointKind::AfterLoop(source.clone());
                    }
                }
                Step::If(condition, then) => self.branch(condition, then),
                Step::Match(scrutinee, arms) => self.arms(scrutinee, arms),
                Step::Tail { oldest, braces, value, sink } => {
                    self.tail(oldest, braces, value, sink)
                }
            }
        }
    }

    fn run(&mut self, stmt: Stmt) {
        let node = if let Stmt::Expr(expr, _) = &stmt { self.cx.node(expr) } else { None };
        match (node, &stmt) {
            (Some(Node::Never | Node::AssumeInit(_)), _) if !self.is_reachable => return,
            (Some(Node::Jump(_)), _) => self.resolve_jumps(|finder| finder.visit_stmt(&stmt), true),
            // A declaration needs no memory yet, so it starts no live range.
            (_, Stmt::Local(syn::Local { pat, init: None, .. })) => {
                self.named.extend(self.cx.bindings(pat).iter().map(|binding| binding.local));
            }
            _ => self.look_at(&|finder| finder.visit_stmt(&stmt)),
        }
        self.push(stmt);
    }

    /// Notes the locals that some code names, and resolves its jumps.
    fn look_at<'ast>(&mut self, walk: &dyn Fn(&mut dyn Visit<'ast>)) {
        self.refuse_after_tail();
        let (mut named, mut written) = (Vec::new(), Vec::new());
        self.cx.for_each_node(walk, &mut |node| match node {
            Node::Write(local) => written.push(*local),
            _ => named.extend(node.local()),
        });
        named.into_iter().for_each(|local| self.note_local(local));
        written.into_iter().for_each(|local| self.note_write(local));
        self.resolve_jumps(walk, false);
    }

    fn suspend(&mut self, target: Target) {
        self.refuse_after_tail();
        self.location = self.points[target.0].wait().map_or(self.location, |wait| wait.span);
        self.continue_in(target);
        // The poll that finishes a child drops it.
        if let PointKind::Await { child, .. } = &self.points[target.0] {
            self.named.remove(child);
        }
    }

    fn branch(&mut self, mut condition: Expr, then: Vec<Step>) {
        self.look_at(&|finder| finder.visit_expr(&condition));
        let has_pattern = ir::links(&mut condition).iter().any(|link| matches!(link, Expr::Let(_)));
        let (mut rejoin, older_arms) = (None, self.cut.arms.len());
        let (then, _) = self.case(then, has_pattern, &mut rejoin);
        self.push(Stmt::Expr(ir::if_expr(condition, then), None));
        self.note_branch(older_arms);
        rejoin.into_iter().for_each(|target| self.continue_in(target));
    }

    fn arms(&mut self, scrutinee: Expr, arms: Vec<(syn::Pat, Vec<Step>)>) {
        self.look_at(&|finder| finder.visit_expr(&scrutinee));
        let (mut rejoin, mut may_finish, older_arms) = (None, false, self.cut.arms.len());
        let arms = Vec::from_iter(arms.into_iter().map(|(pat, steps)| {
            self.clock += 1;
            self.look_at(&|finder| finder.visit_pat(&pat));
            let (block, is_open) = self.case(steps, true, &mut rejoin);
            may_finish |= is_open;
            (pat, ir::block_expr(block))
        }));
        self.push(Stmt::Expr(ir::match_expr(scrutinee, arms), None));
        self.is_reachable &= may_finish;
        self.note_branch(older_arms);
        rejoin.into_iter().for_each(|target| self.continue_in(target));
    }

    /// The part of a branch that is in the current arm, and whether control comes out of that part. If
    /// the branch reaches its end in a later arm, it jumps to `rejoin`.
    fn case(
        &mut self,
        steps: Vec<Step>,
        has_pattern: bool,
        rejoin: &mut Option<Target>,
    ) -> (Block, bool) {
        let (outer, was_reachable) = (self.current, self.is_reachable);
        let overtaken = self.overtaken.take();
        let parts = Vec::from_iter(self.frames.iter().map(|frame| frame.part));
        let segment = self.start_segment();
        self.inside(FrameKind::Branch, |this| {
            if has_pattern {
                // What the pattern leaves of the scrutinee is still on the stack.
                this.note_stack_values();
            }
            this.steps(steps);
        });
        let is_open = self.is_reachable && self.current == segment;
        if self.is_reachable && !is_open {
            let target = *rejoin.get_or_insert_with(|| self.new_point(PointKind::Join));
            self.push_node(Node::Goto { target, ends: Vec::new() });
        }
        self.close_segment();
        self.frames.iter_mut().zip(parts).for_each(|(frame, part)| frame.part = part);
        (self.current, self.is_reachable, self.overtaken) = (outer, was_reachable, overtaken);
        (
            ir::block(without_last_braces(std::mem::take(&mut self.segments[segment]), self.cx)),
            is_open,
        )
    }
}
