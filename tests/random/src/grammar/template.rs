//! The notation of the grammar: Rust text with `$directives`, expanded from left to right.
//!
//! A directive's type is a name from `Ty::named`, or `T` for the type being generated, or `R` for
//! the function's return type. A directive that prints nothing swallows the space after it.

use crate::edition::Edition;
use crate::ty::Ty;

/// What a template does with a place.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// `$see:ty` borrows a place.
    See,
    /// `$edit:ty` borrows a place mutably.
    Edit,
    /// `$set:ty` assigns to a place, which the right-hand side may still use.
    Set,
    /// `$take:ty` moves or copies a local.
    Take,
    /// `$part:ty` moves a field out of a local.
    Part,
    /// `$away:ty` moves a `mut` local that the template puts back, so it works in a loop.
    Away,
    /// `$reset:ty` assigns to a `mut` local, even one that was moved.
    Reset,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Text(&'static str),
    /// `$ty`: an expression.
    Expression(Ty),
    /// `$arg:ty`: an expression that neither suspends nor breaks out, for a macro's arguments.
    Argument(Ty),
    /// `$oneof[a|b]`: one of these texts.
    OneOf(&'static str),
    /// `$type`: how `T` is written.
    Spelling,
    /// `$id`: a number that the body has not used yet.
    Number,
    /// `$stmts`: up to a few statements.
    Statements,
    /// `$pause`: a statement that suspends.
    Pause,
    /// `$yield`: a `yield_value!` with its operand, if the function yields.
    Yield,
    /// `${` and `$}`: a scope and its braces. `$block` and `$block:ty` are short for a whole one.
    Open,
    Close,
    Place(Access, Ty),
    /// `$pick:ty`: as `$take`, but prints nothing.
    Pick(Ty),
    /// `$let:ty`: a binding, perhaps `mut`, perhaps shadowing. It is not in scope until `$in`.
    Binding(Ty),
    /// `$var:ty` and `$mutvar:ty`: a binding that shadows nothing, for use as `$0`.
    Variable {
        ty: Ty,
        is_mut: bool,
    },
    /// `$name`: a new name, of any type, which never comes into the scope of other templates.
    Name,
    /// `$0`, `$1`: the first and second binding, name, place or choice of this template, again.
    Again(usize),
    /// `$in`: the bindings so far come into scope.
    In,
    /// `$fork`: branches start here.
    Fork,
    /// `$or`: the next branch starts, without the bindings and moves of the one before.
    Or,
    /// `$test`: a match guard, which may not move or change anything outside it.
    Test,
    /// `$label`: perhaps a label for the loop that follows.
    Label,
    /// `$repeat`: what follows runs many times, so it moves nothing from outside.
    Repeat,
    /// `$looping` and `$looping:ty`: the loop's body starts; `break` takes a value of that type.
    Looping(Option<Ty>),
    /// `$named:ty`: the label of a block.
    Named(Ty),
    /// `$here`: the template's own label, if it has one.
    Here,
    /// `$jump`: a `break`, `continue` or `return`.
    Jump,
    /// `$leaving`: the rest of the template returns, so its moves do not count afterwards.
    Leaving,
    /// `$enclose`: the rest is a closure or an async block, which captures and cannot suspend.
    /// `$consume` is the same for one that runs once, and so may move what it captures.
    Enclose {
        runs_once: bool,
    },
    /// `$move`: perhaps `move`, for the `$enclose` or `$consume` that follows.
    Move,
    /// `$quiet`: the rest neither suspends nor breaks out.
    Quiet,
    /// `$rare`: the macro may have to refuse the template, so only a few bodies use it.
    Rare,
    /// `$since2021` and `$since2024`: the template applies only from that edition on.
    Since(Edition),
    /// `$returns:ty`: the template applies only in a function of that type, outside closures.
    Returns(Ty),
    /// `$resumes:ty`: the template applies only where a yield has that type.
    Resumes(Ty),
    /// `$awaits`: the template applies only in a future or a stream.
    Awaits,
    /// `$lent`: the template names a context, so it applies in no stream, and outside closures.
    Lent,
}

impl Piece {
    /// Whether the piece expands to further templates.
    pub fn recurses(self) -> bool {
        use Piece::*;
        matches!(self, Expression(_) | Argument(_) | Statements | Test | Jump)
    }

    fn is_silent(self) -> bool {
        use Piece::*;
        matches!(
            self,
            Pick(_)
                | In
                | Fork
                | Or
                | Label
                | Repeat
                | Looping(_)
                | Named(_)
                | Leaving
                | Enclose { .. }
                | Move
                | Quiet
                | Rare
                | Since(_)
                | Returns(_)
                | Resumes(_)
                | Awaits
                | Lent
        )
    }
}

/// What `T` and `R` stand for.
#[derive(Clone, Copy)]
pub struct Types {
    pub wanted: Ty,
    pub returned: Ty,
}

impl Types {
    fn named(self, name: &str) -> Ty {
        match name {
            "T" => self.wanted,
            "R" => self.returned,
            _ => Ty::named(name).unwrap_or_else(|| panic!("`{name}` is no directive or type")),
        }
    }
}

pub fn parse(template: &'static str, types: Types) -> Vec<Piece> {
    let mut chunks = template.split('$');
    let mut pieces = Vec::from_iter(chunks.next().map(Piece::Text));
    for chunk in chunks {
        let (name, mut rest) = word(chunk);
        let mut ty = None;
        if let Some(typed) = rest.strip_prefix(':').filter(|r| r.starts_with(char::is_alphabetic)) {
            let (name, after) = word(typed);
            (ty, rest) = (Some(types.named(name)), after);
        }
        if name == "block" {
            pieces.extend([Piece::Open, Piece::Statements]);
            pieces.extend(ty.map(Piece::Expression));
            pieces.push(Piece::Close);
        } else if name == "oneof" {
            let (choices, after) = rest[1..].split_once(']').expect("`$oneof[` is closed");
            pieces.push(Piece::OneOf(choices));
            rest = after;
        } else if let Some(edition) = name.strip_prefix("since") {
            pieces.push(Piece::Since(edition.parse().expect("`$since` names an edition")));
        } else {
            pieces.push(directive(name, ty, types));
        }
        if pieces.last().is_some_and(|piece| piece.is_silent()) {
            rest = rest.strip_prefix(' ').unwrap_or(rest);
        }
        pieces.push(Piece::Text(rest));
    }
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}

fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()).max(1))
}

