//! Walks the tree in the order of evaluation, and records what happens to each local.

use std::collections::BTreeMap;
use std::mem;

use super::graph::{Effect, Event, Graph, Loan, NodeId};
use super::loans::{self, Lasts};
use crate::cut::Arm;
use crate::tree::*;

pub fn source(body: &Body, cx: &Context) -> Graph {
    let mut builder = Builder::new(cx);
    builder.push(Event::Nothing);
    builder.bind(&body.params);
    builder.block(&body.block, Destination::RETURNED);
    builder.graph
}

pub fn arms(arms: &[Arm], cx: &Context) -> Graph {
    let mut builder = Builder::new(cx);
    let mut entries = Vec::new();
    for (index, arm) in arms.iter().enumerate() {
        builder.ends.clear();
        if index == 0 {
            for &param in &arm.scope {
                builder.push(Event::Declare(param));
                if cx.locals[param].origin != Origin::Late {
                    builder.push(Event::Init { local: param, site: None });
                }
            }
            entries.push(builder.push(Event::Nothing));
        } else {
            entries.push(builder.push(Event::Boundary { scope: arm.scope.clone() }));
        }
        builder.block(&arm.body, Destination::DISCARDED);
    }
    for (from, point) in builder.transitions {
        builder.graph.link(from, entries[point.0]);
    }
    builder.graph
}

/// What becomes of an expression's value.
#[derive(Clone, Copy)]
struct Destination {
    lasts: Lasts,
    /// The function returns it, so branches need no join.
    returned: bool,
}

impl Destination {
    const DISCARDED: Self = Self::lasting(Lasts::Briefly);
    const STORED: Self = Self::lasting(Lasts::Longer);
    const RETURNED: Self = Self { lasts: Lasts::Briefly, returned: true };

    const fn lasting(lasts: Lasts) -> Self {
        Self { lasts, returned: false }
    }
}

#[derive(Default)]
struct Exits {
    breaks: Vec<NodeId>,
    continues: Vec<NodeId>,
}

struct Builder<'a> {
    cx: &'a Context,
    graph: Graph,
    /// The nodes from which control reaches the next event.
    ends: Vec<NodeId>,
    scope: Vec<LocalId>,
    exits: BTreeMap<TargetId, Exits>,
    transitions: Vec<(NodeId, PointId)>,
}

impl<'a> Builder<'a> {
    fn new(cx: &'a Context) -> Self {
        let (graph, exits) = (Graph::default(), BTreeMap::new());
        Self { cx, graph, ends: Vec::new(), scope: Vec::new(), exits, transitions: Vec::new() }
    }

    fn push(&mut self, event: Event) -> NodeId {
        let node = self.graph.add(event);
        for end in mem::replace(&mut self.ends, vec![node]) {
            self.graph.link(end, node);
        }
        node
    }

    fn boundary(&mut self) -> NodeId {
        self.push(Event::Boundary { scope: self.scope.clone() })
    }

    fn declare(&mut self, locals: &[LocalId]) {
        for local in self.cx.locals.with_heirs(locals) {
            self.scope.push(local);
            self.push(Event::Declare(local));
        }
    }

    fn bind(&mut self, pattern: &Pattern) {
        self.declare(&pattern.bindings);
        for &local in &pattern.bindings {
            self.push(Event::Init { local, site: None });
        }
    }

    fn commit(&mut self, pattern: &Pattern) {
        if let Some(local) = pattern.takes {
            self.push(Event::Take(local));
        }
        self.push(Event::Matched(pattern.site));
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let depth = self.scope.len();
        walk(self);
        self.scope.truncate(depth);
    }

