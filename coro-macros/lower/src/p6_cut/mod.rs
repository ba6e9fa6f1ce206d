//! Pass 6: cuts the steps into arms, one for each suspension and each label that is jumped to.
//!
//! A local that is in scope where an arm starts is *kept*. Any other stays an ordinary local of its
//! arm, and Rust drops it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use syn::{Expr, Stmt};

use crate::ir::{self, Context, LocalId, Node, Origin, Target};
use crate::p5_normalise::{Normalised, Point, PointKind, Sink, Step};

pub struct Arm {
    pub target: Target,
    pub point: Point,
    /// The locals whose scopes a jump here may have left without ending them, oldest first.
    pub ends: Vec<LocalId>,
    pub stmts: Vec<Stmt>,
}

pub struct Cut {
    /// In source order, from the start.
    pub arms: Vec<Arm>,
    /// The locals that outlive an arm, or that some marker needs a fixed place for.
    pub kept: BTreeSet<LocalId>,
}

impl Cut {
    pub fn index_of(&self, target: Target) -> usize {
        self.arms.iter().position(|arm| arm.target == target).expect("each jump has its arm")
    }
}

pub fn cut(steps: Vec<Step>, normalised: &Normalised, cx: &mut Context) -> Cut {
    let is_generated = |&local: &LocalId| {
        !matches!(
            cx[local].origin,
            Origin::Parameter | Origin::SharedSelf | Origin::Binding | Origin::Output
        )
    };
    let kept =
        cx.local_ids().filter(is_generated).chain(normalised.written.iter().copied()).collect();
    let mut shadowed = BTreeSet::new();
    cx.all_nodes().for_each(|node| {
        shadowed.extend(if let Node::Shadow(local) = node { Some(*local) } else { None })
    });
    let mut cutter = Cutter {
        shadowed,
        cx,
        points: &normalised.points,
        kept,
        segments: Vec::new(),
        current: None,
        arms: Vec::new(),
        scopes: Vec::new(),
        ends: BTreeMap::new(),
    };
    cutter.start_arm(Target(0));
    cutter.steps(steps);

    let Cutter { kept, mut segments, arms, ends, .. } = cutter;
    let arms = arms.into_iter().map(|(target, segment)| {
        let is_ended = |local: &LocalId| ends.get(&target).is_some_and(|ends| ends.contains(local));
        let ends = normalised.drop_order.iter().copied().filter(is_ended).collect();
        Arm {
            target,
            point: normalised.points[target.0].clone(),
            ends,
            stmts: std::mem::take(&mut segments[segment]),
        }
    });
    Cut { arms: arms.collect(), kept }
}

#[derive(Clone, Copy)]
struct Position {
    segment: usize,
    index: usize,
}

struct OpenScope {
    locals: Vec<LocalId>,
    /// Its `use` items, which each arm has to repeat.
    imports: Vec<Stmt>,
    /// Where its part of the current arm begins.
    start: Option<Position>,
}

struct Cutter<'a> {
    cx: &'a mut Context,
    points: &'a [Point],
    kept: BTreeSet<LocalId>,
    /// The locals that may get a shadow on the stack.
    shadowed: BTreeSet<LocalId>,
    /// Lists of statements: the arms, and the blocks of the branches in them.
    segments: Vec<Vec<Stmt>>,
    /// Where the next statement goes. `None` in code that cannot be reached.
    current: Option<usize>,
    arms: Vec<(Target, usize)>,
    scopes: Vec<OpenScope>,
    /// Has an entry for each label that is jumped to.
    ends: BTreeMap<Target, BTreeSet<LocalId>>,
}

