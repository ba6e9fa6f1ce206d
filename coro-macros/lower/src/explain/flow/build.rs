//! Makes the instructions from the steps of pass 5, and from the plain Rust inside those.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use quote::ToTokens;
use syn::{BinOp, Block, Expr, Lifetime, Pat, Stmt};

use super::composed::Composed;
use super::shapes::Shapes;
use super::written::{Question, Written};
use super::{Choice, Instruction, moves};
use crate::guesses;
use crate::ir::{self, Access, Context, LocalId, Marked, Node, Origin, Target, Usage, Walk};
use crate::p5_normalise::{Normalised, Sink, Step};
use crate::syntax::tokens::last_name;

pub type Draft = Instruction<LocalId, Target>;

pub struct Built {
    pub instructions: Vec<Draft>,
    pub composed: Composed,
    pub shapes: Shapes,
    /// For each `let x = x;` that moves a parameter into the body, that parameter. The instructions
    /// name only the parameter.
    pub rebound: BTreeMap<LocalId, LocalId>,
}

/// `unpolled` has the parameters in the order in which they drop before the first poll, and `started` in
/// the order in which they do afterwards.
pub fn build(
    normalised: &Normalised,
    unpolled: &[LocalId],
    started: &[LocalId],
    cx: &Context,
) -> Built {
    let mut builder = Builder {
        cx,
        normalised,
        built: Built {
            instructions: Vec::new(),
            composed: Composed::default(),
            shapes: Shapes::default(),
            rebound: BTreeMap::new(),
        },
        scopes: vec![started.iter().rev().copied().collect()],
        in_steps: locals_of(&normalised.steps).collect(),
        exits: Vec::new(),
        written: Written::new(cx),
        last_child: None,
        is_conditional: false,
    };
    unpolled.iter().for_each(|&param| builder.push(Instruction::Start(param)));
    builder.push(Instruction::Suspend { state: Target(0), in_scope: unpolled.to_vec() });
    builder.steps(&mut normalised.steps.clone());
    builder.leave(Instruction::Return);
    builder.built
}

fn locals_of(steps: &[Step]) -> Box<dyn Iterator<Item = LocalId> + '_> {
    Box::new(steps.iter().flat_map(|step| match step {
        Step::Scope(scope) => Box::new(scope.locals.iter().copied().chain(locals_of(&scope.steps))),
        Step::Block(_, steps) | Step::Loop(_, steps) | Step::If(_, steps) => locals_of(steps),
        Step::Match(_, arms) => Box::new(arms.iter().flat_map(|(_, steps)| locals_of(steps))),
        Step::Run(_) | Step::Suspend(_) | Step::Tail { .. } => locals_of(&[]),
    }))
}

/// What a jump names.
#[derive(PartialEq)]
enum Label {
    Step(Target),
    Loop(Option<Lifetime>),
    Block(Lifetime),
}

/// A loop or a labelled block around the current code.
struct Exit {
    label: Label,
    /// How many scopes lie outside it.
    depth: usize,
    /// The index of a loop's head.
    head: Option<usize>,
    /// The jumps to its end, which is not known yet.
    breaks: Vec<usize>,
}

struct Builder<'a> {
    cx: &'a Context,
    normalised: &'a Normalised,
    built: Built,
    /// The locals of each open scope, oldest first.
    scopes: Vec<Vec<LocalId>>,
    /// The locals that a scope of the steps lists. Any other belongs to the block that declares it.
    in_steps: BTreeSet<LocalId>,
    exits: Vec<Exit>,
    written: Written<'a>,
    /// That of the latest await.
    last_child: Option<LocalId>,
    /// The code may be skipped with no question asked, as the right side of `&&` may.
    is_conditional: bool,
}

