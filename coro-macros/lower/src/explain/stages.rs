//! Prints what lies between two passes as Rust, with a made-up call for each thing that Rust has no
//! word for.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Ident, Lifetime};

use crate::After;
use crate::cut::Cut;
use crate::emit::{arm_names, print_plainly};
use crate::normalise::{Step, Wait};
use crate::signature::Signature;
use crate::storage::{Storage, Why};
use crate::tree::*;

/// The function after one pass.
pub struct Stage {
    /// The pass, by the name of its module.
    pub pass: &'static str,
    /// What the pass did, and how to read `code`.
    pub job: &'static str,
    /// It parses as a file, but need not compile.
    pub code: TokenStream,
}

impl Stage {
    pub(super) fn new(after: After<'_>, signature: &Signature, cx: &mut Context) -> Self {
        let mut lister = Lister { signature, cx, arms: Vec::new(), labels: BTreeMap::new() };
        let (pass, job, code) = match after {
            After::Resolve(body) => (
                "resolve",
                "Finds which binding each name means. A name that is bound again gets a number.",
                lister.function(body.block.clone()),
            ),
            After::Split(body) => (
                "split",
                "Splits conditions and guards that suspend.",
                lister.function(body.block.clone()),
            ),
            After::Moves(body) => (
                "moves",
                "Finds each `last_use`, which may be a move, and leaves no local half moved.",
                lister.function(with_last_uses(body.block.clone())),
            ),
            After::Temporaries(body) => (
                "temporaries",
                "Names the temporaries that are alive at a suspension, as `named(temp, value)`.",
                lister.function(body.block.clone()),
            ),
            After::Normalise(steps) => {
                let block = lister.steps(steps);
                (
                    "normalise",
                    "Takes suspensions out of expressions, so that each `suspend!` stands alone. \
                     A loop is now a labelled block that ends in a `continue`.",
                    lister.function(block),
                )
            }
            After::Cut(cut) => (
                "cut",
                "Cuts the body into arms, which lead to each other by `goto!`.",
                lister.arms(cut),
            ),
            After::Storage(cut, storage) => (
                "storage",
                "Decides what each arm is given, as a plain `Field` or in a `Slot` that never moves.",
                kept(cut, storage, &lister.cx.locals),
            ),
        };
        Self { pass, job, code }
    }

    pub(super) fn emitted(code: TokenStream) -> Self {
        Self { pass: "emit", job: "Writes the enum and the `match`.", code }
    }
}

struct Lister<'a> {
    signature: &'a Signature,
    cx: &'a mut Context,
    arms: Vec<Ident>,
    labels: BTreeMap<TargetId, Lifetime>,
}