fn directive(name: &str, ty: Option<Ty>, types: Types) -> Piece {
    match (name, ty) {
        ("{", None) => Piece::Open,
        ("}", None) => Piece::Close,
        ("type", None) => Piece::Spelling,
        ("id", None) => Piece::Number,
        ("stmts", None) => Piece::Statements,
        ("pause", None) => Piece::Pause,
        ("yield", None) => Piece::Yield,
        ("awaits", None) => Piece::Awaits,
        ("lent", None) => Piece::Lent,
        ("in", None) => Piece::In,
        ("fork", None) => Piece::Fork,
        ("or", None) => Piece::Or,
        ("test", None) => Piece::Test,
        ("label", None) => Piece::Label,
        ("repeat", None) => Piece::Repeat,
        ("here", None) => Piece::Here,
        ("jump", None) => Piece::Jump,
        ("leaving", None) => Piece::Leaving,
        ("enclose", None) => Piece::Enclose { runs_once: false },
        ("consume", None) => Piece::Enclose { runs_once: true },
        ("move", None) => Piece::Move,
        ("quiet", None) => Piece::Quiet,
        ("rare", None) => Piece::Rare,
        ("name", None) => Piece::Name,
        ("arg", Some(ty)) => Piece::Argument(ty),
        ("looping", value) => Piece::Looping(value),
        ("see", Some(ty)) => Piece::Place(Access::See, ty),
        ("edit", Some(ty)) => Piece::Place(Access::Edit, ty),
        ("set", Some(ty)) => Piece::Place(Access::Set, ty),
        ("take", Some(ty)) => Piece::Place(Access::Take, ty),
        ("part", Some(ty)) => Piece::Place(Access::Part, ty),
        ("away", Some(ty)) => Piece::Place(Access::Away, ty),
        ("reset", Some(ty)) => Piece::Place(Access::Reset, ty),
        ("pick", Some(ty)) => Piece::Pick(ty),
        ("let", Some(ty)) => Piece::Binding(ty),
        ("var", Some(ty)) => Piece::Variable { ty, is_mut: false },
        ("mutvar", Some(ty)) => Piece::Variable { ty, is_mut: true },
        ("named", Some(ty)) => Piece::Named(ty),
        ("returns", Some(ty)) => Piece::Returns(ty),
        ("resumes", Some(ty)) => Piece::Resumes(ty),
        (_, Some(_)) => panic!("`${name}` takes no type"),
        (_, None) => {
            name.parse().map_or_else(|_| Piece::Expression(types.named(name)), Piece::Again)
        }
    }
}