impl Cutter<'_> {
    fn start_segment(&mut self) -> usize {
        self.current = Some(self.segments.len());
        self.segments.push(Vec::new());
        self.segments.len() - 1
    }

    fn start_arm(&mut self, target: Target) {
        let segment = self.start_segment();
        self.arms.push((target, segment));
        if target != Target(0) {
            self.kept.extend(&self.points[target.0].in_scope);
        }
        (0..self.scopes.len()).for_each(|index| self.enter(index));
    }

    /// Begins a scope's part of an arm. A shadow has to be older than the locals that follow its own.
    fn enter(&mut self, index: usize) {
        self.scopes[index].start =
            self.current.map(|segment| Position { segment, index: self.segments[segment].len() });
        self.scopes[index].imports.clone().into_iter().for_each(|import| self.push(import));
        let shadowed = Vec::from_iter(
            self.scopes[index].locals.iter().copied().filter(|local| self.shadowed.contains(local)),
        );
        shadowed.into_iter().for_each(|local| self.push_node(Node::Reserve(local)));
    }

    fn push(&mut self, stmt: Stmt) {
        let Some(current) = self.current else { return };
        if matches!(&stmt, Stmt::Expr(expr, _) if ir::diverges(expr, self.cx)) {
            self.current = None;
        }
        self.segments[current].push(stmt);
    }

    fn push_node(&mut self, node: Node) {
        let marker = self.cx.call(node, Span::mixed_site(), []);
        self.push(ir::statement(marker));
    }

    fn steps(&mut self, steps: Vec<Step>) {
        for step in steps {
            match step {
                Step::Scope(locals, steps) => self.scope(locals, steps),
                Step::Label(target) => self.label(target),
                _ if self.current.is_none() => {}
                Step::Run(stmt) => {
                    let is_alone = matches!(&stmt, Stmt::Expr(expr, _) if matches!(self.cx.node(expr), Some(Node::Jump { .. })));
                    self.resolve_jumps(|finder| finder.visit_stmt(&stmt), is_alone);
                    self.push(stmt);
                }
                Step::Suspend(target) => {
                    self.push_node(Node::Goto { target, ends: Vec::new() });
                    self.start_arm(target);
                }
                Step::If { condition, then, rejoin } => {
                    self.resolve_jumps(|finder| finder.visit_expr(&condition), false);
                    let (then_branch, _) = self.branch(then, rejoin);
                    self.push(Stmt::Expr(ir::if_expr(condition, then_branch), None));
                }
                Step::Match(scrutinee, arms) => {
                    self.resolve_jumps(|finder| finder.visit_expr(&scrutinee), false);
                    let mut goes_on = false;
                    let arms = Vec::from_iter(arms.into_iter().map(|(pat, steps)| {
                        self.resolve_jumps(|finder| finder.visit_pat(&pat), false);
                        let (block, is_open) = self.branch(steps, None);
                        goes_on |= is_open;
                        (pat, ir::block_expr(block))
                    }));
                    self.push(Stmt::Expr(ir::match_expr(scrutinee, arms), None));
                    self.current.take_if(|_| !goes_on);
                }
                Step::Tail { locals, braces, value, sink } => {
                    self.tail(&locals, braces, value, sink)
                }
            }
        }
    }

    /// The part of a branch that is in the current arm, and whether control comes out of it.
    fn branch(&mut self, steps: Vec<Step>, rejoin: Option<Target>) -> (syn::Block, bool) {
        let (outer, starts) =
            (self.current, Vec::from_iter(self.scopes.iter().map(|scope| scope.start)));
        let segment = self.start_segment();
        self.steps(steps);
        if let Some(target) =
            rejoin.filter(|_| self.current.is_some_and(|current| current != segment))
        {
            self.ends.entry(target).or_default();
            self.push_node(Node::Goto { target, ends: Vec::new() });
        }
        self.scopes.iter_mut().zip(starts).for_each(|(scope, start)| scope.start = start);
        let is_open = std::mem::replace(&mut self.current, outer) == Some(segment);
        (ir::block(std::mem::take(&mut self.segments[segment])), is_open)
    }

    fn label(&mut self, target: Target) {
        let is_loop = matches!(self.points[target.0].kind, PointKind::LoopHead(_));
        if self.ends.contains_key(&target) || (is_loop && self.current.is_some()) {
            self.push_node(Node::Goto { target, ends: Vec::new() });
            self.start_arm(target);
        }
    }

    /// Rust drops the ordinary locals at the jump, and they are newer than the kept ones. So unless
    /// there are none, the kept ones end where the jump arrives.
    fn resolve_jumps<'ast>(
        &mut self,
        walk: impl FnOnce(&mut dyn syn::visit::Visit<'ast>),
        is_alone: bool,
    ) {
        for marker in self.cx.markers(walk, |node| matches!(node, Node::Jump { .. })) {
            let Some(node @ Node::Jump { .. }) = self.cx.node_mut(&marker) else { continue };
            let Node::Jump { target, in_scope: mut left } = node.clone() else { continue };
            let stays = BTreeSet::from_iter(&self.points[target.0].in_scope);
            left.retain(|local| !stays.contains(local));
            let later = self.ends.entry(target).or_default();
            if !is_alone
                || !left
                    .iter()
                    .all(|local| self.kept.contains(local) && !self.shadowed.contains(local))
            {
                later.extend(left.drain(..));
            }
            *node = Node::Goto { target, ends: left };
        }
    }

    fn scope(&mut self, mut locals: Vec<LocalId>, mut steps: Vec<Step>) {
        let imports =
            steps.extract_if(.., |step| matches!(step, Step::Run(Stmt::Item(syn::Item::Use(_)))));
        let imports = imports
            .filter_map(|step| if let Step::Run(import) = step { Some(import) } else { None })
            .collect();
        self.scopes.push(OpenScope { locals: locals.clone(), imports, start: None });
        self.enter(self.scopes.len() - 1);
        self.steps(steps);
        let start = self.scopes.pop().and_then(|scope| scope.start);
        let stmts = self.split_off_declarations(start, &locals);
        if !stmts.is_empty() {
            self.push(Stmt::Expr(ir::block_expr(ir::block(stmts)), None));
        }
        // A child has been dropped by its last poll.
        locals
            .retain(|&local| self.kept.contains(&local) && self.cx[local].origin != Origin::Child);
        if !locals.is_empty() {
            self.push_node(Node::End(locals));
        }
    }

    /// Takes the current statements, from the first after `start` that declares something which Rust
    /// has to drop with `locals`.
    fn split_off_declarations(&mut self, start: Option<Position>, locals: &[LocalId]) -> Vec<Stmt> {
        let Some(current) = self.current else { return Vec::new() };
        let from = start.filter(|start| start.segment == current).map_or(0, |start| start.index);
        let declares = |stmt: &Stmt| match stmt {
            Stmt::Local(local) => {
                let bindings = self.cx.bindings(&local.pat);
                bindings.iter().any(|binding| locals.contains(&binding.local) && !self.kept.contains(&binding.local))
                    || local.init.as_ref().is_some_and(|init| self.cx.contains(&init.expr, |node| matches!(node, Node::Temporary(temporary) if temporary.is_extended && temporary.local.is_none())))
            }
            Stmt::Expr(expr, _) => {
                matches!(self.cx.node(expr), Some(Node::Reserve(local)) if locals.contains(local))
                    || matches!(self.cx.node(expr), Some(Node::Unknown(unknown)) if !crate::guesses::is_log_macro(&unknown.call))
            }
            Stmt::Item(_) | Stmt::Macro(_) => true,
        };
        let segment = &self.segments[current];
        let first =
            segment[from..].iter().position(declares).map_or(segment.len(), |index| from + index);
        self.segments[current].split_off(first)
    }

    /// Puts the tail at the end of a block of Rust's, which drops its temporaries as the edition says.
    fn tail(
        &mut self,
        locals: &[LocalId],
        brace_token: syn::token::Brace,
        value: Expr,
        sink: Sink,
    ) {
        self.resolve_jumps(|finder| finder.visit_expr(&value), false);
        let outermost = self.scopes.iter().find(|scope| scope.locals.first() == locals.first());
        let mut stmts =
            self.split_off_declarations(outermost.and_then(|scope| scope.start), locals);
        let kept = Vec::from_iter(locals.iter().copied().filter(|local| self.kept.contains(local)));
        if !kept.is_empty() {
            stmts.insert(
                0,
                ir::statement(self.cx.call(Node::EndWithBlock(kept), Span::mixed_site(), [])),
            );
        }
        stmts.push(Stmt::Expr(value, None));
        let stmt = sink.statement(ir::block_expr(syn::Block { brace_token, stmts }), self.cx);
        self.push(stmt);
    }
}
