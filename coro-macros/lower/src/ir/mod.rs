//! What the passes work on: syn's tree, and markers in it for what Rust has no word for.
//!
//! A marker is a name such as `__coro_7`, which stands for entry 7 of a table of [`Node`]s. It is
//! written as a path, a binding, or a call with its operands. So syn's visitors walk every pass's
//! tree, and whatever no pass touches reaches rustc as the user wrote it.

mod build;
mod local;
mod node;
mod operands;
pub mod pattern;
mod search;
mod walk;

pub use build::*;
pub use local::*;
pub use node::*;
pub use operands::*;
pub use search::*;
pub use walk::*;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::{Index, IndexMut};

use proc_macro2::{LineColumn, Span, TokenStream};
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Pat, Stmt};

use crate::options::Options;
use crate::syntax::names::Names;
use crate::syntax::source::Source;

pub const MARKER_PREFIX: &str = "__coro_";

/// The tables that a function's tree refers to.
pub struct Context {
    pub options: Options,
    pub names: Names,
    pub errors: Vec<syn::Error>,
    /// Names that a pass took to have their standard meaning, which the expansion has to prove.
    pub standard_names: BTreeSet<String>,
    /// Likewise for macros that the expansion still calls.
    pub standard_calls: BTreeSet<String>,
    /// Each macro that is called without a path. Unless it is proved, it may hide a jump.
    pub assumed_macros: BTreeSet<String>,
    /// Macros that a pass took for those of a crate or a module, with its path. They have to be proved too.
    pub library_macros: Vec<(syn::Path, syn::Path)>,
    /// The calls of unknown macros in which a local has got another spelling.
    pub respelled_macros: RefCell<Vec<RespelledMacro>>,
    /// Names in patterns that the expansion leaves out, which it has to prove to be bindings.
    pub omitted_bindings: BTreeSet<String>,
    /// What attributes in the body allow. They hold for the whole step, and exactly in the source twin.
    pub allowed_lints: Vec<syn::Path>,
    /// The text of each loop's head, by the position of its keyword.
    pub loop_heads: BTreeMap<LineColumn, Source>,
    /// For each output, the closing parenthesis of its `await_task!(..)`.
    pub output_ends: BTreeMap<LocalId, Span>,
    /// The first name of each path that is no local, but for those in a block with items of its own.
    pub item_names: BTreeMap<String, Ident>,
    /// The position of the name of each method whose result is awaited at once.
    pub awaited_methods: BTreeSet<LineColumn>,
    /// How often the step has a call that is written both ways, with its arguments, by the marker of its receiver.
    pub repeated_calls: BTreeMap<Ident, usize>,
    /// The mentions that the step evaluates while a `view!` borrows their local.
    pub read_only_mentions: BTreeSet<Ident>,
    locals: Vec<Local>,
    nodes: Vec<Node>,
}

/// `show!(self.id)`, which the expansion calls as `show!(this.id)`.
pub struct RespelledMacro {
    pub written: syn::Macro,
    pub respelled: TokenStream,
}

impl Index<LocalId> for Context {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.locals[id.0]
    }
}

impl IndexMut<LocalId> for Context {
    fn index_mut(&mut self, id: LocalId) -> &mut Local {
        &mut self.locals[id.0]
    }
}

impl Context {
    pub fn new(names: Names, options: Options) -> Self {
        let (errors, standard_names, standard_calls, loop_heads, locals, nodes) =
            Default::default();
        Self {
            options,
            names,
            allowed_lints: Vec::new(),
            assumed_macros: BTreeSet::new(),
            library_macros: Vec::new(),
            respelled_macros: RefCell::default(),
            output_ends: BTreeMap::new(),
            awaited_methods: BTreeSet::new(),
            repeated_calls: BTreeMap::new(),
            read_only_mentions: BTreeSet::new(),
            item_names: BTreeMap::new(),
            omitted_bindings: BTreeSet::new(),
            errors,
            standard_names,
            standard_calls,
            loop_heads,
            locals,
            nodes,
        }
    }

    pub fn error(&mut self, span: Span, message: impl Display) {
        self.errors.push(syn::Error::new(span, message));
    }

    /// Refuses a function whose translation has broken a rule that memory safety rests on.
    pub fn fault(&mut self, rule: impl Display) {
        let message =
            format!("`#[async_fn]` cannot translate this function, since {rule}; please report it");
        self.error(Span::call_site(), message);
    }

    /// Whether some macro is not proved to be a standard one, and so could hide a `continue` or a `return`.
    pub fn may_hide_jumps(&self) -> bool {
        let is_proved =
            |name| self.standard_names.contains(name) || self.standard_calls.contains(name);
        self.names.has_unknown_macro || !self.assumed_macros.iter().all(is_proved)
    }

