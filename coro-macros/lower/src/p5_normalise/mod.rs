//! Pass 5: takes suspensions out of expressions, and turns the control flow around them into labels
//! and jumps. Code that does not suspend stays as it is.
//!
//! ```text
//! while more() { send(id, await_task!(next())); }  →  'head: loop {
//!                                                         if more() {
//!                                                             let operand = id;
//!                                                             start(child, next()); suspend();
//!                                                             send(operand, output);
//!                                                             goto(head);
//!                                                         }
//!                                                         break;
//!                                                     }
//! ```
//!
//! The steps are safe Rust in all but spelling. The lowered twin is printed from them, so a mistake in
//! this pass or an earlier one is a compile error or a wrong result, and never a memory error.

mod blocks;
mod branches;
mod dead_code;
mod jumps;
mod late_reads;
mod operands;
mod operators;
mod places;
mod scopes;
mod step;
mod temporaries;

pub use step::{PointKind, Scope, ScopeKind, Sink, Step};

use std::collections::BTreeMap;

use proc_macro2::Span;
use syn::Block;
use syn::token::Brace;

use crate::ir::{self, Context, LocalId, Target};
use crate::prepare::Editions;
use jumps::Breakable;
use scopes::OpenScope;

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

#[derive(Clone)]
pub struct Normalised {
    pub steps: Vec<Step>,
    /// By their [`Target`]. The first is the start.
    pub points: Vec<PointKind>,
    /// Where the steps rely on the source twin for a check that rustc would make.
    pub must_be_in_place: Option<Span>,
}

pub fn normalise(
    params: &[LocalId],
    body: Block,
    returns_unit: bool,
    editions: &Editions,
    cx: &mut Context,
) -> Normalised {
    let mut normaliser = Normaliser {
        cx,
        editions,
        returns_unit,
        scopes: vec![OpenScope::new(ScopeKind::Block)],
        breakables: Vec::new(),
        homes: BTreeMap::new(),
        constructors: Vec::new(),
        is_root: false,

        old_braces: Brace::default(),
        is_dead: false,
        points: vec![PointKind::Start],
        must_be_in_place: None,
    };
    normaliser.scoped(ScopeKind::Block, |this| {
        params.iter().for_each(|&param| this.declare(param));
        this.store_scoped(ir::block_expr(body), Destination::of(Sink::Return));
    });
    let Normaliser { mut scopes, points, must_be_in_place, .. } = normaliser;
    Normalised { steps: scopes.remove(0).steps, points, must_be_in_place }
}

struct Normaliser<'a> {
    cx: &'a mut Context,
    editions: &'a Editions,
    returns_unit: bool,
    scopes: Vec<OpenScope>,
    breakables: Vec<Breakable>,
    /// For a local that is declared by its first write, the index of its scope.
    homes: BTreeMap<LocalId, usize>,
    /// `Ok(..)` and the like without their argument, each with the one that goes around it.
    constructors: Vec<(syn::ExprCall, Option<usize>)>,
    /// The next expression is a condition or a tail of edition 2024. rustc drops the operands of such
    /// a one in one sequence with its temporaries, and those of any other first.
    is_root: bool,

    /// Those of the last block that was from before edition 2024. They carry its edition.
    old_braces: Brace,
    /// The current code follows a statement that never finishes.
    is_dead: bool,
    points: Vec<PointKind>,
    must_be_in_place: Option<Span>,
}