impl Builder<'_> {
    fn next_index(&self) -> usize {
        self.built.instructions.len()
    }

    fn push(&mut self, instruction: Draft) {
        let rebound = &self.built.rebound;
        let instruction = match instruction {
            Instruction::Move(local) | Instruction::Drop(local) | Instruction::MayMove(local)
                if self.built.shapes.is_reference(local) =>
            {
                return;
            }
            Instruction::Move(local) | Instruction::Drop(local) if self.is_conditional => {
                Instruction::MayMove(local)
            }
            other => other,
        };
        let original = |local| Some(*rebound.get(&local).unwrap_or(&local));
        let instruction = instruction.map(self.next_index(), original, |state| state);
        self.built.instructions.push(instruction);
    }

    fn push_all(&mut self, instructions: impl IntoIterator<Item = Draft>) {
        instructions.into_iter().for_each(|instruction| self.push(instruction));
    }

    /// A token that a pass has made up has no text, and so no line.
    fn line(&mut self, token: Span) {
        let line = token.start().line;
        let is_repeated = matches!(self.built.instructions.last(), Some(Instruction::Line(last)) if *last == line);
        if token.start() != token.end() && !is_repeated {
            self.push(Instruction::Line(line));
        }
    }

    fn first_line_of(&mut self, code: &impl ToTokens) {
        if let Some([first, _]) = self.written.extent(code) {
            self.line(first);
        }
    }

    /// The locals of the scopes from this depth on, in the order in which they drop.
    fn in_scope(&self, depth: usize) -> Vec<LocalId> {
        let locals = self.scopes[depth..].iter().flatten().rev();
        let mut seen = BTreeSet::new();
        let originals = locals.map(|local| *self.built.rebound.get(local).unwrap_or(local));
        originals.filter(|local| seen.insert(*local)).collect()
    }

    fn scoped(&mut self, locals: Vec<LocalId>, fill: impl FnOnce(&mut Self)) {
        self.scopes.push(locals);
        fill(self);
        let ended = self.in_scope(self.scopes.len() - 1);
        self.push_all((!ended.is_empty()).then_some(Instruction::End(ended)));
        self.scopes.pop();
    }

    fn leave(&mut self, how: Draft) {
        self.push_all([Instruction::End(self.in_scope(0)), how]);
    }

    fn exitable(&mut self, label: Label, is_loop: bool, fill: impl FnOnce(&mut Self)) {
        let head = is_loop.then(|| self.next_index());
        self.exits.push(Exit { label, depth: self.scopes.len(), head, breaks: Vec::new() });
        fill(self);
        let breaks = self.exits.pop().map(|exit| exit.breaks);
        self.land(breaks.unwrap_or_default());
    }

    /// Pushes a jump whose end [`land`](Self::land) fills in.
    fn open_jump(&mut self) -> usize {
        self.push(Instruction::Jump(usize::MAX));
        self.next_index() - 1
    }

    fn land(&mut self, jumps: Vec<usize>) {
        let here = self.next_index();
        jumps.into_iter().for_each(|jump| self.built.instructions[jump] = Instruction::Jump(here));
    }

    fn jump(&mut self, is_continue: bool, is_wanted: impl Fn(&Label) -> bool) {
        let Some(at) = self.exits.iter().rposition(|exit| is_wanted(&exit.label)) else { return };
        self.push(Instruction::End(self.in_scope(self.exits[at].depth)));
        match self.exits[at].head.filter(|_| is_continue) {
            Some(head) => self.push(Instruction::Jump(head)),
            None => {
                let jump = self.open_jump();
                self.exits[at].breaks.push(jump);
            }
        }
    }

    fn written_jump(&mut self, is_continue: bool, wanted: Option<&Lifetime>) {
        self.jump(is_continue, |label| match (label, wanted) {
            (Label::Loop(_), None) => true,
            (Label::Loop(Some(name)) | Label::Block(name), Some(wanted)) => name == wanted,
            _ => false,
        });
    }

    /// `fill` is called with the index of each label. A branch with one way asks nothing.
    fn branch(
        &mut self,
        Question { text: question, line }: Question,
        labels: Vec<String>,
        mut fill: impl FnMut(&mut Self, usize),
    ) {
        let (at, mut choices, mut ends) = (self.open_jump(), Vec::new(), Vec::new());
        for (index, label) in labels.into_iter().enumerate() {
            choices.push(Choice { label, start: self.next_index() });
            self.scoped(Vec::new(), |this| fill(this, index));
            ends.push(self.open_jump());
        }
        self.land(ends);
        self.built.instructions[at] = match choices.len() {
            0 => Instruction::Panic,
            1 => Instruction::Jump(at + 1),
            _ => Instruction::Branch { line, question, choices },
        };
    }

    /// `fill` is told whether the condition holds.
    fn test(&mut self, condition: &mut Expr, mut fill: impl FnMut(&mut Self, bool)) {
        self.expr(condition, Access::Value);
        let (question, labels) = match &*condition {
            Expr::Let(link) if matches!(self.cx.node(&*link.expr), Some(Node::Next)) => {
                (self.about_loop(&link.pat), ["Another item", "No more"])
            }
            Expr::Let(_) => (self.written.quoted(condition), ["It matches", "It does not"]),
            _ => (self.written.quoted(condition), ["`true`", "`false`"]),
        };
        self.branch(question, labels.map(String::from).into(), |this, index| {
            for link in ir::links(condition).into_iter().filter(|_| index == 0) {
                if let Expr::Let(link) = link {
                    this.built.shapes.note_alternative(&link.pat, &link.expr, this.cx);
                    this.bind(&link.pat, Some(&link.expr));
                }
            }
            fill(this, index == 0);
        });
    }

    fn about_loop(&mut self, item: &Pat) -> Question {
        self.first_line_of(item);
        Question { text: "The iterator of the `for` loop".to_owned(), ..self.written.quoted(item) }
    }

    fn arms(
        &mut self,
        scrutinee: &mut Expr,
        patterns: Vec<Pat>,
        mut fill: impl FnMut(&mut Self, usize),
    ) {
        self.expr(scrutinee, Access::Parts);
        let (mut question, mut labels) = (
            self.written.quoted(scrutinee),
            Vec::from_iter(patterns.iter().map(|pat| self.written.quoted(pat).text)),
        );
        let is_generated = |pat: &Pat| matches!(pat, Pat::TupleStruct(it) if self.written.extent(&it.path).is_none());
        let selected = self.last_child.and_then(|child| self.built.composed.by_child.get(&child));
        if let Some(branches) = selected.filter(|_| patterns.first().is_some_and(is_generated)) {
            let may_all_fail = branches.iter().all(|branch| branch.may_be_disabled);
            question.text = "The branch of the `select!` that is ready".to_owned();
            labels = branches.iter().map(|branch| format!("`{}`", branch.text)).collect();
            labels.extend(may_all_fail.then(|| "None: all are disabled".to_owned()));
        }
        self.branch(question, labels, |this, index| {
            this.first_line_of(&patterns[index]);
            if patterns.len() > 1 {
                this.built.shapes.note_alternative(&patterns[index], scrutinee, this.cx);
            }
            this.bind(&patterns[index], Some(scrutinee));
            fill(this, index);
        });
    }

    fn declare(&mut self, local: LocalId) {
        if !self.in_steps.contains(&local) {
            self.scopes.last_mut().into_iter().for_each(|scope| scope.push(local));
        }
    }

    /// With no scrutinee the pattern only declares its names.
    fn bind(&mut self, pat: &Pat, scrutinee: Option<&Expr>) {
        self.push_all(scrutinee.and_then(|scrutinee| moves::of_pattern(pat, scrutinee, self.cx)));
        let (pat, _) = ir::pattern::split_guard(pat.clone());
        scrutinee.into_iter().for_each(|value| self.built.shapes.note(&pat, value, self.cx));
        let mut seen = BTreeSet::new();
        for binding in self.cx.bindings(&pat).into_iter().filter(|it| seen.insert(it.local)) {
            self.declare(binding.local);
            self.push_all(scrutinee.map(|_| Instruction::Start(binding.local)));
        }
    }

    fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            match step {
                Step::Run(stmt) => self.stmt(stmt),
                Step::Scope(scope) => {
                    let own = scope.locals.iter().filter(|it| !self.cx[**it].origin.is_parameter());
                    self.scoped(own.copied().collect(), |this| this.steps(&mut scope.steps));
                }
                Step::Suspend(target) => self.suspend(*target),
                Step::Block(target, steps) => {
                    self.exitable(Label::Step(*target), false, |this| this.steps(steps))
                }
                Step::Loop(target, steps) => {
                    self.exitable(Label::Step(*target), true, |this| this.steps(steps))
                }
                Step::If(condition, steps) => self
                    .test(condition, |this, holds| this.steps(if holds { steps } else { &mut [] })),
                Step::Match(scrutinee, arms) => {
                    let patterns = arms.iter().map(|(pat, _)| pat.clone()).collect();
                    self.arms(scrutinee, patterns, |this, index| this.steps(&mut arms[index].1));
                }
                Step::Tail { value, sink, .. } => {
                    self.expr(value, Access::Value);
                    match *sink {
                        Sink::Return => self.leave(Instruction::Return),
                        Sink::Local(local) => self.push(Instruction::Start(local)),
                        Sink::Drop | Sink::Unit => {}
                    }
                }
            }
        }
    }

    fn suspend(&mut self, state: Target) {
        let point = &self.normalised.points[state.0];
        let Some(wait) = point.wait() else { return };
        self.line(wait.span);
        self.push(Instruction::Suspend { state, in_scope: self.in_scope(0) });
        self.push_all(point.child().map(|child| Instruction::End(vec![child])));
        self.written.values.extend(point.output().map(|output| (output, [wait.start, wait.end])));
        self.last_child = point.child();
    }

    fn marker(&mut self, expr: &mut Expr, node: &Node) {
        let at = expr.marker().map_or_else(Span::call_site, syn::Ident::span);
        match node {
            Node::NeverRun | Node::Proof | Node::StackCopy(_) => return,
            Node::Jump(target) => return self.jump(true, |label| *label == Label::Step(*target)),
            Node::Unknown(_) => {
                self.line(at);
                let effects = moves::of_unknown_macro(expr, self.cx);
                self.push_all(effects);
            }
            Node::Standard(standard) => {
                self.line(at);
                self.perhaps(standard.is_conditional, |this| ir::walk_expr(this, expr));
            }
            _ => ir::walk_expr(self, expr),
        }
        match node {
            Node::Start(local)
            | Node::Iterate(local)
            | Node::Write(local)
            | Node::Temporary(ir::Temporary { local: Some(local), .. }) => {
                if let (Node::Start(_), Some(future)) = (node, ir::operand_of(expr)) {
                    self.built.composed.note_child(*local, future, self.cx);
                }
                let written = ir::operand_of(expr).and_then(|value| self.written.extent(value));
                self.written.values.extend(written.map(|extent| (*local, extent)));
                self.push(Instruction::Start(*local));
            }
            Node::End(locals) | Node::EndWithStatement(locals) => {
                self.push(Instruction::End(locals.iter().rev().copied().collect()));
            }
            _ if guesses::panics(expr, self.cx) => self.leave(Instruction::Panic),
            Node::Unknown(unknown) => match last_name(&unknown.call.path).as_str() {
                "bail" => self.leave(Instruction::Return),
                "ensure" => self.may_return(expr, ["It holds", "It fails, and returns"]),
                _ => {}
            },
            _ => {}
        }
    }

    fn may_return(&mut self, code: &Expr, labels: [&str; 2]) {
        self.branch(self.written.quoted(code), labels.map(String::from).into(), |this, index| {
            if index == 1 {
                this.leave(Instruction::Return);
            }
        });
    }

    fn perhaps(&mut self, may_be_skipped: bool, fill: impl FnOnce(&mut Self)) {
        let outer = self.is_conditional;
        self.is_conditional |= may_be_skipped;
        fill(self);
        self.is_conditional = outer;
    }

    /// Evaluates what a place needs, which is its indices and any value that it starts with.
    fn reach(&mut self, place: &mut Expr) {
        let root = ir::root_mut(place);
        match self.cx.node(root) {
            Some(Node::Local(mention)) if !self.cx[mention.local].origin.is_written() => {}
            Some(Node::Local(_)) => {
                self.line(root.marker().map_or_else(Span::call_site, syn::Ident::span))
            }
            Some(node) => self.marker(root, node),
            None => self.value(root),
        }
        ir::walk_indices(self, place);
        self.push_all(self.built.shapes.borrowed_to_reach(place, self.cx).map(Instruction::Borrow));
    }

    /// A field of such a place, or a method of it, borrows what the reference points at.
    fn starts_at_reference(&self, place: &Expr) -> bool {
        let root = self.cx.mentioned(ir::Place::of(place).root);
        root.is_some_and(|root| self.built.shapes.is_reference(root.local))
    }

    /// An expression that is neither a marker nor a place in something else.
    fn value(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Async(_) | Expr::Closure(_) => {
                self.first_line_of(expr);
                let effects = moves::of_captures(expr, self.cx);
                self.push_all(effects);
            }
            Expr::Path(_) | Expr::Lit(_) => {
                self.first_line_of(expr);
            }
            Expr::Call(call) if matches!(*call.func, Expr::Path(_)) => {
                self.first_line_of(&call.func);
                match moves::of_drop(call, self.cx) {
                    Some(dropped) => self.push(dropped),
                    None => ir::walk_expr(self, expr),
                }
            }
            Expr::MethodCall(call) => {
                self.reach(&mut call.receiver);
                self.line(call.method.span());
                call.args.iter_mut().for_each(|arg| self.expr(arg, Access::Value));
                if !self.starts_at_reference(&call.receiver) {
                    self.push_all(moves::of_receiver(call, self.cx));
                }
            }
            Expr::Binary(lazy) if matches!(lazy.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.expr(&mut lazy.left, Access::Value);
                self.perhaps(true, |this| this.expr(&mut lazy.right, Access::Value));
            }
            Expr::Assign(assign) => {
                self.expr(&mut assign.right, Access::Value);
                self.expr(&mut assign.left, Access::Assign);
            }
            Expr::Try(attempt) => {
                self.expr(&mut attempt.expr, Access::Value);
                self.may_return(expr, ["`Ok` or `Some`", "`Err` or `None`, which returns"]);
            }
            Expr::Return(exit) => {
                self.line(exit.return_token.span);
                exit.expr.iter_mut().for_each(|value| self.expr(value, Access::Value));
                self.leave(Instruction::Return);
            }
            Expr::Break(exit) => {
                self.line(exit.break_token.span);
                exit.expr.iter_mut().for_each(|value| self.expr(value, Access::Value));
                self.written_jump(false, exit.label.as_ref());
            }
            Expr::Continue(exit) => {
                self.line(exit.continue_token.span);
                self.written_jump(true, exit.label.as_ref());
            }
            Expr::If(branch) => self.test(&mut branch.cond, |this, holds| match holds {
                true => this.block(&mut branch.then_branch),
                false => {
                    branch.else_branch.iter_mut().for_each(|(_, it)| this.expr(it, Access::Value))
                }
            }),
            Expr::Match(branch) => {
                let patterns = branch.arms.iter().map(|arm| arm.pat.clone()).collect();
                self.arms(&mut branch.expr, patterns, |this, index| {
                    this.expr(&mut branch.arms[index].body, Access::Value);
                });
            }
            Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
                self.exitable(Label::Block(label.name.clone()), false, |this| this.block(block));
            }
            Expr::Loop(syn::ExprLoop { label, body, .. }) => {
                self.looping(label, |this| this.block(body))
            }
            Expr::While(syn::ExprWhile { label, cond, body, .. }) => self.looping(label, |this| {
                this.test(cond, |this, holds| match holds {
                    true => this.block(body),
                    false => this.written_jump(false, None),
                });
            }),
            Expr::ForLoop(syn::ExprForLoop { label, pat, expr: iterable, body, .. }) => {
                self.expr(iterable, Access::Value);
                self.looping(label, |this| {
                    let (question, labels) = (this.about_loop(pat), ["Another item", "No more"]);
                    this.branch(question, labels.map(String::from).into(), |this, index| {
                        if index == 1 {
                            return this.written_jump(false, None);
                        }
                        this.bind(pat, Some(&ir::unit()));
                        this.block(body);
                    });
                });
            }
            _ => ir::walk_expr(self, expr),
        }
    }

    fn looping(&mut self, label: &Option<syn::Label>, round: impl FnOnce(&mut Self)) {
        self.exitable(Label::Loop(label.as_ref().map(|it| it.name.clone())), true, |this| {
            round(this);
            this.written_jump(true, None);
        });
    }

    /// Whether this is a `let x = x;` that moves a parameter into the body.
    fn rebinds(&mut self, pat: &Pat, value: &Expr) -> bool {
        let bound = ir::pattern::plain_binding(pat).and_then(|it| self.cx.mentioned(&it.ident));
        let Some((new, old)) = bound.zip(self.cx.mentioned(value)) else { return false };
        let is_same = self.cx[old.local].origin == Origin::Parameter
            && old.usage == Usage::Last
            && self.cx[new.local].name == self.cx[old.local].name;
        if is_same {
            self.declare(new.local);
            self.built.rebound.insert(new.local, old.local);
        }
        is_same
    }
}