    pub fn runtime(&self, item: &'static str) -> TokenStream {
        self.names.runtime(item)
    }

    pub fn add_local(&mut self, local: Local) -> LocalId {
        self.locals.push(local);
        LocalId(self.locals.len() - 1)
    }

    /// A local that the user did not write. `storage` makes its name unique.
    pub fn generated_local(&mut self, hint: &str, origin: Origin) -> LocalId {
        let is_mutable = matches!(origin, Origin::Iterator | Origin::Temporary);
        let name = Ident::new(hint, Span::mixed_site());
        self.add_local(Local {
            name,
            origin,
            is_mutable,
            hint: TypeHint::Unknown,
            is_owned: false,
            pointee: None,
            references: References::Mut,
        })
    }

    pub fn local_ids(&self) -> impl Iterator<Item = LocalId> + use<> {
        (0..self.locals.len()).map(LocalId)
    }

    /// In the order of the signature.
    pub fn contexts(&self) -> impl Iterator<Item = LocalId> {
        self.local_ids().filter(|&local| self[local].origin == Origin::Context)
    }

    pub fn all_nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter()
    }

    #[cfg(coro_planted)]
    pub fn all_nodes_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        self.nodes.iter_mut()
    }

    pub fn marker(&mut self, node: Node, span: Span) -> Ident {
        self.nodes.push(node);
        Ident::new(&format!("{MARKER_PREFIX}{}", self.nodes.len() - 1), span)
    }

    /// `node(operands)`
    pub fn call(
        &mut self,
        node: Node,
        span: Span,
        operands: impl IntoIterator<Item = Expr>,
    ) -> Expr {
        Expr::Call(syn::ExprCall {
            attrs: Vec::new(),
            func: Box::new(path(self.marker(node, span))),
            paren_token: syn::token::Paren(span),
            args: operands.into_iter().collect(),
        })
    }

    pub fn mention(&mut self, local: LocalId, usage: Usage) -> Expr {
        self.mention_at(local, usage, Span::mixed_site())
    }

    pub fn mention_at(&mut self, local: LocalId, usage: Usage, span: Span) -> Expr {
        path(self.marker(Node::Local(Mention { local, usage }), span))
    }

    /// The value of a generated local, which is never used as a place.
    pub fn moved(&mut self, local: LocalId, span: Span) -> Expr {
        let mention = self.mention_at(local, Usage::Last, span);
        self.call(Node::Value, span, [mention])
    }

    /// `value`, where the bindings of `pat` name parts of `place`.
    pub fn view(&mut self, place: Expr, pat: Pat, value: Expr) -> Expr {
        let guard = self.call(Node::View, Span::mixed_site(), []);
        match_expr(place, [(pattern::with_guard(pat, Some(guard)), value)])
    }

    pub fn is_view(&self, branch: &syn::ExprMatch) -> bool {
        matches!(&branch.arms[..], [syn::Arm { pat: Pat::Guard(guarded), .. }] if matches!(self.node(&*guarded.guard), Some(Node::View)))
    }

    /// `let local = value;`
    pub fn bind(&mut self, local: LocalId, value: Expr) -> Stmt {
        let mention = Mention { local, usage: Usage::Last };
        let marker = self.marker(Node::Local(mention), Span::mixed_site());
        let mutability = self[local].is_mutable.then(Default::default);
        let_statement(pattern::binding(marker, mutability), value)
    }

    pub fn node(&self, marker: &impl Marked) -> Option<&Node> {
        // `local(..)` is an ordinary call.
        let node = self.nodes.get(index_of(marker.marker()?)?)?;
        (!(matches!(node, Node::Local(_)) && marker.has_operands())).then_some(node)
    }

    pub fn node_mut(&mut self, marker: &impl Marked) -> Option<&mut Node> {
        self.node(marker)?;
        self.nodes.get_mut(index_of(marker.marker()?)?)
    }

    /// The local that a path or a binding names.
    pub fn mentioned(&self, marker: &impl Marked) -> Option<Mention> {
        match self.node(marker)? {
            Node::Local(mention) => Some(*mention),
            _ => None,
        }
    }

    /// Calls `found` for each marker that `walk` visits.
    pub fn for_each_node<'ast>(
        &self,
        walk: impl FnOnce(&mut dyn Visit<'ast>),
        found: &mut dyn FnMut(&Node),
    ) {
        for_each_ident(walk, &mut |ident| self.node(ident).into_iter().for_each(&mut *found));
    }

    pub fn markers<'ast>(
        &self,
        walk: impl FnOnce(&mut dyn Visit<'ast>),
        test: impl Fn(&Node) -> bool,
    ) -> Vec<Ident> {
        let mut markers = Vec::new();
        for_each_ident(walk, &mut |ident| {
            markers.extend(self.node(ident).is_some_and(&test).then(|| ident.clone()))
        });
        markers
    }

    pub fn contains(&self, expr: &Expr, test: impl Fn(&Node) -> bool) -> bool {
        let mut is_found = false;
        self.for_each_node(|finder| finder.visit_expr(expr), &mut |node| is_found |= test(node));
        is_found
    }

    /// Whether it is a macro that may be several statements, and so gets braces.
    pub fn is_enclosed_macro(&self, expr: &Expr) -> bool {
        let call = if let Expr::Paren(paren) = expr { &paren.expr } else { expr };
        matches!(self.node(call), Some(Node::Unknown(unknown)) if unknown.is_enclosed)
    }

    pub fn suspends(&self, expr: &Expr) -> bool {
        self.contains(expr, |node| matches!(node, Node::Wait(_)))
    }

    pub fn statements_suspend(&self, stmts: &[Stmt]) -> bool {
        let mut is_found = false;
        self.for_each_node(
            |finder| stmts.iter().for_each(|stmt| finder.visit_stmt(stmt)),
            &mut |node| is_found |= matches!(node, Node::Wait(_)),
        );
        is_found
    }

    /// The locals that `expr` names or binds.
    pub fn locals_in(&self, expr: &Expr) -> BTreeSet<LocalId> {
        let mut locals = BTreeSet::new();
        self.for_each_node(|finder| finder.visit_expr(expr), &mut |node| {
            if let Node::Local(mention) = node {
                locals.insert(mention.local);
            }
        });
        locals
    }

    /// The locals that `expr` names and does not bind: for a closure, those that it captures.
    pub fn free_locals(&self, expr: &Expr) -> BTreeSet<LocalId> {
        struct Bound<'a>(&'a Context, BTreeSet<LocalId>);

        impl Visit<'_> for Bound<'_> {
            fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
                if let Some(mention) = self.0.mentioned(&binding.ident) {
                    self.1.remove(&mention.local);
                }
                visit::visit_pat_ident(self, binding);
            }
        }

        let mut bound = Bound(self, self.locals_in(expr));
        bound.visit_expr(expr);
        bound.1
    }

    /// Matches the same values as `pat`, and binds nothing.
    pub fn blank(&mut self, pat: &Pat) -> Pat {
        let names = Vec::from_iter(
            self.bindings(pat).iter().map(|binding| self[binding.local].name.to_string()),
        );
        self.omitted_bindings.extend(names);
        pattern::blank(pat)
    }

    /// The bindings of a pattern, in the order of their declaration.
    pub fn bindings(&self, pat: &Pat) -> Vec<Mention> {
        let mut bindings: Vec<Mention> = Vec::new();
        pattern::for_each_binding(pat, &mut |binding| {
            let is_new = |new: &Mention| bindings.iter().all(|old| old.local != new.local);
            let new = self.mentioned(&binding.ident).filter(is_new);
            bindings.extend(new);
        });
        bindings
    }
}

