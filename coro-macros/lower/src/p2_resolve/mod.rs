//! Pass 2: finds which binding each name means, and makes a marker of both.

mod contexts;
mod parameters;

use std::collections::{BTreeMap, BTreeSet};

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Item, Pat, Stmt};

use crate::guesses;
use crate::ir::{self, Argument, Context, Local, LocalId, Mention, Node, Origin, TypeHint, Usage};
use crate::signature::{Param, Signature};
use crate::syntax::imports::{declared_values, items_of, prove_not_hidden};
use crate::syntax::tokens::{count_word, first_span, for_each_token, replace_words};

pub struct Resolved {
    pub params: Vec<LocalId>,
    /// It starts by taking apart the parameters that are patterns.
    pub block: Block,
    /// The single names that are no locals. A slot or a field of that name would hide them.
    pub free_names: BTreeSet<String>,
    /// The names in patterns that were taken for constants.
    pub constants: Vec<Ident>,
    /// Under `#[instrument]`, those that are left out of `params`.
    pub unused_params: Vec<Ident>,
    /// The proof that no `use` at the top of the body hides a parameter.
    pub params_are_visible: Option<Stmt>,
}

pub fn resolve(signature: &Signature, body: Block, items: &[Item], cx: &mut Context) -> Resolved {
    let mut resolver = Resolver {
        cx,
        scope: BTreeMap::new(),
        declared: Vec::new(),
        free_names: BTreeSet::new(),
        constants: Vec::new(),
        has_items: false,
    };
    let mut params = Vec::from_iter(signature.params.iter().map(|param| {
        let origin = if param.is_shared_self { Origin::Captured } else { Origin::Parameter };
        resolver.declare_parameter(param, origin)
    }));
    for param in signature.context_params() {
        resolver.declare_parameter(param, Origin::Context);
    }
    let first_moved = parameters::first_moved_in(signature, &body, resolver.cx);
    let mut block = parameters::move_in(signature, first_moved, body, resolver.cx);
    // Where a parameter is moved into the body, its `mut` goes with it.
    for (param, id) in signature.params.iter().zip(&params).skip(first_moved) {
        resolver.cx[*id].is_mutable &= param.pattern.is_some();
    }
    resolver.refuse_items_that_hide_locals(items.iter());
    resolver.visit_block_mut(&mut block);
    contexts::refuse_held_places(&mut block, resolver.cx);
    let names = params.iter().copied().chain(resolver.cx.contexts());
    let names = names.map(|param| resolver.cx[param].name.clone()).collect();
    let params_are_visible = prove_not_hidden(items.iter(), names);
    // A borrow of `self` itself needs it in a slot, and a closure borrows what it copies.
    let uses = ir::uses(resolver.cx, |finder| ir::Walk::block(finder, &mut block));
    for used in &uses {
        let local = &mut resolver.cx[used.mention.local];
        if local.origin == Origin::Captured && used.borrows_variable() {
            local.origin = Origin::Parameter;
        }
    }
    let mut unused_params = Vec::new();
    if resolver.cx.options.is_instrumented {
        // An `async move` block drops what it captures in the order of first use.
        let mut named = Vec::new();
        resolver.cx.for_each_node(|finder| finder.visit_block(&block), &mut |node| {
            named.extend(if let Node::Local(mention) = node { Some(mention.local) } else { None })
        });
        let first_use = |param: &LocalId| named.iter().position(|local| local == param);
        let unused = params.extract_if(.., |param| first_use(param).is_none());
        unused_params.extend(unused.map(|param| resolver.cx[param].name.clone()));
        params.sort_by_key(|param| std::cmp::Reverse(first_use(param)));
    }
    let Resolver { free_names, constants, .. } = resolver;
    Resolved { params, block, free_names, constants, unused_params, params_are_visible }
}

struct Resolver<'a> {
    cx: &'a mut Context,
    /// The locals in scope of each name, oldest first.
    scope: BTreeMap<String, Vec<LocalId>>,
    declared: Vec<String>,
    free_names: BTreeSet<String>,
    constants: Vec<Ident>,
    /// We are in a block that has kept its items, so it does not suspend and its patterns stay as they are.
    has_items: bool,
}

