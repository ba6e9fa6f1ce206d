//! The tree that the passes share.
//!
//! It has a node for what matters to a state machine: locals, control flow and suspensions. All
//! other syntax is a [`Form`]: the user's own tokens, with a hole for each operand.

mod build;
mod form;
mod local;
mod query;
mod walk;

pub use form::*;
pub use local::*;
pub use walk::*;

use proc_macro2::{Span, TokenStream};
use syn::{Attribute, Ident};

use crate::names::Names;
use crate::options::Options;

/// A function's parameters and body, with every name resolved.
#[derive(Clone)]
pub struct Body {
    pub params: Pattern,
    pub block: Block,
}

/// What every pass may add to.
pub struct Context {
    pub options: Options,
    pub locals: Locals,
    pub names: Names,
    /// Items of the body, which are emitted once, ahead of the machine.
    pub items: Vec<syn::Item>,
    /// The paths by which the user called our macros. Naming them keeps their imports used.
    pub macro_paths: Vec<syn::Path>,
    /// The machine alone would not show rustc everything that it must check.
    pub needs_copy: bool,
    /// A raw pointer may outlive any borrow, so every borrowed local needs a slot.
    pub has_unsafe: bool,
    pub has_unknown_macro: bool,
    /// Values that have a slot, so that the copy must not make constants of them.
    pub unpromoted: Vec<SiteId>,
    pub errors: Vec<syn::Error>,
    next_id: usize,
}

impl Context {
    pub fn new(names: Names, options: Options) -> Self {
        Self {
            options,
            locals: Locals::default(),
            names,
            items: Vec::new(),
            macro_paths: Vec::new(),
            needs_copy: false,
            has_unsafe: false,
            has_unknown_macro: false,
            unpromoted: Vec::new(),
            errors: Vec::new(),
            next_id: 0,
        }
    }

    pub fn site(&mut self) -> SiteId {
        self.next_id += 1;
        SiteId(self.next_id)
    }

    pub fn target(&mut self) -> TargetId {
        self.next_id += 1;
        TargetId(self.next_id)
    }

