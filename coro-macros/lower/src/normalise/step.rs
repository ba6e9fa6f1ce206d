//! The normal form: a suspension is a step of its own.

use crate::tree::*;

pub enum Step {
    /// Has no suspension in it, though it may jump out.
    Run(Stmt),
    Suspend(Wait),
    Scope(Vec<Step>),
    If {
        links: Vec<Link>,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    /// The bodies of the arms are the steps beside them.
    Match {
        scrutinee: Expr,
        arms: Vec<(MatchArm, Vec<Step>)>,
    },
    LetElse {
        binding: Box<Let>,
        otherwise: Vec<Step>,
    },
    /// Runs once, unless it jumps. A loop has a source, and ends in a `continue`.
    Target {
        target: TargetId,
        head: Option<Source>,
        body: Vec<Step>,
    },
}

#[derive(Clone)]
pub struct Wait {
    /// `None` for `yield_now!()`.
    pub child: Option<LocalId>,
    pub subject: String,
    pub source: Source,
    pub awaited: String,
    pub site: SiteId,
    pub span: proc_macro2::Span,
}

/// Where the value of an expression goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Return,
    /// `is_exposed` if destructors run before the value is used. Should one of them panic, rustc
    /// leaks the value, and so do we: it waits in a `ManuallyDrop`.
    Assign {
        local: LocalId,
        is_exposed: bool,
    },
    /// Nowhere, and it must be `()`.
    Unit,
    /// There must be no value.
    Diverge,
}
