//! A function as a flat list of instructions, for a learner to step through. Nothing is evaluated: an
//! instruction says which line runs, which local starts or ends, or which way there is to choose.
//!
//! ```text
//! let a = open(); if ok { a.send().await; }  →  Line Start(a) Branch(ok) Line Start(child) Suspend End(child) End(a)
//! ```
//!
//! No compiler checks this list, so it may go by convention: it takes `into_iter` or `unwrap` to consume.

mod build;
mod composed;
mod facts;
mod moves;
mod shapes;
mod written;

pub(super) use build::{Built, build};
pub(super) use facts::{Facts, facts_at_suspensions, lines_from};
pub(super) use moves::is_plain;

/// It runs from its first instruction, which is the suspension before the first poll.
pub struct Flow {
    /// `Local` and `State` are indices of these locals, and of the machine's arms.
    pub instructions: Vec<Instruction<usize, usize>>,
    /// Those that a learner can know.
    pub locals: Vec<FlowLocal>,
}

/// A local of a [`Flow`].
pub struct FlowLocal {
    /// As in the outline.
    pub name: String,
    /// What it is, if the user has not named it.
    pub meaning: Option<String>,
    /// For a temporary or an operand, the expression that made it.
    pub holds: Option<syn::Expr>,
    /// It is neither a number nor a reference, as far as the source says.
    pub may_have_destructor: bool,
}

/// One step of a [`Flow`].
#[derive(Clone)]
pub enum Instruction<Local, State> {
    /// This line of the source runs.
    Line(usize),
    /// The local gets a value. If it had one, that drops.
    Start(Local),
    /// The local is borrowed.
    Borrow(Local),
    /// The local's value is moved away.
    Move(Local),
    /// The local is passed to `drop`. Unlike an end, that leaves its scope open.
    Drop(Local),
    /// The local, or a part of it, may be moved. Only its type could tell.
    MayMove(Local),
    /// The scopes of these locals end, in this order. Those that have a value drop.
    End(Vec<Local>),
    /// Goes on at this index.
    Jump(usize),
    /// Goes on where the chosen way says.
    Branch {
        /// The line of what decides.
        line: usize,
        /// What decides, with its code in backticks.
        question: String,
        /// The ways on.
        choices: Vec<Choice>,
    },
    /// The machine rests in this state. At an await it does only if the child is pending.
    Suspend {
        /// The index of its arm.
        state: State,
        /// The locals in scope, in the order in which they would drop.
        in_scope: Vec<Local>,
    },
    /// The function has returned.
    Return,
    /// The function has panicked.
    Panic,
}

/// One way on from a branch.
#[derive(Clone)]
pub struct Choice {
    /// With its code in backticks.
    pub label: String,
    /// The index of its first instruction.
    pub start: usize,
}

impl<Local, State> Instruction<Local, State> {
    /// The indices that may follow, if this one is at `index`.
    fn successors(&self, index: usize) -> Vec<usize> {
        match self {
            Self::Jump(to) => vec![*to],
            Self::Branch { choices, .. } => choices.iter().map(|choice| choice.start).collect(),
            Self::Return | Self::Panic => Vec::new(),
            _ => vec![index + 1],
        }
    }

    /// The same instruction in other terms. One about a local that has none jumps to the next.
    pub(super) fn map<L, S>(
        self,
        index: usize,
        local: impl Fn(Local) -> Option<L>,
        state: impl Fn(State) -> S,
    ) -> Instruction<L, S> {
        let all = |locals: Vec<Local>| locals.into_iter().filter_map(&local).collect();
        let mapped = match self {
            Self::Line(line) => Some(Instruction::Line(line)),
            Self::Start(it) => local(it).map(Instruction::Start),
            Self::Borrow(it) => local(it).map(Instruction::Borrow),
            Self::Move(it) => local(it).map(Instruction::Move),
            Self::Drop(it) => local(it).map(Instruction::Drop),
            Self::MayMove(it) => local(it).map(Instruction::MayMove),
            Self::End(locals) => Some(Instruction::End(all(locals))),
            Self::Jump(to) => Some(Instruction::Jump(to)),
            Self::Branch { line, question, choices } => {
                Some(Instruction::Branch { line, question, choices })
            }
            Self::Suspend { state: at, in_scope } => {
                Some(Instruction::Suspend { state: state(at), in_scope: all(in_scope) })
            }
            Self::Return => Some(Instruction::Return),
            Self::Panic => Some(Instruction::Panic),
        };
        mapped.unwrap_or(Instruction::Jump(index + 1))
    }
}