impl Resolver<'_> {
    fn declare(&mut self, local: Local) -> LocalId {
        let text = local.name.unraw().to_string();
        let id = self.cx.add_local(local);
        self.scope.entry(text.clone()).or_default().push(id);
        self.declared.push(text);
        id
    }

    fn declare_parameter(&mut self, param: &Param, origin: Origin) -> LocalId {
        let hint = guesses::hint_of_type(&param.ty);
        self.declare(Local {
            name: param.name.clone(),
            origin,
            is_mutable: param.is_mutable,
            hint,
            is_owned: guesses::is_owned_type(&param.ty),
            pointee: guesses::pointee_of_type(&param.ty),
            references: guesses::references_of_type(&param.ty),
        })
    }

    /// A macro or a path on the left of `=` could be a pattern, such as `_` or a unit struct, which moves
    /// nothing. The later passes take it for a place, and only a place has an address.
    fn prove_place(&mut self, assign: &mut syn::ExprAssign) {
        let mut left = &*assign.left;
        while let Expr::Paren(paren) = left {
            left = &paren.expr;
        }
        let is_in_doubt = match (self.cx.node(left), left) {
            (Some(node), _) => matches!(node, Node::Unknown(_)),
            (_, Expr::Path(path)) => path.path.get_ident().and_then(|it| self.lookup(it)).is_none(),
            _ => false,
        };
        if is_in_doubt {
            let [after, never] = ["after", "never"].map(|item| self.cx.runtime(item));
            let proof = syn::parse_quote!(if false { #never(); #[allow(unreachable_code)] let _ = &raw const #left; });
            *assign.right = ir::call(after, [proof, ir::take(&mut assign.right)]);
        }
    }

    fn lookup(&self, name: &Ident) -> Option<LocalId> {
        let same_text = self.scope.get(&name.unraw().to_string())?;
        same_text.iter().rev().copied().find(|&id| guesses::is_same_name(&self.cx[id].name, name))
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let depth = self.declared.len();
        walk(self);
        for name in self.declared.split_off(depth) {
            self.scope.entry(name).or_default().pop();
        }
    }

    /// `hint` is that of the whole value.
    fn bind(&mut self, pat: &mut Pat, hint: TypeHint) {
        self.bind_where(pat, hint, &guesses::is_binding);
    }

    fn bind_where(
        &mut self,
        pat: &mut Pat,
        hint: TypeHint,
        is_binding: &dyn Fn(&syn::PatIdent) -> bool,
    ) {
        let hint = match pat {
            Pat::Type(typed) if matches!(*typed.pat, Pat::Ident(_)) => {
                guesses::hint_of_type(&typed.ty)
            }
            Pat::Ident(_) => hint,
            _ => TypeHint::Unknown,
        };
        let mut bound: Vec<LocalId> = Vec::new();
        *pat = ir::pattern::map(pat, &mut |part| match part {
            Pat::Ident(name) if is_binding(name) => {
                // Each alternative of an or-pattern binds the same locals.
                let same = bound
                    .iter()
                    .copied()
                    .find(|&id| guesses::is_same_name(&self.cx[id].name, &name.ident));
                let local = same.unwrap_or_else(|| {
                    let (is_mutable, hint) = match (name.by_ref, name.mutability) {
                        (Some(_), Some(_)) => (false, TypeHint::MutRef),
                        (Some(_), None) => (false, TypeHint::SharedRef),
                        (None, mutability) => (mutability.is_some(), hint),
                    };
                    self.declare(Local {
                        name: name.ident.clone(),
                        origin: Origin::Binding,
                        is_mutable,
                        hint,
                        is_owned: false,
                        pointee: None,
                        references: guesses::references_of_hint(hint),
                    })
                });
                bound.push(local);
                let mention = Mention { local, usage: Usage::Last };
                name.ident = self.cx.marker(Node::Local(mention), name.ident.span());
            }
            Pat::Ident(name) if !self.has_items => self.constants.push(name.ident.clone()),
            Pat::Macro(call) if has_name(&call.mac) => {
                let message = "a macro in a pattern may bind names that cannot be seen; write the pattern out";
                self.cx.error(first_span(&call.mac.path), message);
            }
            _ => {}
        });
    }

    fn note_item_name(&mut self, syn::ExprPath { qself, path, .. }: &syn::ExprPath) {
        let first = &path.segments[0].ident;
        let is_local = path.segments.len() == 1
            && (self.lookup(first).is_some() || self.cx.node(first).is_some());
        let is_written = self.cx.names.has_word(&first.unraw().to_string());
        if qself.is_none()
            && path.leading_colon.is_none()
            && is_written
            && !is_local
            && !self.has_items
        {
            self.cx.item_names.insert(first.unraw().to_string(), first.clone());
        }
    }

    /// For code that is not looked into.
    fn note_words(&mut self, code: &impl ToTokens) {
        replace_words(code.to_token_stream(), &mut |word| {
            self.free_names.insert(word.ident.unraw().to_string());
            None
        });
    }

    /// In rustc an item hides the locals of outer blocks. We resolve names without looking at items.
    fn refuse_items_that_hide_locals<'a>(&mut self, items: impl Iterator<Item = &'a Item>) {
        for name in &Vec::from_iter(items.flat_map(declared_values)) {
            if self.lookup(name).is_some() {
                self.cx.error(
                    name.span(),
                    format!("the item `{name}` hides a local; rename one of them"),
                );
            }
        }
    }

    /// Keeps the definitions only if one names a local that was declared above it.
    fn settle_definitions(
        &self,
        unknown: &mut ir::UnknownMacro,
        locals: impl Iterator<Item = LocalId>,
    ) -> Vec<syn::Error> {
        let (mut is_needed, mut errors) = (false, Vec::new());
        for (local, definition) in locals
            .flat_map(|local| unknown.definitions.iter().map(move |definition| (local, definition)))
        {
            let name = &self.cx[local].name;
            let is_above = |other: &LocalId| {
                self.cx[*other].name.span().start() < definition.mac.bang_token.span.start()
            };
            let is_named = count_word(definition.mac.tokens.clone(), &name.to_string()) > 0
                || definition.mac.tokens.to_string().contains(&format!("{{{name}"));
            is_needed |= is_named && is_above(&local);
            if is_named
                && !is_above(&local)
                && self.scope[&name.unraw().to_string()].iter().any(is_above)
            {
                errors.push(syn::Error::new(
                    name.span(),
                    format!("a macro above names an older `{name}`; rename one of them"),
                ));
            }
        }
        unknown.definitions.retain(|_| is_needed);
        errors
    }

    /// Drops the operands of a macro that turned out to be no locals.
    fn drop_free_names(&mut self, expr: &mut Expr) {
        let Some(mut node) = self.cx.node(expr).cloned() else { return };
        let has_receiver = matches!(expr, Expr::MethodCall(_));
        let (Expr::Call(syn::ExprCall { args, .. })
        | Expr::MethodCall(syn::ExprMethodCall { args, .. })) = expr
        else {
            return;
        };
        let local_of = |operand: &Expr| ir::borrowed_local(operand, self.cx);
        let mut errors = Vec::new();
        let mut operands = std::mem::take(args).into_iter();
        match &mut node {
            Node::Unknown(unknown) => {
                let mut seen = BTreeSet::new();
                unknown.names.retain(|_| {
                    let operand = operands.next().filter(|operand| {
                        local_of(operand).is_some_and(|local| seen.insert(local))
                    });
                    operand.map(|operand| args.push(operand)).is_some()
                });
                errors = self.settle_definitions(unknown, args.iter().filter_map(local_of));
                args.extend(operands);
            }
            Node::Standard(standard) => {
                let mut is_receiver = has_receiver;
                standard.arguments.retain(|argument| {
                    if std::mem::take(&mut is_receiver) || matches!(argument, Argument::Verbatim(_))
                    {
                        return true;
                    }
                    let is_captured = matches!(argument, Argument::Captured(_));
                    let operand = operands
                        .next()
                        .filter(|operand| !is_captured || local_of(operand).is_some());
                    operand.map(|operand| args.push(operand)).is_some()
                });
            }
            _ => args.extend(operands),
        }
        self.cx.errors.extend(errors);
        self.cx.node_mut(expr).into_iter().zip([node]).for_each(|(old, new)| *old = new);
    }
}

