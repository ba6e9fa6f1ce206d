//! What `normalise` makes of a body: statements that do not suspend, nested as Rust nests its blocks.

use proc_macro2::Span;
use syn::token::Brace;
use syn::{Expr, Pat, Stmt};

use crate::ir::{self, Context, LocalId, Node, Target, Wait};
use crate::syntax::source::Source;

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "most steps are statements")]
pub enum Step {
    /// A statement that does not suspend. It may jump.
    Run(Stmt),
    Scope(Scope),
    Suspend(Target),
    /// A labelled block: a jump to the target leaves the steps.
    Block(Target, Vec<Step>),
    /// A jump to the target starts the steps again. Reaching their end leaves the loop.
    Loop(Target, Vec<Step>),
    If(Expr, Vec<Step>),
    Match(Expr, Vec<(Pat, Vec<Step>)>),
    /// A block's tail before edition 2024. Its temporaries outlive the scope that declares `oldest`,
    /// and the scopes inside that one.
    Tail {
        oldest: LocalId,
        braces: Brace,
        value: Expr,
        sink: Sink,
    },
}

#[derive(Clone)]
pub struct Scope {
    pub kind: ScopeKind,
    /// The locals that drop at its end, oldest first.
    pub locals: Vec<LocalId>,
    pub steps: Vec<Step>,
    /// Those of the user's block, where an error in the twin says that a local is dropped.
    pub braces: Brace,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    /// A block. It owns the bindings of the `let`s inside it.
    Block,
    /// A block that the user marked `unsafe`.
    Unsafe,
    /// A statement, a condition, an arm and so on. It owns only temporaries and operands.
    Temporary,
}

/// What a [`Target`] is.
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

    pub fn child(&self) -> Option<LocalId> {
        if let Self::Await { child, .. } = self { Some(*child) } else { None }
    }

    /// The local that the awaited value, or a generator's input, is bound to.
    pub fn output(&self) -> Option<LocalId> {
        match self {
            Self::Yield { output, .. } | Self::Await { output, .. } => *output,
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
    /// The value is dropped, as in `value;`.
    Drop,
    /// The value has to be `()`, as a loop's body has.
    Unit,
    Return,
    Local(LocalId),
}

impl Sink {
    pub fn is_wanted(self) -> bool {
        matches!(self, Self::Return | Self::Local(_))
    }

    pub fn statement(self, value: Expr, cx: &mut Context) -> Stmt {
        ir::statement(match self {
            Self::Unit if ir::may_have_value(&value, cx) => {
                cx.call(Node::Unit, Span::call_site(), [value])
            }
            Self::Drop | Self::Unit => value,
            Self::Return => {
                let expr = Some(Box::new(value));
                Expr::Return(syn::ExprReturn {
                    attrs: Vec::new(),
                    return_token: Default::default(),
                    expr,
                })
            }
            Self::Local(local) => cx.call(Node::Write(local), Span::call_site(), [value]),
        })
    }
}

impl Step {
    /// The lists of steps directly inside it.
    pub fn inner_mut(&mut self) -> Vec<&mut Vec<Step>> {
        match self {
            Self::Scope(Scope { steps, .. })
            | Self::Block(_, steps)
            | Self::Loop(_, steps)
            | Self::If(_, steps) => vec![steps],
            Self::Match(_, arms) => arms.iter_mut().map(|(_, steps)| steps).collect(),
            Self::Run(_) | Self::Suspend(_) | Self::Tail { .. } => Vec::new(),
        }
    }

    /// Whether a new arm starts inside it or right after it.
    pub fn is_cut(&self, cx: &Context) -> bool {
        let any = |steps: &[Self]| steps.iter().any(|step| step.is_cut(cx));
        match self {
            Self::Suspend(_) | Self::Loop(..) => true,
            Self::Block(label, steps) => {
                let is_jump = |node: &Node| matches!(node, Node::Jump(target) | Node::Goto { target, .. } if target == label);
                any(steps) || self.contains(cx, &is_jump)
            }
            Self::Scope(Scope { steps, .. }) | Self::If(_, steps) => any(steps),
            Self::Match(_, arms) => arms.iter().any(|(_, steps)| any(steps)),
            Self::Run(_) | Self::Tail { .. } => false,
        }
    }

    /// Whether it starts a new arm if it is in a branch. The lowered twin cannot move only a part of a
    /// block out of its branch, if that block is `unsafe` or has a `use`.
    pub fn is_cut_at_its_start(&self, cx: &Context) -> bool {
        let Self::Scope(Scope { kind, steps, .. }) = self else { return false };
        let has_import = steps.iter().any(|step| matches!(step, Self::Run(Stmt::Item(_))));
        (*kind == ScopeKind::Unsafe || has_import) && self.is_cut(cx)
    }

    /// Whether the step, or one inside it, has a marker that passes `test`.
    pub fn contains(&self, cx: &Context, test: &dyn Fn(&Node) -> bool) -> bool {
        let any = |steps: &[Self]| steps.iter().any(|step| step.contains(cx, test));
        match self {
            Self::Run(stmt) => !cx.markers(|finder| finder.visit_stmt(stmt), test).is_empty(),
            Self::Scope(Scope { steps, .. }) | Self::Block(_, steps) | Self::Loop(_, steps) => {
                any(steps)
            }
            Self::Suspend(_) => false,
            Self::If(condition, then) => cx.contains(condition, test) || any(then),
            Self::Match(scrutinee, arms) => {
                cx.contains(scrutinee, test)
                    || arms.iter().any(|(pat, steps)| {
                        any(steps) || !cx.markers(|finder| finder.visit_pat(pat), test).is_empty()
                    })
            }
            Self::Tail { value, sink, .. } => {
                cx.contains(value, test)
                    || matches!(sink, Sink::Local(local) if test(&Node::Write(*local)))
            }
        }
    }
}
