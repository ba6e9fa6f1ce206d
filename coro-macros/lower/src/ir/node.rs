//! What a marker stands for.

use proc_macro2::{Span, TokenStream};
use syn::Ident;

use super::{LocalId, Mention};
use crate::syntax::source::Source;

#[derive(Clone)]
pub enum Node {
    // Made by `desugar`.
    /// A suspension. Its operand is the future or the yielded value, if it has one.
    Wait(Wait),
    /// A standard macro. Its operands are its arguments, with `&` before those that it borrows.
    Standard(StandardMacro),
    /// Any other macro. Its first operands borrow each local that it names.
    Unknown(UnknownMacro),
    /// Its operand as a value, even if that is a place.
    Value,

    // Made by `resolve`.
    /// What the first resume brings.
    Input,
    Local(Mention),

    // Made by `moves`.
    /// The local gets a stack copy on the stack, unless the values in its operand are all `Copy`.
    StackCopy(LocalId),

    // Made by `temporaries`.
    /// A value that is used as a place.
    Temporary(Temporary),

    // Made by `normalise`.
    /// Leaves the block of this target, or starts its loop again.
    Jump(Target),
    /// Its operand, which has to be of type `()`.
    Unit,
    /// In a view, stands for the binding that is its second operand, of the scrutinee that is its first.
    Alias,
    /// Stores the value of a block or a branch.
    Write(LocalId),
    /// The value that was written is now the local's to drop.
    AssumeInit(LocalId),
    /// Stores the operand of an `await_task!`.
    Start(LocalId),
    /// Hands the operand of a `yield_value!` to the caller.
    Send,
    /// Stores the iterator of a `for` loop.
    Iterate(LocalId),
    /// The next item of that iterator, which is its operand.
    Next,
    /// The receiver of its operand, a call, evaluated ahead of the arguments.
    Receiver,
    /// A closure around its operand. It is never called, and only there for rustc to infer types from.
    NeverRun,
    /// Its operand, `infer_from(|| match chain { it => check })`, which only has to compile. A machine in place
    /// leaves it to the lowered twin.
    Proof,
    /// As the guard of a `match`'s only arm: the bindings name parts of the scrutinee, in place.
    View,
    /// Cannot be reached.
    Never,
    /// Evaluates the operand, drops its temporaries, and then drops these locals, even on `?` or a
    /// panic.
    EndWithStatement(Vec<LocalId>),
    /// The scopes of these locals end. They are listed oldest first.
    End(Vec<LocalId>),

    // Made by `cut`.
    /// The scopes of `ends` end first.
    Goto {
        target: Target,
        ends: Vec<LocalId>,
    },
    /// Where the local's stack copy is declared, if it gets one.
    Reserve(LocalId),
    /// As the first statement of a block: the scopes of these locals end with it, however it is left. The
    /// lowered twin has it without locals, where that block of the step starts.
    EndWithBlock(Vec<LocalId>),

    // Made for the lowered twin.
    /// Declares these slots as plain locals, oldest first.
    Declare(Vec<LocalId>),
    /// Awaits the child of this suspension, or what stands for a yield.
    Resume(Target),
}

/// A place that `normalise` jumps to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target(pub usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WaitKind {
    /// `await_task!`
    Await,
    /// `yield_now!`
    Turn,
    /// A `wait_until!` whose condition is false.
    Spin,
    /// `yield_value!`
    Value,
}

#[derive(Clone)]
pub struct Wait {
    pub kind: WaitKind,
    pub source: Source,
    /// The source of the operand.
    pub awaited: String,
    /// The word that best says what is awaited: `read` for `socket.read(&mut buf)`.
    pub subject: String,
    /// That of the macro's name, or of the word `await`.
    pub span: Span,
    /// Those of its first token and its last.
    pub start: Span,
    pub end: Span,
    /// It is written `future.await`.
    pub is_postfix: bool,
    /// Where the function goes on afterwards. Set by `normalise`.
    pub resume: Option<Target>,
    pub call: Option<CombinatorCall>,
}

/// An operand such as `timeout(limit, socket.read(buf))`, as it was written.
#[derive(Clone)]
pub struct CombinatorCall {
    pub combinator: &'static str,
    pub arguments: Vec<WrittenArgument>,
}

#[derive(Clone)]
pub struct WrittenArgument {
    pub text: String,
    pub call: Option<CombinatorCall>,
}

#[derive(Clone)]
pub struct StandardMacro {
    /// Without its arguments.
    pub call: syn::Macro,
    pub arguments: Vec<Argument>,
    /// The temporaries of its arguments drop inside it.
    pub is_temporary_scope: bool,
    /// It may leave some arguments unevaluated.
    pub is_conditional: bool,
    /// Its value is `()`, or it never returns.
    pub is_unit: bool,
    /// `assert!` quotes its condition, so it needs this once that is spelled differently.
    pub default_message: Option<String>,
}

#[derive(Clone)]
pub enum Argument {
    /// Not an operand, such as a format string.
    Verbatim(TokenStream),
    Value,
    /// The length in `vec![value; length]`.
    Length,
    /// With its name, if it has one.
    Borrowed(Option<Ident>),
    /// A name in the format string.
    Captured(Ident),
    /// The value of `pin!`, which its operand borrows.
    Pinned,
}

#[derive(Clone)]
pub struct UnknownMacro {
    pub call: syn::Macro,
    /// The name that each operand has in its tokens.
    pub names: Vec<Ident>,
    /// The function's own macros that it may call, if they name its locals. They are repeated at the
    /// call, since only there do the names have their bindings.
    pub definitions: Vec<syn::ItemMacro>,
    /// Its last argument is an error that it may consume. That is one more operand, and not in `call`.
    pub has_error: bool,
    /// It is a statement that gets braces of its own, since a suspension follows or it names a slot. The source
    /// twin proves that it declares nothing that should outlive them.
    pub is_enclosed: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Temporary {
    /// A `let` extends its life to the end of the block.
    pub is_extended: bool,
    /// Set by `normalise` if it may be alive at a suspension.
    pub local: Option<LocalId>,
    /// It is a `..base`, of which only the overridden fields are left. Set by `normalise`.
    pub is_kept_base: bool,
    /// It is a scrutinee, and drops as soon as its `match` ends.
    pub ends_with_match: bool,
}

impl Node {
    /// The local that it gives a stack copy to.
    pub fn stack_copy_of(&self) -> Option<LocalId> {
        if let Self::StackCopy(local) = self { Some(*local) } else { None }
    }

    /// The local that it names or gives a value to.
    pub fn local(&self) -> Option<LocalId> {
        match self {
            Self::Local(mention) => Some(mention.local),
            Self::Temporary(temporary) => temporary.local,
            Self::Iterate(local) | Self::Start(local) | Self::Write(local) => Some(*local),
            _ => None,
        }
    }
}
