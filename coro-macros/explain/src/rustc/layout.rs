//! A future's bytes, state by state.

use std::ops::Range;

use coro_lower::{ArmInfo, ArmKind};

use crate::machine::{Excerpt, Machine, is_label};

/// The futures of a file or of a crate, as one build laid them out.
pub struct Sizes {
    pub(crate) title: String,
    pub(crate) is_crate: bool,
    /// A file's are in the order of its source, and a crate's are largest first.
    pub(crate) layouts: Vec<Layout>,
    /// The functions that were asked for and have no layout, each as a message with its place.
    pub(crate) missing: Vec<String>,
}

/// One instantiation of a function.
#[derive(Clone, PartialEq, Eq)]
pub struct Layout {
    /// Such as `Type::name`.
    pub path: String,
    /// `path` is its own, and not that of a function in which a macro has made it.
    pub is_written: bool,
    /// Such as `<u8>`, or empty.
    pub generics: String,
    /// The name of the future's type, with whole paths.
    pub full_type: String,
    pub file: String,
    /// The function's first line, as in its [`Machine`], or that of the block.
    pub line: usize,
    pub origin: Origin,
    pub bytes: u64,
    pub states: Vec<State>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    AsyncFn,
    /// Also what `#[tokio::main]` and `#[async_trait]` make of a function's body.
    AsyncBlock,
    /// The future that a call of the closure returns.
    AsyncClosure,
    /// `#[async_fn]` or `#[generator]`.
    Macro,
}

#[derive(Clone, PartialEq, Eq)]
pub struct State {
    pub name: String,
    pub kind: StateKind,
    /// Unknown if it is in another file, as in a macro's definition.
    pub line: Option<usize>,
    /// In the order of their offsets.
    pub fields: Vec<Field>,
    /// What the state keeps, but of which the debug info has only the name.
    pub undescribed: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateKind {
    Unresumed,
    Suspend,
    /// A variant of our own enum, which has the name of its arm.
    Variant,
    /// Stands for all the states of a frame that has the same fields in each.
    Every,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub ty: String,
    /// `ty` with whole paths.
    pub full_type: String,
    /// For an awaited future, the crate's own that it is or wraps.
    pub child: Option<Child>,
    pub offset: u64,
    pub bytes: u64,
    pub role: Role,
}

/// Stands for a [`Layout`], which need not be among those that are shown.
#[derive(Clone, PartialEq, Eq)]
pub struct Child {
    pub name: String,
    pub file: String,
    pub line: usize,
    bytes: u64,
}

impl From<&Layout> for Child {
    fn from(layout: &Layout) -> Self {
        Self {
            name: layout.name(),
            file: layout.file.clone(),
            line: layout.line,
            bytes: layout.bytes,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An argument, or what a block captures. It has its bytes in every state.
    Upvar,
    /// The local that the first poll moves an argument to.
    MovedUpvar,
    Local,
    Awaitee,
    Temporary,
    DropFlag,
    Discriminant,
}

impl Layout {
    pub fn name(&self) -> String {
        let kind = match self.origin {
            Origin::AsyncBlock if !self.is_written => "async block in ",
            Origin::AsyncClosure if !self.is_written => "async closure in ",
            _ => "",
        };
        format!("{kind}{}{}", self.path, self.generics)
    }

    /// The first of those that use the most bytes.
    pub fn largest_state(&self) -> Option<&State> {
        self.states.iter().rev().max_by_key(|state| state.bytes())
    }

    pub fn is_of(&self, path: &str, source: &Excerpt) -> bool {
        self.path == path && self.line == source.first_line
    }

    /// The index of the arm of `machine` that stands for `self.states[index]`.
    pub fn arm_of(&self, index: usize, machine: &Machine) -> Option<usize> {
        let state = &self.states[index];
        let arms = |wanted: &dyn Fn(&ArmInfo) -> bool| {
            Vec::from_iter((0..machine.arms.len()).filter(|&arm| wanted(&machine.arms[arm])))
        };
        match state.kind {
            StateKind::Every => None,
            StateKind::Unresumed => arms(&|arm| arm.kind == ArmKind::Start).pop(),
            StateKind::Variant => arms(&|arm| !is_label(arm) && arm.name == state.name).pop(),
            StateKind::Suspend => {
                // The awaits of one line pair off in order, if both sides have as many. So do those that
                // have no line, as in a `select!`, with ours on the lines that no state has.
                let is_on_line = |line| match state.line {
                    Some(own) => line == own,
                    None => self.states[1..].iter().all(|other| other.line != Some(line)),
                };
                let is_rival =
                    |other: &&State| (other.kind, other.line) == (state.kind, state.line);
                let ours =
                    arms(&|arm| matches!(arm.kind, ArmKind::Await { .. }) && is_on_line(arm.line));
                let earlier = self.states[..index].iter().filter(is_rival).count();
                (ours.len() == self.states.iter().filter(is_rival).count()).then(|| ours[earlier])
            }
        }
    }
}

impl State {
    /// What its fields take, without padding.
    pub fn bytes(&self) -> u64 {
        self.fields.iter().map(|field| field.bytes).sum()
    }
}

impl Field {
    pub fn range(&self) -> Range<u64> {
        self.offset..self.offset + self.bytes
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.offset.max(other.offset) < self.range().end.min(other.range().end)
    }

    /// Its name, or what it is if the source gives it none.
    pub fn label(&self) -> &str {
        match self.role {
            Role::Upvar | Role::MovedUpvar | Role::Local => &self.name,
            Role::Awaitee => "(awaited)",
            Role::Temporary => "(temporary)",
            Role::DropFlag => "(drop flag)",
            Role::Discriminant => "(discriminant)",
        }
    }

    /// What its label leaves unsaid.
    pub fn remark(&self, origin: Origin) -> Option<&'static str> {
        match (self.role, origin) {
            (Role::Upvar, Origin::AsyncBlock) => Some("captured"),
            (Role::Upvar, Origin::AsyncFn) => Some("argument"),
            (Role::Upvar, Origin::AsyncClosure) => Some("argument or capture"),
            (Role::MovedUpvar, _) => Some("second copy"),
            _ => None,
        }
    }
}

/// Such as `1 byte` or `4,104 bytes`.
pub fn byte_count(bytes: u64) -> String {
    format!("{} {}", grouped(bytes), if bytes == 1 { "byte" } else { "bytes" })
}

pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
