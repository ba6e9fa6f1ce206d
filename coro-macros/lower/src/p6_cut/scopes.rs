//! Which locals are in scope at each step, and where the scopes of the kept ones end.

use proc_macro2::Span;
use syn::visit::Visit;
use syn::{Expr, Stmt};

use super::Cutter;
use crate::ir::{self, LocalId, Node, Target};
use crate::p5_normalise::{Scope, ScopeKind, Sink, Step};

/// The steps from a local's first use to the end of its scope.
#[derive(Clone, Copy)]
pub struct LiveRange {
    pub start: usize,
    pub end: usize,
}

/// Something that the current step is inside of.
pub struct Frame {
    kind: FrameKind,
    pub part: Part,
}

pub enum FrameKind {
    Scope {
        locals: Vec<LocalId>,
        /// Its `use` items, which each arm has to repeat.
        imports: Vec<Stmt>,
        /// A tail has ended its locals, so only jumps may follow.
        has_ended: bool,
    },
    Label(Target),
    /// With the time of its head.
    Loop(Target, usize),
    Branch,
}

/// What the current arm has of a frame.
#[derive(Clone, Copy, Default)]
pub struct Part {
    segment: usize,
    /// The index of its first statement in that segment.
    start: usize,
    /// It has values on the stack. They may borrow from slots, so they have to drop before any slot.
    has_stack_values: bool,
}

impl Frame {
    fn locals(&self) -> &[LocalId] {
        if let FrameKind::Scope { locals, .. } = &self.kind { locals } else { &[] }
    }
}

