//! Pass 5: takes suspensions out of expressions, and turns the control flow around them into labels
//! and jumps. Code that does not suspend stays as it is.
//!
//! ```text
//! while more() { send(id, await_task!(next())); }  →  head: if more() {
//!                                                         let operand = id;
//!                                                         start(child, next()); suspend();
//!                                                         send(operand, output);
//!                                                         goto head;
//!                                                     }
//! ```

mod blocks;
mod branches;
mod jumps;
mod operands;
mod scopes;
mod temporaries;

pub use scopes::LiveRange;

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use syn::token::Brace;
use syn::{Block, Expr, Pat, Stmt};

use crate::ir::{self, Context, LocalId, Node, Target, Wait};
use crate::prepare::Editions;
use crate::syntax::source::Source;
use jumps::Breakable;
use scopes::{Scope, ScopeKind};

pub enum Step {
    /// It does not suspend, but may jump.
    Run(Stmt),
    /// The locals are listed oldest first.
    Scope(Vec<LocalId>, Vec<Step>),
    Suspend(Target),
    Label(Target),
    /// If the steps reach their end after a suspension, they jump to `rejoin`, which comes next.
    If {
        condition: Expr,
        then: Vec<Step>,
        rejoin: Option<Target>,
    },
    /// An arm that suspends never reaches its end.
    Match(Expr, Vec<(Pat, Vec<Step>)>),
    /// A block's tail before edition 2024, whose temporaries outlive `locals`.
    Tail {
        locals: Vec<LocalId>,
        braces: Brace,
        value: Expr,
        sink: Sink,
    },
}

impl Step {
    fn suspends(&self) -> bool {
        match self {
            Self::Suspend(_) => true,
            Self::Scope(_, steps) | Self::If { then: steps, .. } => {
                steps.iter().any(Self::suspends)
            }
            Self::Match(_, arms) => arms.iter().flat_map(|(_, steps)| steps).any(Self::suspends),
            Self::Run(_) | Self::Label(_) | Self::Tail { .. } => false,
        }
    }
}

/// What a [`Target`] is.
#[derive(Clone)]
pub struct Point {
    pub kind: PointKind,
    /// Oldest first.
    pub in_scope: Vec<LocalId>,
}

#[derive(Clone)]
pub enum PointKind {
    Start,
    /// The next resume goes on from here at once. `output` is for its input.
    Yield {
        wait: Wait,
        output: Option<LocalId>,
    },
    /// `output` is `None` if the value is dropped at once.
    Await {
        wait: Wait,
        child: LocalId,
        output: Option<LocalId>,
    },
    LoopHead(Source),
    AfterLoop(Source),
    Join,
}

impl PointKind {
    pub fn wait(&self) -> Option<&Wait> {
        match self {
            Self::Yield { wait, .. } | Self::Await { wait, .. } => Some(wait),
            _ => None,
        }
    }

    /// Whether the machine only passes through it, within one poll.
    pub fn is_label(&self) -> bool {
        matches!(self, Self::LoopHead(_) | Self::AfterLoop(_) | Self::Join)
    }
}

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Unit,
    Return,
    Local(LocalId),
}

impl Sink {
    pub fn statement(self, value: Expr, cx: &mut Context) -> Stmt {
        ir::statement(match self {
            Self::Unit => value,
            Self::Return => {
                let expr = Some(Box::new(value));
                Expr::Return(syn::ExprReturn {
                    attrs: Vec::new(),
                    return_token: Default::default(),
                    expr,
                })
            }
            Self::Local(local) => cx.call(Node::Write(local), Span::mixed_site(), [value]),
        })
    }
}

/// Where an expression's value and control go.
#[derive(Clone, Copy)]
struct Destination {
    sink: Sink,
    /// An index into `constructors`: what the value is wrapped in first.
    constructor: Option<usize>,
    then: Option<Target>,
    /// The expression's temporaries drop right after it.
    ends_scope: bool,
}

impl Destination {
    fn of(sink: Sink) -> Self {
        Self { sink, constructor: None, then: None, ends_scope: true }
    }
}

pub struct Normalised {
    pub steps: Vec<Step>,
    /// By their [`Target`]. The first is the start.
    pub points: Vec<Point>,
    /// Of any two locals that are alive at once, the one that drops last comes first.
    pub drop_order: Vec<LocalId>,
    pub ranges: BTreeMap<LocalId, LiveRange>,
    /// The locals that are given their value by something other than a `let` of their own.
    pub written: BTreeSet<LocalId>,
    /// Where the steps rely on the never-run copy for a check that rustc would make.
    pub needs_copy: Option<Span>,
}

pub fn normalise(
    params: &[LocalId],
    body: Block,
    returns_unit: bool,
    editions: &Editions,
    cx: &mut Context,
) -> Normalised {
    let start = Point { kind: PointKind::Start, in_scope: params.to_vec() };
    let mut normaliser = Normaliser {
        cx,
        editions,
        returns_unit,
        scopes: vec![Scope::new(ScopeKind::Block)],
        breakables: Vec::new(),
        homes: BTreeMap::new(),
        constructors: Vec::new(),
        is_root: false,
        unsafe_depth: 0,
        old_braces: Brace::default(),
        clock: 0,
        result: Normalised {
            steps: Vec::new(),
            points: vec![start],
            drop_order: Vec::new(),
            ranges: BTreeMap::new(),
            written: BTreeSet::new(),
            needs_copy: None,
        },
    };
    normaliser.scoped(ScopeKind::Block, |this| {
        params.iter().for_each(|&param| this.declare(param));
        this.store_scoped(ir::block_expr(body), Destination::of(Sink::Return));
    });
    let outermost = normaliser.scopes.remove(0);
    Normalised { steps: outermost.steps, drop_order: outermost.inner, ..normaliser.result }
}

struct Normaliser<'a> {
    cx: &'a mut Context,
    editions: &'a Editions,
    returns_unit: bool,
    scopes: Vec<Scope>,
    breakables: Vec<Breakable>,
    /// For a local that is declared by its first write, the index of its scope.
    homes: BTreeMap<LocalId, usize>,
    /// `Ok(..)` and the like without their argument, each with the one that goes around it.
    constructors: Vec<(syn::ExprCall, Option<usize>)>,
    /// The next expression is a condition or a tail of edition 2024. rustc drops the operands of such
    /// a one in one sequence with its temporaries, and those of any other first.
    is_root: bool,
    unsafe_depth: usize,
    /// Those of the last block that was from before edition 2024. They carry its edition.
    old_braces: Brace,
    /// Counts declarations.
    clock: usize,
    result: Normalised,
}