    fn block(&mut self, block: &Block, destination: Destination) {
        self.scoped(|this| {
            block.stmts.iter().for_each(|stmt| this.stmt(stmt));
            if let Some(tail) = &block.tail {
                this.value(tail, destination);
            }
        });
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(binding) => self.let_statement(binding),
            Stmt::Expr { expr, .. } => self.value(expr, Destination::DISCARDED),
            Stmt::Declare(local) => self.declare(&[*local]),
            Stmt::Release(temporaries) => {
                for &local in temporaries {
                    self.push(Event::Use { local, site: None, effect: Effect::Reads, loan: None });
                    self.push(Event::Take(local));
                }
            }
            Stmt::Item(_) | Stmt::Reopen(_) => {}
        }
    }

    fn let_statement(&mut self, binding: &Let) {
        let Some(init) = &binding.init else { return self.declare(&binding.pattern.bindings) };
        let is_plain_move = binding.ty.is_none()
            && init.root().as_local().is_some()
            && binding.pattern.simple().is_some_and(|id| self.cx.locals[id].origin == Origin::User);
        if is_plain_move {
            self.value(init, Destination::DISCARDED);
        } else {
            self.scrutinee(init, &[&binding.pattern]);
        }
        if let Some(otherwise) = &binding.otherwise {
            let matched = self.ends.clone();
            self.block(otherwise, Destination::DISCARDED);
            self.ends = matched;
        }
        self.commit(&binding.pattern);
        self.bind(&binding.pattern);
    }

    fn scrutinee(&mut self, value: &Expr, patterns: &[&Pattern]) {
        let locals = &self.cx.locals;
        let mut bindings = patterns.iter().flat_map(|pattern| &pattern.bindings);
        let may_borrow = bindings.any(|&binding| !locals[binding].shape.is_plain_data());
        let access = match patterns {
            _ if patterns.iter().any(|pattern| pattern.borrows(locals)) => Access::Borrow,
            [only] => only.access(),
            _ => Access::Match,
        };
        let lasts = if may_borrow { Lasts::Longer } else { Lasts::AsAddress };
        self.expr(value, access, Reach::Whole, Destination::lasting(lasts));
    }

    /// Returns the ends on which a link fails.
    fn links(&mut self, links: &[Link]) -> Vec<NodeId> {
        let mut failed = Vec::new();
        for link in links {
            match &link.pattern {
                None => self.value(&link.value, Destination::DISCARDED),
                Some(pattern) => self.scrutinee(&link.value, &[pattern]),
            }
            failed.push(self.push(Event::Nothing));
            if let Some(pattern) = &link.pattern {
                self.commit(pattern);
                self.bind(pattern);
            }
        }
        failed
    }

    fn value(&mut self, expr: &Expr, destination: Destination) {
        self.expr(expr, Access::Value, Reach::Whole, destination);
    }

    fn mention(&mut self, local: LocalId, site: Option<SiteId>, how: Usage) {
        let shape = self.cx.locals[local].shape;
        if (how.access, how.reach) == (Access::Assign, Reach::Whole) {
            self.push(Event::Init { local, site });
            return;
        }
        let loan = loans::loan(shape, how.access, how.reach)
            .filter(|_| matches!(how.lasts, Lasts::Longer | Lasts::Awaited));
        let is_passed_whole = (how.access, how.reach) == (Access::Value, Reach::Whole);
        let loan = match loan {
            Some(Loan::Storage) if how.access == Access::Look => Some(Loan::Shared),
            // A clone can have no slots. If there really is a reborrow, rustc says so.
            Some(Loan::Pointee) if shape == Shape::Unknown && self.cx.options.clone => None,
            Some(Loan::Pointee) if is_passed_whole && self.cx.locals[local].is_named_value => None,
            other => other,
        };
        let effect = loans::effect(shape, how.access, how.reach);
        self.push(Event::Use { local, site, effect, loan });
    }

    fn expr(&mut self, expr: &Expr, access: Access, reach: Reach, destination: Destination) {
        let how = Usage { access, reach, lasts: destination.lasts };
        match &expr.kind {
            Kind::Local(mention) => self.mention(mention.local, Some(mention.site), how),
            Kind::Temporary { local, value } => {
                self.value(value, Destination::STORED);
                self.push(Event::Init { local: *local, site: None });
                self.mention(*local, None, how);
            }
            Kind::Form(form) => self.form(form, how),
            Kind::Closure(closure) => closure.captures.iter().for_each(|c| self.capture(c, how)),
            Kind::UnknownMacro(unknown) => {
                for mention in unknown.named.iter().chain(&unknown.captured) {
                    let how =
                        Usage { access: Access::BorrowedReceiver, reach: Reach::Whole, ..how };
                    self.mention(mention.local, Some(mention.site), how);
                }
            }
            Kind::Lazy { left, right, .. } => {
                self.value(left, Destination::DISCARDED);
                let decided = self.push(Event::Nothing);
                self.value(right, Destination::DISCARDED);
                self.ends.push(decided);
            }
            Kind::Block { target, block, .. } => {
                self.block(block, destination);
                let exits = target.and_then(|target| self.exits.remove(&target));
                self.ends.extend(exits.unwrap_or_default().breaks);
            }
            Kind::If(branch) => self.if_expression(branch, destination),
            Kind::Match(branch) => self.match_expression(branch, destination),
            Kind::Loop(looping) => self.scoped(|this| this.loop_expression(looping, expr.suspends)),
            Kind::Jump(jump) => {
                jump.value.iter().for_each(|value| self.value(value, Destination::STORED));
                let exits = self.exits.entry(jump.target).or_default();
                let exits = if jump.is_break { &mut exits.breaks } else { &mut exits.continues };
                exits.append(&mut self.ends);
            }
            Kind::Return(value) => {
                value.iter().for_each(|value| self.value(value, Destination::RETURNED));
                self.ends.clear();
            }
            Kind::Try(inner) | Kind::Scope { inner, .. } => {
                self.value(inner, Destination::lasting(destination.lasts));
            }
            Kind::Suspend(suspension) => {
                if let Some(operand) = &suspension.operand {
                    self.value(operand, Destination::lasting(Lasts::Awaited));
                }
                self.boundary();
            }
            Kind::Transition(point) => {
                self.transitions.extend(self.ends.drain(..).map(|end| (end, *point)));
            }
        }
        if !destination.returned && expr.joins_after_suspension() {
            self.boundary();
        }
    }

    fn form(&mut self, form: &Form, how: Usage) {
        let mut passed = Vec::new();
        for (index, operand) in form.operands.iter().enumerate() {
            if matches!(form.role, Role::Assert { checked, debug, .. } if checked == index || debug)
            {
                passed.push(self.push(Event::Nothing));
            }
            let destination =
                Destination::lasting(loans::of_operand(form, index, how.lasts, self.cx));
            match operand.access {
                Access::Base => {
                    self.expr(
                        &operand.expr,
                        how.access,
                        how.reach.through(&form.role),
                        destination,
                    );
                }
                Access::Borrow
                    if form.role == Role::Reference && form.shape == Shape::SharedRef =>
                {
                    self.expr(&operand.expr, Access::Look, Reach::Whole, destination);
                }
                own => self.expr(&operand.expr, own, Reach::Whole, destination),
            }
        }
        match form.role {
            Role::Panic => self.ends.clear(),
            Role::Assert { debug: false, .. } if !passed.is_empty() => self.ends = passed,
            _ => self.ends.extend(passed),
        }
    }

    fn capture(&mut self, capture: &Capture, how: Usage) {
        let Mention { local, site, last, .. } = capture.mention;
        let access = match capture.mode {
            CaptureMode::BorrowedOrMoved if last => Access::Value,
            CaptureMode::Borrowed | CaptureMode::BorrowedOrMoved => Access::Borrow,
            CaptureMode::Moved => Access::Value,
            CaptureMode::FieldsMoved => {
                self.push(Event::Use {
                    local,
                    site: Some(site),
                    effect: Effect::Reads,
                    loan: None,
                });
                return;
            }
        };
        let lasts = if access == Access::Value { Lasts::Briefly } else { how.lasts };
        self.mention(local, Some(site), Usage { access, reach: Reach::Whole, lasts });
    }

    fn if_expression(&mut self, branch: &If, destination: Destination) {
        let mut failed = Vec::new();
        self.scoped(|this| {
            failed = this.links(&branch.links);
            this.block(&branch.then, destination);
        });
        let done = mem::replace(&mut self.ends, failed);
        branch.otherwise.iter().for_each(|otherwise| self.value(otherwise, destination));
        self.ends.extend(done);
    }

    fn match_expression(&mut self, branch: &Match, destination: Destination) {
        let patterns = Vec::from_iter(branch.arms.iter().map(|arm| &arm.pattern));
        self.scrutinee(&branch.scrutinee, &patterns);
        let mut done = Vec::new();
        for arm in &branch.arms {
            let mut untaken = vec![self.push(Event::Nothing)];
            self.scoped(|this| {
                this.bind(&arm.pattern);
                untaken.extend(this.links(&arm.guard));
                this.commit(&arm.pattern);
                this.value(&arm.body, destination);
            });
            done.extend(mem::replace(&mut self.ends, untaken));
        }
        self.ends = done;
    }

    fn loop_expression(&mut self, looping: &Loop, suspends: bool) {
        if let LoopHead::For(_, iterable) = &looping.head {
            self.value(iterable, Destination::STORED);
        }
        let head = if suspends { self.boundary() } else { self.push(Event::Nothing) };
        let finished = match &looping.head {
            LoopHead::Always => Vec::new(),
            LoopHead::While(links) => self.links(links),
            LoopHead::For(pattern, _) => {
                self.bind(pattern);
                vec![head]
            }
        };
        self.block(&looping.body, Destination::DISCARDED);
        let exits = self.exits.remove(&looping.target).unwrap_or_default();
        for end in mem::replace(&mut self.ends, finished).into_iter().chain(exits.continues) {
            self.graph.link(end, head);
        }
        self.ends.extend(exits.breaks);
    }
}

/// What is done to a place.
#[derive(Clone, Copy)]
struct Usage {
    access: Access,
    reach: Reach,
    lasts: Lasts,
}