impl Cutter<'_> {
    pub(super) fn inside(&mut self, kind: FrameKind, fill: impl FnOnce(&mut Self)) -> Part {
        self.frames.push(Frame { kind, part: Part::default() });
        self.enter(self.frames.len() - 1);
        fill(self);
        let Frame { kind, part } = self.frames.pop().expect("pushed above");
        if part.has_stack_values && matches!(kind, FrameKind::Label(_) | FrameKind::Loop(..)) {
            self.note_stack_values();
        }
        part
    }

    /// Begins a frame's part of an arm. A stack copy has to be older than the locals that follow its own.
    pub(super) fn enter(&mut self, index: usize) {
        let (segment, start) = (self.current, self.segments[self.current].len());
        let frame = &mut self.frames[index];
        frame.part = Part { segment, start, has_stack_values: false };
        let FrameKind::Scope { locals, imports, .. } = &frame.kind else { return };
        self.segments[segment].extend(imports.iter().cloned());
        for &local in locals.iter().filter(|local| self.stack_copies.contains(local)) {
            let marker = self.cx.call(Node::Reserve(local), Span::call_site(), []);
            self.segments[segment].push(ir::statement(marker));
            frame.part.has_stack_values = true;
        }
    }

    pub(super) fn is_in_branch(&self) -> bool {
        self.frames.iter().any(|frame| matches!(frame.kind, FrameKind::Branch))
    }

    pub(super) fn note_stack_values(&mut self) {
        self.frames.last_mut().into_iter().for_each(|frame| frame.part.has_stack_values = true);
    }

    /// The locals of the frames from this index on, oldest first.
    pub(super) fn in_scope(&self, outermost: usize) -> Vec<LocalId> {
        let declared = self.frames[outermost..].iter().flat_map(Frame::locals);
        declared.copied().filter(|local| self.named.contains(local)).collect()
    }

    /// A value that is first stored inside a loop may still be there in the next round. So its range
    /// starts at the head of the outermost loop that its scope contains.
    pub(super) fn note_local(&mut self, local: LocalId) {
        self.named.insert(local);
        if self.cut.ranges.contains_key(&local) {
            return;
        }
        let mut inner = self.frames.iter().skip_while(|frame| !frame.locals().contains(&local));
        let head = inner.find_map(|frame| match frame.kind {
            FrameKind::Loop(_, head) => Some(head),
            _ => None,
        });
        let start = head.unwrap_or(self.clock);
        self.cut.ranges.insert(local, LiveRange { start, end: usize::MAX });
    }

    pub(super) fn scope(&mut self, Scope { kind, locals, mut steps, braces }: Scope) {
        let imports =
            steps.extract_if(.., |step| matches!(step, Step::Run(Stmt::Item(syn::Item::Use(_)))));
        let imports = imports
            .filter_map(|step| if let Step::Run(import) = step { Some(import) } else { None })
            .collect();
        if locals
            .iter()
            .any(|local| self.cut.ranges.get(local).is_some_and(|range| range.end != usize::MAX))
            || self.frames.iter().flat_map(Frame::locals).any(|outer| locals.contains(outer))
        {
            self.cx.fault("a local has two scopes");
        }
        self.cut.drop_order.extend(&locals);
        let frame = FrameKind::Scope { locals: locals.clone(), imports, has_ended: false };
        let part = self.inside(frame, |this| this.steps(steps));
        if kind != ScopeKind::Temporary {
            self.enclose(part);
            // Braces that a pass has made lie at the attribute, above the function.
            let close = braces.span.close();
            if close.start() > self.location.start() {
                self.location = close;
            }
        } else if part.has_stack_values {
            self.note_stack_values();
        }
        self.clock += 1;
        for &local in &locals {
            let range = LiveRange { start: self.clock, end: self.clock };
            self.cut.ranges.entry(local).or_insert(range).end = self.clock;
        }
        let is_alive =
            |local: &LocalId| self.cut.kept.contains(local) && self.named.contains(local);
        let alive = Vec::from_iter(locals.into_iter().filter(is_alive));
        if !alive.is_empty() {
            self.push_node(Node::End(alive));
        }
    }

    /// Puts a block of Rust's around what a part declares, so that it ends with the part.
    fn enclose(&mut self, part: Part) {
        let stmts = self.split_off_declarations(part);
        if !stmts.is_empty() {
            self.segments[self.current].push(Stmt::Expr(ir::block_expr(ir::block(stmts)), None));
        }
    }

    /// A `use` holds for its whole block, so it needs braces of its own where its scope goes on in
    /// another arm.
    pub(super) fn close_segment(&mut self) {
        let has_imports = |frame: &&Frame| {
            frame.part.segment == self.current
                && matches!(&frame.kind, FrameKind::Scope { imports, .. } if !imports.is_empty())
        };
        let parts =
            Vec::from_iter(self.frames.iter().rev().filter(has_imports).map(|frame| frame.part));
        parts.into_iter().for_each(|part| self.enclose(part));
    }

    /// Takes the statements of a part, from the first that declares something.
    fn split_off_declarations(&mut self, part: Part) -> Vec<Stmt> {
        let segment = &self.segments[self.current];
        let from = if part.segment == self.current { part.start.min(segment.len()) } else { 0 };
        let first = segment[from..].iter().position(|stmt| self.cut.declares(stmt, self.cx));
        let first = first.map_or(segment.len(), |index| from + index);
        self.segments[self.current].split_off(first)
    }

    /// Rust drops what is on the stack at the jump itself, and that has to come before the kept locals
    /// drop. So unless the jump stands alone and nothing is on the stack, they end where it arrives.
    pub(super) fn resolve_jumps<'ast>(
        &mut self,
        walk: impl FnOnce(&mut dyn Visit<'ast>),
        is_alone: bool,
    ) {
        for marker in self.cx.markers(walk, |node| matches!(node, Node::Jump(_))) {
            let Some(&Node::Jump(target)) = self.cx.node(&marker) else { continue };
            let is_target = |frame: &Frame| matches!(frame.kind, FrameKind::Label(label) | FrameKind::Loop(label, _) if label == target);
            let Some(outermost) = self.frames.iter().rposition(is_target) else {
                return self.cx.fault("a jump is outside of its label");
            };
            let mut ends = self.in_scope(outermost);
            let later = self.ends.entry(target).or_default();
            if !is_alone || self.frames[outermost..].iter().any(|frame| frame.part.has_stack_values)
            {
                later.extend(ends.drain(..));
            }
            self.cx
                .node_mut(&marker)
                .into_iter()
                .for_each(|node| *node = Node::Goto { target, ends: ends.clone() });
        }
    }

    /// Puts the tail at the end of a block of Rust's, which drops its temporaries as the edition says.
    pub(super) fn tail(
        &mut self,
        oldest: LocalId,
        brace_token: syn::token::Brace,
        value: Expr,
        sink: Sink,
    ) {
        self.look_at(&|finder| finder.visit_expr(&value));
        let outermost = self.frames.iter().rposition(|frame| frame.locals().contains(&oldest));
        let is_conditional =
            |frame: &Frame| matches!(frame.kind, FrameKind::Branch | FrameKind::Loop(..));
        let Some(outermost) =
            outermost.filter(|&index| !self.frames[index..].iter().any(is_conditional))
        else {
            return self.cx.fault("a tail is outside of its block");
        };
        let has_imports = |frame: &Frame| matches!(&frame.kind, FrameKind::Scope { imports, .. } if !imports.is_empty());
        if self.frames[outermost + 1..].iter().any(has_imports) {
            let message = "this block suspends, has a `use`, and ends in a value with temporaries; move the `use` to the top of the function";
            self.cx.error(brace_token.span.open(), message);
        }
        let mut stmts = self.split_off_declarations(self.frames[outermost].part);
        let mut kept = self.in_scope(outermost);
        kept.retain(|local| self.cut.kept.contains(local));
        // The guard ends all that lies after the oldest of these, so none may share memory with an older one.
        kept.iter().for_each(|&local| self.note_local(local));
        let start = kept.iter().map(|local| self.cut.ranges[local].start).min();
        for (local, start) in kept.iter().zip(start.into_iter().cycle()) {
            self.cut.ranges.entry(*local).and_modify(|range| range.start = start);
        }
        if !kept.is_empty() {
            let end = self.cx.call(Node::EndWithBlock(kept), Span::call_site(), []);
            stmts.insert(0, ir::statement(end));
        }
        stmts.push(Stmt::Expr(value, None));
        let stmt = sink.statement(ir::block_expr(syn::Block { brace_token, stmts }), self.cx);
        if let Sink::Local(local) = sink {
            self.note_write(local);
        }
        self.push(stmt);
        if let FrameKind::Scope { has_ended, .. } = &mut self.frames[outermost].kind {
            *has_ended = true;
        }
    }

    pub(super) fn note_write(&mut self, local: LocalId) {
        self.note_local(local);
        self.cut.written.insert(local);
        self.cut.kept.insert(local);
    }

    pub(super) fn refuse_after_tail(&mut self) {
        if self
            .frames
            .iter()
            .any(|frame| matches!(frame.kind, FrameKind::Scope { has_ended: true, .. }))
        {
            self.cx.fault("a block goes on after its tail");
        }
    }
}