impl Lister<'_> {
    fn function(&mut self, block: Block) -> TokenStream {
        let statements = self.statements(block);
        self.around(statements)
    }

    fn around(&self, statements: TokenStream) -> TokenStream {
        let head = self.signature.as_plain_function();
        quote!(#head { #statements })
    }

    fn statements(&mut self, mut block: Block) -> TokenStream {
        block.for_each_child_mut(&mut |expr, _| expr.rewrite(&mut |inner| self.spell_out(inner)));
        print_plainly(&block, numbered_namesakes(&self.cx.locals), self.signature, self.cx)
    }

    fn spell_out(&self, expr: &mut Expr) {
        let hole = hole(0);
        let around = |template, inner: Expr| {
            Expr::form(Role::Transparent, template, vec![Operand::value(inner)])
        };
        match &mut expr.kind {
            Kind::Suspend(suspension) => {
                *expr = match suspension.operand.take() {
                    Some(operand) => around(quote!(await_task!(#hole)), operand),
                    None => Expr::literal(quote!(yield_now!())),
                }
            }
            Kind::Temporary { local, value } => {
                let name = &self.cx.locals[*local].name;
                *expr = around(quote!(named(#name, #hole)), value.take());
            }
            Kind::Transition(point) => {
                let name = &self.arms[point.0];
                *expr = Expr::literal(quote!(goto!(#name)));
            }
            Kind::Jump(jump) if let Some(label) = self.labels.get(&jump.target) => {
                jump.tokens =
                    if jump.is_break { quote!(break #label) } else { quote!(continue #label) };
            }
            Kind::Form(form) if matches!(form.role, Role::StartCall { .. }) => {
                (form.role, form.template) = (Role::Transparent, quote!(borrow_or_consume(#hole)));
            }
            _ => {}
        }
    }

    fn steps(&mut self, steps: &[Step]) -> Block {
        Block::of(steps.iter().map(|step| self.step(step)).collect(), None)
    }

    fn step(&mut self, step: &Step) -> Stmt {
        let expr = match step {
            Step::Run(stmt) => return stmt.clone(),
            Step::Suspend(Wait { child, .. }) => {
                let child = child.map(|child| &self.cx.locals[child].name);
                return Stmt::semi(Expr::literal(quote!(suspend!(#child))));
            }
            Step::Scope(steps) => Expr::block(self.steps(steps)),
            Step::If { links, then, otherwise } => {
                let (links, then) = (links.clone(), self.steps(then));
                let otherwise = (!otherwise.is_empty()).then(|| Expr::block(self.steps(otherwise)));
                Expr::generated(Kind::If(Box::new(If { links, then, otherwise })))
            }
            Step::Match { scrutinee, arms } => {
                let arms = arms.iter().map(|(arm, steps)| MatchArm {
                    body: Expr::block(self.steps(steps)),
                    ..arm.clone()
                });
                Expr::matching(scrutinee.clone(), arms.collect())
            }
            Step::LetElse { binding, otherwise } => {
                let otherwise = Some(self.steps(otherwise));
                return Stmt::Let(Box::new(Let { otherwise, ..(**binding).clone() }));
            }
            Step::Target { target, body, .. } => {
                let label = format!("'target{}", self.labels.len() + 1);
                let label = Lifetime::new(&label, Span::call_site());
                self.labels.insert(*target, label.clone());
                let (keyword, block) = (quote!(#label:), self.steps(body));
                Expr::generated(Kind::Block { keyword, target: None, block })
            }
        };
        Stmt::unit(expr)
    }

    fn arms(&mut self, cut: &Cut) -> TokenStream {
        self.arms = arm_names(&cut.arms);
        let bodies = Vec::from_iter(cut.arms.iter().map(|arm| self.statements(arm.body.clone())));
        let names = &self.arms;
        self.around(quote!(match resume_point { #(#names => { #bodies })* }))
    }
}

fn with_last_uses(mut block: Block) -> Block {
    fn mark(expr: &mut Expr, access: Access) {
        match &expr.kind {
            Kind::Local(mention) if mention.last && access != Access::Assign => {
                *expr = Expr::call(quote!(last_use), expr.take());
            }
            _ => expr.for_each_child_mut(&mut mark),
        }
    }
    block.for_each_child_mut(&mut mark);
    block
}

fn numbered_namesakes(locals: &Locals) -> BTreeMap<LocalId, Ident> {
    let mut counts = BTreeMap::<String, usize>::new();
    let mut renamed = BTreeMap::new();
    for id in locals.ids().filter(|&id| locals[id].origin == Origin::User) {
        let name = locals[id].name.unraw();
        let count = counts.entry(name.to_string()).or_default();
        *count += 1;
        if *count > 1 {
            renamed.insert(id, format_ident!("{name}_{count}"));
        }
    }
    renamed
}

fn kept(cut: &Cut, storage: &Storage, locals: &Locals) -> TokenStream {
    let variants = arm_names(&cut.arms).into_iter().enumerate().map(|(index, variant)| {
        let fields = storage.kept[index].iter().map(|&id| {
            let why = Why::of(&locals[id], storage.status[index].get(&id).copied());
            let name = storage.name(id, locals);
            let (doc, place) = match storage.slot_reasons.get(&id).filter(|_| index > 0) {
                Some(reason) => (format!(" {why}; it {reason}"), quote!(Slot)),
                None => (format!(" {why}"), quote!(Field)),
            };
            quote!(#[doc = #doc] #name: #place)
        });
        quote!(#variant { #(#fields),* })
    });
    quote!(enum Kept { #(#variants),* })
}