fn for_each_ident<'ast>(walk: impl FnOnce(&mut dyn Visit<'ast>), found: &mut dyn FnMut(&Ident)) {
    struct Finder<'a>(&'a mut dyn FnMut(&Ident));

    impl Visit<'_> for Finder<'_> {
        fn visit_ident(&mut self, ident: &Ident) {
            (self.0)(ident);
        }

        fn visit_item(&mut self, _: &syn::Item) {}
    }

    walk(&mut Finder(found));
}

fn index_of(marker: &Ident) -> Option<usize> {
    marker.to_string().strip_prefix(MARKER_PREFIX)?.parse().ok()
}

/// Syntax that may be a marker.
pub trait Marked {
    fn marker(&self) -> Option<&Ident>;

    fn has_operands(&self) -> bool {
        false
    }
}

impl Marked for Ident {
    fn marker(&self) -> Option<&Ident> {
        Some(self)
    }
}

impl Marked for Expr {
    fn marker(&self) -> Option<&Ident> {
        match self {
            Expr::Path(path) => path.path.get_ident(),
            Expr::Call(call) if matches!(*call.func, Expr::Path(_)) => call.func.marker(),
            Expr::MethodCall(call) => Some(&call.method),
            _ => None,
        }
    }

    fn has_operands(&self) -> bool {
        !matches!(self, Expr::Path(_))
    }
}