impl Walk for Builder<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, access: Access) {
        self.reach(expr);
        if ir::Place::of(expr).is_whole() || !self.starts_at_reference(expr) {
            self.push_all(moves::of_callee(expr, access, self.cx));
            self.push_all(moves::of_place(expr, access, self.cx));
        }
    }

    fn block(&mut self, block: &mut Block) {
        self.scoped(Vec::new(), |this| block.stmts.iter_mut().for_each(|stmt| this.stmt(stmt)));
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        let Stmt::Local(syn::Local { let_token, pat, init, .. }) = stmt else {
            return ir::walk_stmt(self, stmt);
        };
        let Some(syn::LocalInit { expr: value, diverge, .. }) = init else {
            return self.bind(pat, None);
        };
        if self.rebinds(pat, value) {
            return;
        }
        self.expr(value, Access::Parts);
        self.line(let_token.span);
        if let [only] = self.cx.bindings(pat)[..] {
            self.built.composed.note_let(only.local, value);
            let written =
                self.written.extent(value).filter(|_| !self.cx[only.local].origin.is_written());
            self.written.values.extend(written.map(|extent| (only.local, extent)));
        }
        if let Some((_, otherwise)) = diverge {
            self.built.shapes.note_alternative(pat, value, self.cx);
            let question = self.written.quoted(&quote::quote!(#let_token #pat #value));
            self.branch(
                question,
                vec!["It matches".into(), "It does not".into()],
                |this, index| {
                    if index == 1 {
                        this.expr(otherwise, Access::Value);
                    }
                },
            );
        }
        self.bind(pat, Some(value));
    }
}