impl VisitMut for Resolver<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        self.refuse_items_that_hide_locals(items_of(&block.stmts));
        let older = self.cx.local_ids().last();
        let outer = self.has_items;
        self.has_items |= block
            .stmts
            .iter()
            .any(|stmt| matches!(stmt, Stmt::Item(item) if !matches!(item, Item::Macro(_))));
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
        self.has_items = outer;
        if items_of(&block.stmts).next().is_some() {
            let mut named = BTreeSet::new();
            self.cx.for_each_node(|finder| finder.visit_block(block), &mut |node| {
                named.extend(node.local())
            });
            let outer = named.into_iter().filter(|local| Some(*local) <= older);
            let names = outer.map(|local| self.cx[local].name.clone()).collect();
            block.stmts.splice(..0, prove_not_hidden(items_of(&block.stmts), names));
        }
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let mut hint = TypeHint::Unknown;
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
            hint = guesses::hint_of_value(&init.expr, self.cx);
        }
        let whole = if let Pat::Type(typed) = &local.pat { &*typed.pat } else { &local.pat };
        let is_refutable = local.init.as_ref().is_some_and(|init| init.diverge.is_some());
        let is_binding = matches!(whole, Pat::Ident(name) if !is_refutable && guesses::is_binding_in_upper_case(name));
        self.bind_where(&mut local.pat, hint, &|name| is_binding || guesses::is_binding(name));
        if let Some(binding) = ir::pattern::plain_binding(&local.pat)
            .and_then(|binding| self.cx.mentioned(&binding.ident))
        {
            (self.cx[binding.local].is_owned, self.cx[binding.local].pointee) =
                match (&local.pat, &local.init) {
                    (Pat::Type(typed), _) => {
                        (guesses::is_owned_type(&typed.ty), guesses::pointee_of_type(&typed.ty))
                    }
                    (_, Some(init)) => (
                        guesses::is_owned_value(&init.expr, self.cx),
                        guesses::pointee_of_value(&init.expr, self.cx),
                    ),
                    (_, None) => (false, None),
                };
            self.cx[binding.local].references = match (&local.pat, &local.init) {
                (Pat::Type(typed), _) => guesses::references_of_type(&typed.ty),
                (_, Some(init)) => guesses::references_of_value(&init.expr, self.cx),
                (_, None) => ir::References::Mut,
            };
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|this| {
            this.bind(&mut arm.pat, TypeHint::Unknown);
            if let Pat::Guard(guarded) = &mut arm.pat {
                this.visit_expr_mut(&mut guarded.guard);
            }
            this.visit_expr_mut(&mut arm.body);
        });
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Assign(assign) = expr {
            self.prove_place(assign);
        }
        match expr {
            Expr::Path(path) => {
                self.note_item_name(path);
                if path.qself.is_some() || path.path.segments.len() > 1 {
                    return;
                }
                let name = &path.path.segments[0].ident;
                match path.path.get_ident().and_then(|name| self.lookup(name)) {
                    Some(local) => {
                        let node = Node::Local(Mention { local, usage: Usage::Again });
                        path.path = self.cx.marker(node, name.span()).into();
                    }
                    None => drop(self.free_names.insert(name.unraw().to_string())),
                }
            }
            Expr::Let(link) => {
                self.visit_expr_mut(&mut link.expr);
                self.bind(&mut link.pat, TypeHint::Unknown);
            }
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                branch.else_branch.iter_mut().for_each(|(_, other)| self.visit_expr_mut(other));
            }
            Expr::While(_) => self.scoped(|this| visit_mut::visit_expr_mut(this, expr)),
            Expr::ForLoop(looping) => self.scoped(|this| {
                this.visit_expr_mut(&mut looping.expr);
                this.bind(&mut looping.pat, guesses::hint_of_item(&looping.expr, this.cx));
                this.visit_block_mut(&mut looping.body);
            }),
            Expr::Closure(closure) => self.scoped(|this| {
                closure.inputs.iter_mut().for_each(|input| this.bind(input, TypeHint::Unknown));
                this.visit_expr_mut(&mut closure.body);
            }),
            Expr::Const(_) | Expr::Verbatim(_) => self.note_words(expr),
            _ => {
                // The words in an unknown macro may be anything.
                let is_unknown = matches!(self.cx.node(expr), Some(Node::Unknown(_)));
                let item_names = is_unknown.then(|| std::mem::take(&mut self.cx.item_names));
                visit_mut::visit_expr_mut(self, expr);
                item_names.into_iter().for_each(|names| self.cx.item_names = names);
                self.drop_free_names(expr);
            }
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_item_mut(&mut self, item: &mut Item) {
        self.note_words(item);
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

/// `macro_rules!` can bind only a name that it is given.
fn has_name(call: &syn::Macro) -> bool {
    let mut is_found = false;
    for_each_token(call.tokens.clone(), &mut |token| {
        is_found |= syn::parse2::<Ident>(token.clone().into()).is_ok();
    });
    is_found
}
