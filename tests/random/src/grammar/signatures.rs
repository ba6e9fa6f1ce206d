//! Parameters, and the types that are returned and yielded.

use super::Rule;
use crate::ty::Ty;

pub const RETURNS: &[(u32, Ty)] =
    &[(2, Ty::Unit), (2, Ty::Num), (2, Ty::Loud), (2, Ty::Option), (2, Ty::Result)];

/// A `Ref` is `&'static Loud`, so that it is a mistake to yield a borrow of a local.
pub const YIELDS: &[(u32, Ty)] = &[(5, Ty::Loud), (2, Ty::Num), (1, Ty::Ref), (1, Ty::Job)];

/// The `#[resume]` parameter.
pub const INPUTS: &[Rule] =
    &[(6, "$let:loud: Loud$in"), (1, "_: Loud"), (1, "ref $var:ref: Loud$in")];

pub struct Receiver {
    pub declaration: &'static str,
    pub ty: Ty,
    pub argument: &'static str,
}

const OWNED: &str = "Host { item: loud(103), count: 1 }";
const LEAKED: &str = "Box::leak(Box::new(Host { item: loud(103), count: 1 }))";

pub const RECEIVERS: &[Receiver] = &[
    Receiver { declaration: "self", ty: Ty::Host, argument: OWNED },
    Receiver { declaration: "mut self", ty: Ty::Host, argument: OWNED },
    Receiver { declaration: "&self", ty: Ty::HostRef, argument: LEAKED },
    Receiver { declaration: "&mut self", ty: Ty::HostMut, argument: LEAKED },
];

pub struct ParameterRule {
    pub template: &'static str,
    pub argument: &'static str,
}

const fn passing(argument: &'static str, template: &'static str) -> ParameterRule {
    ParameterRule { template, argument }
}

/// A function takes each at most once, so no two borrow the same thing from the caller.
pub const PARAMETERS: &[ParameterRule] = &[
    passing("loud(104)", "$let:loud: Loud"),
    passing("loud(105)", "$let:loud: Loud"),
    passing("loud(106)", "$let:loud: Loud"),
    passing("loud(107)", "_: Loud"),
    passing("7", "$let:num: u32"),
    passing("flip()", "$let:bool: bool"),
    passing("maybe(loud(108))", "$let:option: Option<Loud>"),
    passing("vec![loud(109), loud(110)]", "$let:list: Vec<Loud>"),
    passing("(loud(111), loud(112), loud(113))", "($let:loud, _, $let:loud): (Loud, Loud, Loud)"),
    passing(
        "Pair { left: loud(114), right: loud(115), count: 2 }",
        "$rare Pair { right: $let:loud, count: $let:num, .. }: Pair",
    ),
    passing(
        "Pair { left: loud(118), right: loud(119), count: 2 }",
        "Pair { right: $let:loud, count: $let:num, left: $let:loud }: Pair",
    ),
    passing("loud(116)", "ref $var:ref: Loud"),
    passing("&lent.shared", "$let:ref: &Loud"),
    passing("&mut lent.unique", "$let:mut: &mut Loud"),
    passing("&mut lent.number", "$let:counter: &mut u32"),
    passing("&lent.text", "$let:str: &str"),
    passing("lent.shared.guard()", "$let:guard: Guard<'_>"),
    passing("note", "$mutvar:closure: impl FnMut(u32) -> u32"),
    passing("digest(loud(117))", "$let:future: impl Future<Output = u32>"),
];