    /// Names the macros whose calls we replaced, so that their imports stay used.
    pub fn macro_imports(&self) -> TokenStream {
        let mut seen = std::collections::BTreeSet::new();
        let paths =
            self.macro_paths.iter().filter(|path| seen.insert(quote::quote!(#path).to_string()));
        let paths: Vec<_> = paths.collect();
        if paths.is_empty() {
            return TokenStream::new();
        }
        quote::quote!(#[allow(unused_imports)] use {#(#paths as _),*};)
    }

    pub fn error(&mut self, span: Span, message: impl std::fmt::Display) {
        self.errors.push(syn::Error::new(span, message));
    }
}

/// A place in the source that an analysis can be asked about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SiteId(usize);

/// A loop or a labelled block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TargetId(usize);

/// A resume point or a label: where an arm of the machine's `match` begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PointId(pub usize);

#[derive(Clone)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
    pub attrs: Vec<Attribute>,
    /// There is a suspension somewhere inside.
    pub suspends: bool,
}

#[derive(Clone)]
pub enum Kind {
    Local(Mention),
    Form(Box<Form>),
    Closure(Box<Closure>),
    UnknownMacro(Box<UnknownMacro>),
    /// `&&` or `||`.
    Lazy {
        op: syn::BinOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    Block {
        keyword: TokenStream,
        target: Option<TargetId>,
        block: Block,
    },
    If(Box<If>),
    Match(Box<Match>),
    Loop(Box<Loop>),
    Jump(Box<Jump>),
    Return(Option<Box<Expr>>),
    Try(Box<Expr>),
    Suspend(Box<Suspension>),
    /// A temporary that lives across a suspension, in `local`. It is a place.
    Temporary {
        local: LocalId,
        value: Box<Expr>,
    },
    /// The named temporaries of `inner` die when it has been evaluated.
    Scope {
        temporaries: Vec<LocalId>,
        inner: Box<Expr>,
    },
    /// Leaves an arm of the machine.
    Transition(PointId),
}

#[derive(Clone)]
pub struct Mention {
    pub local: LocalId,
    /// As written, so that hygiene and error messages stay the user's.
    pub ident: Ident,
    pub site: SiteId,
    /// No path reads the local again, so this may have moved it.
    pub last: bool,
}

#[derive(Clone, Default)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub tail: Option<Box<Expr>>,
    pub braces: syn::token::Brace,
}

#[derive(Clone)]
pub enum Stmt {
    Let(Box<Let>),
    Expr {
        expr: Expr,
        semi: bool,
    },
    Item(Box<syn::Item>),
    /// Brings a generated local into scope without a value.
    Declare(LocalId),
    /// An arm that starts in the middle of a scope takes that scope's locals, so that they drop
    /// where it ends.
    Reopen(Vec<LocalId>),
    /// Drops named temporaries before the end of their block.
    Release(Vec<LocalId>),
}

#[derive(Clone)]
pub struct Let {
    pub attrs: Vec<Attribute>,
    pub span: Span,
    pub pattern: Pattern,
    pub ty: Option<syn::Type>,
    pub init: Option<Expr>,
    pub otherwise: Option<Block>,
    /// Named temporaries that live to the end of the block.
    pub extended: Vec<LocalId>,
    /// Named temporaries that live to the end of the statement.
    pub temporaries: Vec<LocalId>,
}

#[derive(Clone)]
pub struct Pattern {
    pub syntax: syn::Pat,
    /// Oldest first.
    pub bindings: Vec<LocalId>,
    /// Capitalised names, which we take for constants or variants.
    pub constants: Vec<Ident>,
    /// `bindings` is not in the order of `syntax`.
    pub reordered: bool,
    /// If the pattern matches, nothing is left of this local.
    pub takes: Option<LocalId>,
    pub site: SiteId,
}

/// One condition of an `if` or a `while`. A chain has several.
#[derive(Clone)]
pub struct Link {
    /// `None` for a plain `bool`.
    pub pattern: Option<Pattern>,
    pub value: Expr,
    /// Named temporaries of a `let`, which live through the branch that it leads to.
    pub temporaries: Vec<LocalId>,
}

#[derive(Clone)]
pub struct If {
    pub links: Vec<Link>,
    pub then: Block,
    pub otherwise: Option<Expr>,
}

#[derive(Clone)]
pub struct Match {
    pub scrutinee: Expr,
    pub arms: Vec<MatchArm>,
    pub braces: syn::token::Brace,
}

#[derive(Clone)]
pub struct MatchArm {
    pub attrs: Vec<Attribute>,
    pub pattern: Pattern,
    pub guard: Vec<Link>,
    pub body: Expr,
}

#[derive(Clone)]
pub struct Loop {
    pub label: Option<syn::Label>,
    pub target: TargetId,
    pub head: LoopHead,
    pub body: Block,
    pub source: Source,
}

#[derive(Clone)]
pub enum LoopHead {
    Always,
    While(Vec<Link>),
    For(Box<Pattern>, Box<Expr>),
}

#[derive(Clone)]
pub struct Jump {
    /// The keyword and the label.
    pub tokens: TokenStream,
    pub target: TargetId,
    pub is_break: bool,
    pub value: Option<Expr>,
}

#[derive(Clone)]
pub struct Suspension {
    /// `None` for `yield_now!()`.
    pub operand: Option<Expr>,
    /// What is awaited, in a word, to name the state by.
    pub subject: String,
    /// The operand is a boxed call of the function itself.
    pub recursive: bool,
    pub source: Source,
    /// The text of the operand.
    pub awaited: String,
    pub site: SiteId,
}

/// Our `__LINE__`.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Counted from 1.
    pub line: usize,
    /// The text, on one line.
    pub text: String,
}

/// A closure or an `async` block.
#[derive(Clone)]
pub struct Closure {
    /// Everything before the body.
    pub head: TokenStream,
    pub body: Expr,
    pub captures: Vec<Capture>,
    /// rustc needs the expected type to know the types of the parameters.
    pub infers_params: bool,
    /// It is not an `async` block.
    pub is_callable: bool,
}

#[derive(Clone)]
pub struct Capture {
    pub mention: Mention,
    pub mode: CaptureMode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaptureMode {
    Borrowed,
    /// Used by value in a closure that is not `move`: borrowed if it is `Copy`, moved if not.
    BorrowedOrMoved,
    Moved,
    /// A `move` closure names only fields.
    FieldsMoved,
}

#[derive(Clone)]
pub struct UnknownMacro {
    pub call: syn::Macro,
    /// A `macro_rules!` of this function that names its locals is repeated at each call.
    pub definition: Option<syn::ItemMacro>,
    /// Locals whose names are among the tokens.
    pub named: Vec<Mention>,
    /// Locals that a string literal may capture, as in `"{x}"`.
    pub captured: Vec<Mention>,
    /// It is a statement that a suspension follows, so it must not turn out to be a `let`.
    pub must_be_expression: bool,
    /// By its name, it may return an error from the function.
    pub returns_error: bool,
}

impl UnknownMacro {
    pub fn has_braces(&self) -> bool {
        matches!(self.call.delimiter, syn::MacroDelimiter::Brace(_))
    }
}

impl Expr {
    pub fn new(kind: Kind, span: Span) -> Self {
        let mut expr = Self { kind, span, attrs: Vec::new(), suspends: false };
        let mut suspends = matches!(expr.kind, Kind::Suspend(_));
        expr.for_each_child(&mut |child, _| suspends |= child.suspends);
        expr.suspends = suspends;
        expr
    }

    pub fn generated(kind: Kind) -> Self {
        Self::new(kind, Span::mixed_site())
    }

    pub fn block(block: Block) -> Self {
        Self::generated(Kind::Block { keyword: TokenStream::new(), target: None, block })
    }

    /// Moves the expression out, to wrap it in another.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::generated(Kind::Return(None)))
    }

    /// Makes the expression a block, unless it is a plain one already.
    pub fn make_block(&mut self) -> &mut Block {
        if !matches!(&self.kind, Kind::Block { keyword, .. } if keyword.is_empty()) {
            *self = Self::block(Block::of(Vec::new(), Some(self.take())));
        }
        let Kind::Block { block, .. } = &mut self.kind else { unreachable!("just made a block") };
        block
    }
}

impl Block {
    pub fn of(stmts: Vec<Stmt>, tail: Option<Expr>) -> Self {
        Self { stmts, tail: tail.map(Box::new), braces: Default::default() }
    }

    pub fn suspends(&self) -> bool {
        self.stmts.iter().any(Stmt::suspends) || self.tail.as_ref().is_some_and(|e| e.suspends)
    }

    /// How many statements come before the last one that suspends. The tail counts as one more.
    pub fn before_last_suspension(&self) -> usize {
        match &self.tail {
            Some(tail) if tail.suspends => self.stmts.len(),
            _ => self.stmts.iter().rposition(Stmt::suspends).unwrap_or(0),
        }
    }
}

impl Stmt {
    pub fn suspends(&self) -> bool {
        let mut suspends = false;
        self.for_each_child(&mut |child, _| suspends |= child.suspends);
        suspends
    }
}

impl Let {
    pub fn new(pattern: Pattern, init: Option<Expr>) -> Self {
        Self {
            attrs: Vec::new(),
            span: Span::mixed_site(),
            pattern,
            ty: None,
            init,
            otherwise: None,
            extended: Vec::new(),
            temporaries: Vec::new(),
        }
    }
}

impl Link {
    pub fn new(pattern: Option<Pattern>, value: Expr) -> Self {
        Self { pattern, value, temporaries: Vec::new() }
    }

    pub fn access(&self) -> Access {
        self.pattern.as_ref().map_or(Access::Value, Pattern::access)
    }
}

impl Pattern {
    pub fn new(syntax: syn::Pat, bindings: Vec<LocalId>, site: SiteId) -> Self {
        Self { syntax, bindings, constants: Vec::new(), reordered: false, takes: None, site }
    }

    /// The local, if the pattern is only a name that takes the whole value.
    pub fn simple(&self) -> Option<LocalId> {
        match (&self.syntax, self.bindings.as_slice()) {
            (syn::Pat::Ident(name), &[local]) if name.by_ref.is_none() && name.subpat.is_none() => {
                Some(local)
            }
            _ => None,
        }
    }

    /// What the pattern does to the value that it is matched against.
    pub fn access(&self) -> Access {
        if self.simple().is_some() { Access::Value } else { Access::Match }
    }

    /// Whether a binding is `ref`.
    pub fn borrows(&self, locals: &Locals) -> bool {
        self.bindings.iter().any(|&binding| locals[binding].by_ref)
    }
}
