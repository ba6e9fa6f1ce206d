//! Syntax without control flow of its own: the user's tokens, with a hole for each operand.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::format_ident;
use syn::Ident;

use super::{Expr, Shape, SiteId};

/// `f(a, b)` is the template `⓪(①, ②)` and three operands.
#[derive(Clone)]
pub struct Form {
    pub role: Role,
    pub template: TokenStream,
    /// In the order of evaluation.
    pub operands: Vec<Operand>,
    pub shape: Shape,
    /// Set if rustc might turn a borrow of this value into a `'static` constant.
    pub promotable: Option<SiteId>,
}

#[derive(Clone, PartialEq)]
pub enum Role {
    Literal,
    /// Names an item. In capitals it may be a `static`, which is a place.
    Path {
        maybe_static: bool,
    },
    Paren,
    Field,
    Index,
    Deref,
    Reference,
    /// A tuple, an array, a struct, a constructor call or a cast. A `let` extends the temporaries
    /// borrowed in it.
    Aggregate,
    /// An operator that takes its operands by value, or a range.
    Operator,
    Comparison,
    /// The first operand is the callee.
    Call,
    /// The first operand is the receiver.
    Method(Ident),
    /// The value comes first, then the place.
    Assign,
    /// `+=` and its kin. The value comes first, then the place.
    Compound,
    /// `println!`, `format!` and their kin, whose temporaries die inside them.
    Print,
    Panic,
    /// The first `checked` operands are evaluated, and the rest only on failure.
    Assert {
        checked: usize,
        debug: bool,
        default_message: Option<String>,
    },
    /// `write!`, `vec!` and others whose temporaries live to the end of the statement.
    Transparent,
    Pin,
    /// `by_value(receiver).receiver`, which proves that a method consumes its receiver.
    Consumed,
    /// A generated local that stands for a value. It must not be taken for a place.
    Moved,
    /// Braces that keep an expression a scope by itself, wherever it ends up.
    OwnScope,
    /// `Child::new(operand)`.
    Child,
    /// `Iterator::next(&mut iter)`.
    Next,
    /// The first half of a call that may consume its receiver. Holds the call's template.
    StartCall {
        call: CallTemplate,
    },
    /// The second half.
    FinishCall,
}

/// The template of a method call, and its number of arguments.
#[derive(Clone)]
pub struct CallTemplate {
    pub template: TokenStream,
    pub arguments: usize,
}

impl PartialEq for CallTemplate {
    fn eq(&self, other: &Self) -> bool {
        self.template.to_string() == other.template.to_string()
    }
}

#[derive(Clone)]
pub struct Operand {
    pub access: Access,
    pub expr: Expr,
    /// For a name that a format string captures, as in `"{name}"`. Its hole stays empty unless
    /// the local has to be spelled differently.
    pub captured_as: Option<Ident>,
}

/// What an expression does to one of its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Moves, copies or reborrows it.
    Value,
    /// Borrows it until the expression is done, as `==` and `println!` do.
    Look,
    /// As `Look`, but mutably.
    Update,
    /// `&` or `&mut`.
    Borrow,
    /// Borrows it or consumes it. Only the types can tell.
    Receiver,
    /// A receiver that is taken to be borrowed. If it is consumed, rustc objects.
    BorrowedReceiver,
    Assign,
    Match,
    /// The base of a field, an index or a `*`: whatever is done to the whole.
    Base,
}

impl Operand {
    pub fn new(access: Access, expr: Expr) -> Self {
        Self { access, expr, captured_as: None }
    }

    pub fn value(expr: Expr) -> Self {
        Self::new(Access::Value, expr)
    }
}

impl Role {
    /// Whether the form is a place inside its first operand.
    pub fn projects(&self) -> bool {
        matches!(self, Self::Paren | Self::Field | Self::Index | Self::Deref)
    }

    /// Whether the form's temporaries die inside it.
    pub fn is_scope(&self) -> bool {
        matches!(self, Self::Print | Self::Panic | Self::Assert { .. })
    }
}

const HOLE: &str = "__coro_operand_";

pub fn hole(index: usize) -> Ident {
    format_ident!("{HOLE}{index}")
}

pub(super) fn hole_index(token: &TokenTree) -> Option<usize> {
    let TokenTree::Ident(ident) = token else { return None };
    ident.to_string().strip_prefix(HOLE)?.parse().ok()
}

/// Puts each operand in its hole.
pub fn fill(template: &TokenStream, operands: &[TokenStream]) -> TokenStream {
    let mut filled = TokenStream::new();
    for token in template.clone() {
        match (hole_index(&token).and_then(|index| operands.get(index)), token) {
            (Some(operand), _) => filled.extend(operand.clone()),
            (None, TokenTree::Group(group)) => {
                filled.extend([regroup(&group, fill(&group.stream(), operands))]);
            }
            (None, token) => filled.extend([token]),
        }
    }
    filled
}

/// `group` with other contents.
pub fn regroup(group: &Group, contents: TokenStream) -> TokenTree {
    let mut changed = Group::new(group.delimiter(), contents);
    changed.set_span(group.span());
    changed.into()
}
