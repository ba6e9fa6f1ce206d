//! The arms of a machine in place, and its lowered twin.
//!
//! ```text
//! written   let text = read();       await_task!(send(&text));
//! machine   text_slot.init(read());  child.start(send(&*text)); ..; child.poll(cx)
//! twin      text = read();           child = into_future(send(&text)); child.await
//! ```
//!
//! One speller prints both, so that rustc checks the program that runs. They differ in the leaves
//! of `leaves.rs`. They also differ where a part moves out of a slot: the machine needs `calls.rs`,
//! `parts.rs`, `bindings.rs` and `stack_copies.rs` for that, and the twin leaves it to rustc.

mod advice;
mod arm_order;
mod bindings;
mod calls;
mod captures;
mod expressions;
mod hidden_names;
mod leaves;
mod lets;
mod macro_scopes;
mod macros;
mod move_captures;
mod parts;
mod patterns;
mod postponed;
mod scopes;
mod stack_copies;
mod statements;
mod tails;
mod twin;
mod view_borrows;

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Block, Expr, Ident, Stmt, parse_quote};

use super::{GeneratedNames, Plan, restore_block};
use crate::ir::{self, Context, LocalId, Mention, Origin, Usage, Walk};
use crate::p5_normalise::{Normalised, PointKind};
use crate::p7_storage::{Remainders, SlotTree};
use crate::syntax::names::respanned;
use leaves::Leaf;
use macro_scopes::{Binding, BindingKind};

/// The step of a machine in place.
pub struct Step {
    pub arms: Vec<Block>,
    /// The statements of `advice.rs`, which follow the `loop`.
    pub advice: TokenStream,
}

pub fn respell_in_place(plan: &Plan<'_>, remainders: &Remainders, cx: &mut Context) -> Step {
    let mut speller = Speller::new(Program::Machine, plan, remainders, cx);
    let arms = plan.cut.arms.iter().map(|arm| {
        let mut block = ir::block(arm.stmts.clone());
        speller.refuse_unbound_locals(&mut block, arm.kind.output());
        speller.body(&mut block);
        block.stmts.insert(0, ir::statement(speller.end(&arm.ends, plan.generated.head)));
        plan.generated.finish_arm(&mut block);
        restore_block(&mut block, speller.names, speller.cx);
        plan.generated.break_with_results(&mut block);
        block
    });
    let mut arms = Vec::from_iter(arms);
    // Nothing else would give these slots a type.
    for slot in std::mem::take(&mut speller.unused_remainders) {
        let typed = speller.leaf(slot, Leaf::Typed(&parse_quote!(())), Span::call_site());
        arms[0].stmts.insert(0, ir::statement(typed));
        ir::flatten(&mut arms[0].stmts);
    }
    Step { arms, advice: speller.advice.checks }
}

pub fn respell_lowered_twin(
    normalised: &Normalised,
    plan: &Plan<'_>,
    remainders: &Remainders,
    cx: &mut Context,
) -> Block {
    let normalised = arm_order::in_order_of_arms(normalised, cx);
    let mut block = twin::nest(&normalised, plan, cx);
    // The twin has the same code as the arms, so it would repeat their errors.
    let errors = std::mem::take(&mut cx.errors);
    let mut speller = Speller::new(Program::Twin(&normalised.points), plan, remainders, cx);
    speller.body(&mut block);
    speller.append_postponed_checks(&mut block);
    restore_block(&mut block, speller.names, speller.cx);
    if !errors.is_empty() {
        cx.errors = errors;
    }
    block
}

