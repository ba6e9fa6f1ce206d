//! Syntax without control flow of its own: the user's tokens, with a hole for each operand.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Ident;

use super::{Expr, Kind, Locals, Shape, SiteId};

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
    Path { maybe_static: bool },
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
    Assert { checked: usize, debug: bool, default_message: Option<String> },
    /// `write!`, `vec!` and others whose temporaries live to the end of the statement.
    Transparent,
    Pin,
    /// `by_value(receiver).receiver`, which proves that a method consumes its receiver.
    Consumed,
    /// `Child::new(operand)`.
    Child,
    /// `Iterator::next(&mut iter)`.
    Next,
    /// The first half of a call that may consume its receiver. Holds the call's template.
    StartCall { call: CallTemplate },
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

impl Expr {
    pub fn form(role: Role, template: TokenStream, operands: Vec<Operand>) -> Self {
        let written = template.clone().into_iter().find(|token| hole_index(token).is_none());
        let span = written.map_or_else(Span::mixed_site, |token| token.span());
        let form = Form { role, template, operands, shape: Shape::Unknown, promotable: None };
        Self::new(Kind::Form(Box::new(form)), span)
    }

    /// `function(argument)`.
    pub fn call(function: TokenStream, argument: Self) -> Self {
        let hole = hole(0);
        Self::form(Role::Transparent, quote!(#function(#hole)), vec![Operand::value(argument)])
    }

    pub fn literal(tokens: TokenStream) -> Self {
        Self::form(Role::Literal, tokens, Vec::new()).with_shape(Shape::Scalar)
    }

    /// `&self`, or `&mut self`.
    pub fn borrowed(self, mutable: bool) -> Self {
        let (mutability, hole) = (mutable.then(|| quote!(mut)), hole(0));
        let operands = vec![Operand::new(Access::Borrow, self)];
        Self::form(Role::Reference, quote!(&#mutability (#hole)), operands)
            .with_shape(if mutable { Shape::MutRef } else { Shape::SharedRef })
    }

    /// `*self`.
    pub fn dereferenced(self) -> Self {
        let hole = hole(0);
        Self::form(Role::Deref, quote!(*#hole), vec![Operand::new(Access::Base, self)])
    }

    pub fn with_shape(mut self, shape: Shape) -> Self {
        if let Kind::Form(form) = &mut self.kind {
            form.shape = shape;
        }
        self
    }

    /// What the source shows about the expression's type.
    pub fn shape(&self, locals: &Locals) -> Shape {
        match &self.kind {
            Kind::Local(mention) => locals[mention.local].shape,
            Kind::Form(form) => form.shape,
            Kind::Lazy { .. } => Shape::Scalar,
            Kind::Closure(closure) if closure.captures.is_empty() && closure.is_callable => Shape::SharedRef,
            Kind::Scope { inner: value, .. } | Kind::Temporary { value, .. } => value.shape(locals),
            _ => Shape::Unknown,
        }
    }

    /// The expression that a place lies in: `x` for `x.a[i]`. Anything else is its own root.
    pub fn root(&self) -> &Self {
        match self.as_form() {
            Some(form) if form.role.projects() => form.operands[0].expr.root(),
            _ => self,
        }
    }

    /// Whether the expression is a place that takes no work to find, as `x.a` is.
    pub fn is_plain_place(&self) -> bool {
        match &self.kind {
            Kind::Local(_) => true,
            Kind::Form(form) if form.role.projects() => {
                form.role != Role::Index && form.operands[0].expr.is_plain_place()
            }
            Kind::Form(form) => form.role == Role::Path { maybe_static: true },
            _ => false,
        }
    }
}

const HOLE: &str = "__coro_operand_";

pub fn hole(index: usize) -> Ident {
    format_ident!("{HOLE}{index}")
}

fn hole_index(token: &TokenTree) -> Option<usize> {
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