/// The slots as a pattern or an expression.
pub fn spell_layout(
    layout: &SlotTree,
    name: &dyn Fn(LocalId) -> Ident,
    cx: &Context,
) -> TokenStream {
    match layout {
        SlotTree::Tuple(locals) => {
            let tuple = ir::tuple(locals.iter().map(|local| ir::path(name(*local))));
            quote!(#tuple)
        }
        SlotTree::And(first, second) | SlotTree::Or(first, second) => {
            let kind = cx.runtime(if matches!(layout, SlotTree::And(..)) { "And" } else { "Or" });
            let (first, second) = (spell_layout(first, name, cx), spell_layout(second, name, cx));
            quote!(#kind(#first, #second))
        }
    }
}

/// Which of the two programs is being printed.
#[derive(Clone, Copy)]
enum Program<'a> {
    Machine,
    /// With the points that the twin awaits at and jumps to.
    Twin(&'a [PointKind]),
}

struct Speller<'a> {
    program: Program<'a>,
    plan: &'a Plan<'a>,
    remainders: &'a Remainders,
    names: &'a BTreeMap<LocalId, Ident>,
    cx: &'a mut Context,
    /// The parameter of a generated closure.
    it: Ident,
    /// The kept locals that are bound on the stack here, as in a guard or a `move` closure, and
    /// their names.
    on_stack: BTreeMap<LocalId, Ident>,
    /// Kept locals that are lent to the closure around this code.
    lent: BTreeSet<LocalId>,
    /// The locals that have a stack copy here, and the fields that may move out of it. `None` is any.
    stack_copies: BTreeMap<LocalId, Vec<Option<syn::Member>>>,
    /// The locals that have a stack copy here, or may get one from a call on a field.
    may_be_copied: BTreeSet<LocalId>,
    /// The mentions in closures that are spelled as the stack copy.
    from_stack_copy: Vec<Ident>,
    /// Each `x` of an `x.field.method()` that may consume the field.
    asked: Vec<Ident>,
    /// How many closures are around this code. Inside one nothing moves out of a slot, since a
    /// closure takes its captures when it is made.
    closure_depth: usize,
    /// What the macros in the current temporary scope need bound around it.
    bindings: Vec<Binding>,
    changes: view_borrows::Changes,
    /// The code is in a tail whose temporaries outlive the locals of its block.
    is_in_lasting_tail: bool,
    /// What has to be declared ahead of the current statement.
    declarations: Vec<Stmt>,
    /// The slots for what a pattern leaves that no pattern has needed so far.
    unused_remainders: BTreeSet<LocalId>,
    /// The checks that go to the end of the twin.
    postponed: Vec<postponed::Check>,
    advice: advice::Advice,
    /// How many calls have been written both ways.
    probes: usize,
    /// The code is an argument of such a call.
    is_in_probe: bool,
}

impl<'a> Speller<'a> {
    fn new(
        program: Program<'a>,
        plan: &'a Plan<'a>,
        remainders: &'a Remainders,
        cx: &'a mut Context,
    ) -> Self {
        let names = match program {
            Program::Machine => &plan.storage.names,
            Program::Twin(_) => &plan.storage.twin_names,
        };
        let (on_stack, lent, stack_copies, from_stack_copy, asked, bindings, declarations) =
            Default::default();
        let (it, advice) = (cx.names.shared("it"), advice::Advice::new(plan, cx));
        Self {
            program,
            plan,
            remainders,
            names,
            cx,
            it,
            on_stack,
            lent,
            stack_copies,
            may_be_copied: BTreeSet::new(),
            from_stack_copy,
            asked,
            closure_depth: 0,
            bindings,
            changes: Default::default(),
            is_in_lasting_tail: false,
            declarations,
            unused_remainders: remainders.values().map(|remainder| remainder.slot).collect(),
            postponed: Vec::new(),
            advice,
            probes: 0,
            is_in_probe: false,
        }
    }

    fn is_twin(&self) -> bool {
        matches!(self.program, Program::Twin(_))
    }

    /// Respells an arm, or the whole twin.
    fn body(&mut self, block: &mut Block) {
        if let Some(binding) = self.bindings_of(|this| this.block(block)).first() {
            self.cx.fault(format!("a macro has not been given `{}`", binding.name));
        }
    }

    /// A name that is neither a slot nor bound in this arm could mean something else than in the twin.
    fn refuse_unbound_locals(&mut self, arm: &mut Block, output: Option<LocalId>) {
        let whole = ir::block_expr(std::mem::replace(arm, ir::block(Vec::new())));
        for local in self.cx.free_locals(&whole) {
            if !self.is_slot(local)
                && self.cx[local].origin != Origin::Captured
                && Some(local) != output
            {
                self.cx.fault(format!("`{}` is not kept across a suspension", self.cx[local].name));
            }
        }
        if let Expr::Block(whole) = whole {
            *arm = whole.block;
        }
    }

    fn is_slot(&self, local: LocalId) -> bool {
        self.plan.storage.is_slot(local)
            && !self.on_stack.contains_key(&local)
            && !self.lent.contains(&local)
    }

    /// The name of a local's slot, or in the twin that of the local itself.
    fn slot(&self, local: LocalId, at: Span) -> Expr {
        let own = self.plan.storage.slot_names.get(&local).filter(|_| !self.is_twin());
        let name = own.or(self.names.get(&local)).unwrap_or(&self.cx[local].name);
        ir::path(respanned(name, name.span().located_at(at)))
    }

    /// The address of a local in the machine. A probe's closures must capture the slot instead, since the
    /// auto traits of a pointer would change its answer.
    fn pointer(&self, local: LocalId, at: Span) -> Expr {
        if self.is_in_probe || !self.plan.storage.slot_names.contains_key(&local) {
            return ir::method_call(self.slot(local, at), "ptr", at, []);
        }
        let name = &self.names[&local];
        ir::path(respanned(name, name.span().located_at(at)))
    }

    /// The names of the machine's slots and pointers, which nothing may hide.
    fn slot_names(&self) -> impl Iterator<Item = &Ident> {
        let storage = self.plan.storage;
        let pointers = storage.names.iter().filter(|(local, _)| storage.is_slot(**local));
        pointers.map(|(_, name)| name).chain(storage.slot_names.values())
    }

    fn may_move(&self, mention: Mention) -> bool {
        mention.usage != Usage::Again
            && self.closure_depth == 0
            && !self.cx[mention.local].hint.is_copy()
    }

    /// Whether a use by value is a [`Leaf::Get`].
    fn is_got(&self, mention: Mention) -> bool {
        self.is_slot(mention.local)
            && !self.may_move(mention)
            && self.cx[mention.local].is_owned
            && self.closure_depth == 0
            && !self.stack_copies.contains_key(&mention.local)
    }
}
