//! Expressions, by type.
//!
//! No rule indexes a nested array with a suspension: rustc miscompiles that in native async.

use super::Rule;
use crate::ty::Ty;

/// Suspensions that fit wherever a `T` does.
pub const SUSPENDING: &[Rule] = &[
    (14, "await_task!(later($T))"),
    (2, "await_task!(ready($T))"),
    (1, "await_task!(Deferred($T))"),
    (3, "${ $pause $T $}"),
];

/// The same, in a function that yields.
pub const YIELDING: &[Rule] = &[
    (12, "$resumes:T $yield"),
    (2, "keep_first($T, $yield)"),
    (2, "keep_second($yield, $T)"),
    (1, "${ $yield; $T $}"),
];

/// What `$yield` stands for.
pub fn yielding(item: Ty) -> &'static [Rule] {
    match item {
        Ty::Loud => &[
            (6, "yield_value!($loud)"),
            (2, "yield_value!(loud($id))"),
            (2, "yield_value!(Loud::clone($view))"),
        ],
        Ty::Num => &[(3, "yield_value!($num)"), (1, "yield_value!(pass(loud($id)).peek())")],
        Ty::Job => &[
            (6, "yield_value!(Box::new(|| note($id)))"),
            (4, "yield_value!(Box::new(move || $take:loud.peek()))"),
            // These borrow what the local points at, so they may outlive it and the machine.
            (2, "$since2021 ${ let $name = &*leaked(); yield_value!(Box::new(|| $0.peek())) $}"),
            (
                1,
                "$since2021 ${ for $name in [&*leaked(), &*leaked()] \
                 ${ yield_value!(Box::new(|| $0.peek())); $}\nyield_value!(Box::new(|| note($id))) $}",
            ),
        ],
        _ => &[
            (8, "yield_value!(leaked())"),
            (4, "yield_value!(keep_second($view, &*leaked()))"),
            // Most of these borrow a local or a temporary, and must not compile.
            (3, "yield_value!($view)"),
        ],
    }
}

/// Control flow that gives a `T`.
pub const BRANCHING: &[Rule] = &[
    (4, "$block:T"),
    (6, "if $bool $fork $block:T else $or $block:T"),
    (2, "if let Some($let:loud) = $option $fork $in $block:T else $or $block:T"),
    (1, "$since2024 if let Some($let:loud) = $option $in && $bool $block:T else $or $block:T"),
    (2, "match $option $fork ${ Some($let:loud) $in => $T,\n$or None => $T, $}"),
    (2, "match $num % 3 $fork ${ 0 => $T,\n$or $let:num $in if $test => $T,\n$or _ => $T, $}"),
    (1, "match $result $fork ${ Ok($let:loud) $in => $T,\n$or Err(_) => $T, $}"),
    (1, "match $bool ${ true => $T,\nfalse => $jump, $}"),
    (1, "if $bool $block:T else ${ $stmts $jump $}"),
];

/// Control flow that gives a `T` from deep inside, where a borrow would dangle.
pub const BREAKING: &[Rule] = &[
    (2, "$label loop $repeat ${ if !fuel() ${ break $here $T; $}\n$looping:T $stmts $}"),
    (2, "$named:T ${ $stmts if $bool ${ break $here $T; $}\n$stmts $T $}"),
    (1, "$rare ($T, $loud).0"),
];

pub fn of(ty: Ty) -> &'static [Rule] {
    match ty {
        Ty::Num => NUM,
        Ty::Bool => BOOL,
        Ty::Loud => LOUD,
        Ty::Unit => &[(1, "drop($loud)"), (1, "yield_now!()"), (1, "$set:num = $num")],
        Ty::Option => &[
            (8, "$take:option"),
            (5, "Some($loud)"),
            (5, "maybe($loud)"),
            (1, "None::<Loud>"),
            (3, "$edit:option.take()"),
            (3, "$edit:list.pop()"),
            (1, "$option.map(pass)"),
            (1, "$option.or($option)"),
            (1, "$result.ok()"),
            (1, "$bool.then(|| $enclose $loud)"),
        ],
        Ty::Result => &[
            (6, "$take:result"),
            (4, "Ok::<Loud, Fault>($loud)"),
            (1, "Err::<Loud, Fault>(Fault($loud))"),
            (4, "attempt($loud).map_err(Fault)"),
            (1, "$option.ok_or(Fault($loud))"),
        ],
        Ty::Pair => &[
            (5, "$take:pair"),
            (4, "Pair { left: $loud, right: $loud, count: $num }"),
            (2, "Pair { count: $num, right: $loud, left: $loud }"),
            (1, "$rare Pair { right: $loud, ..$pair }"),
        ],
        Ty::Tuple => &[(1, "$take:tuple"), (1, "($loud, $num)")],
        Ty::Shape => &[
            (6, "$take:shape"),
            (1, "Shape::Empty"),
            (3, "Shape::One($loud)"),
            (3, "Shape::Two { second: $loud, first: $loud }"),
        ],
        Ty::Boxed => &[(1, "$take:boxed"), (1, "Box::new($loud)")],
        Ty::List => &[
            (6, "$take:list"),
            (5, "vec![$loud, $loud]"),
            (1, "vec![$loud;$num as usize % 2 + 1]"),
            (1, "Vec::from([$loud, $loud])"),
            (1, "$list.into_iter().map(pass).collect::<Vec<_>>()"),
        ],
        Ty::Array => &[(3, "$take:array"), (3, "[$num, $num, $num]"), (1, "[$num;3]")],
        Ty::Text => TEXT,
        Ty::Ref => &[
            (12, "&$see:loud"),
            (4, "$take:ref"),
            (2, "$see:loud.itself()"),
            (2, "either($ref, $ref)"),
            (1, "&$see:loud[$num]"),
        ],
        Ty::View => &[
            (6, "$ref"),
            (6, "&pass($loud)"),
            (3, "&loud($id)"),
            (2, "pass($loud).itself()"),
            (2, "&*$see:loud.guard()"),
            (1, "&Box::new($loud) as &Loud"),
            (2, "either($view, $view)"),
            (3, "await_task!(later($view))"),
        ],
        Ty::Mut => &[(1, "&mut $edit:loud")],
        Ty::Counter => &[(1, "&mut $edit:num")],
        Ty::Str => &[
            (2, "$take:str"),
            (3, "$see:text.as_str()"),
            (1, "&$see:text[..]"),
            (1, "$see:text.trim()"),
        ],
        Ty::Guard => &[(4, "$see:loud.guard()"), (1, "$ref.guard()")],
        Ty::Holder => &[(1, "Holder { held: $ref }")],
        Ty::Closure => &[
            (3, "|$let:num: u32| $enclose $in $num"),
            (2, "|$let:num: u32| $enclose $in $block:num"),
            (3, "|n: u32| $enclose $see:loud.peek_with(n)"),
            (2, "|n: u32| $enclose ${ $edit:num += n; $0 $}"),
            (2, "move |n: u32| $take:loud.peek_with(n)"),
            (1, "move |n: u32| $take:num + n"),
        ],
        Ty::Once => &[
            (2, "|| eat($take:loud)"),
            (1, "move || $take:loud.finish()"),
            (1, "|| $enclose $num"),
        ],
        Ty::Future => &[
            (8, "$take:future"),
            (3, "later($num)"),
            (5, "watch($ref)"),
            (3, "work($mut, $num)"),
            (4, "digest($loud)"),
            (2, "$see:loud.fetch($num)"),
            (2, "$loud.close()"),
            (1, "Box::pin($future)"),
            (2, "async $enclose ${ pause().await; $num $}"),
            (2, "async move ${ pause().await; $take:loud.peek() $}"),
        ],
        Ty::Job | Ty::Host | Ty::HostRef | Ty::HostMut => &[],
    }
}

const NUM: &[Rule] = &[
    (16, "$take:num"),
    (3, "$see:num"),
    (12, "$see:loud.peek()"),
    (4, "$take:loud.finish()"),
    (5, "note($num)"),
    (8, "$num + $num"),
    (1, "$num * 2 - $num % 2"),
    (1, "($num as u8) as u32"),
    (1, "u32::from($bool)"),
    (2, "$take:num + ${ $set:num += 1; $num $}"),
    (5, "eat($loud)"),
    (4, "eat_both($loud, $loud)"),
    (1, "eat_both($loud, if flip() ${ $jump $} else ${ $loud $})"),
    (5, "look($view, $num)"),
    (3, "edit($mut, $num)"),
    (1, "edit(&mut pass($loud), $num)"),
    (2, "edit($edit:mut, $num)"),
    (2, "$rare look(&$see:guard, $num)"),
    (2, "look(&$see:guard, $arg:num)"),
    (2, "measure($str, $num)"),
    (2, "measure(&$see:text, $num)"),
    (1, "measure(&$text, $num)"),
    (3, "$see:loud.peek_with($num)"),
    (3, "pass($loud).peek_with($num)"),
    (2, "$view.peek_with($num)"),
    (2, "$rare $guard.peek_with($num)"),
    (2, "$guard.peek_with($id)"),
    (3, "$edit:loud.bump($num)"),
    (2, "$loud.finish()"),
    (1, "$pair.count"),
    (1, "$tuple.1"),
    (3, "$see:array[$num as usize % 3]"),
    (1, "$array[$num as usize % 4]"),
    (1, "$see:loud[$num].peek()"),
    (2, "$see:list.len() as u32"),
    (1, "$text.len() as u32"),
    (2, "$see:list.iter().map(|item| $enclose item.peek_with($num)).sum::<u32>()"),
    (1, "$option.map_or($num, eat)"),
    (10, "$edit:closure($num)"),
    (8, "$take:once()"),
    (2, "apply($closure, $num)"),
    (1, "(if $bool ${ eat $} else ${ Loud::finish $})($loud)"),
    (1, "await_task!(later(eat))($loud)"),
    (12, "await_task!($future)"),
    (8, "await_task!($take:future)"),
    (3, "await_task!(watch($view))"),
    (1, "await_task!(pass($loud).fetch($num))"),
    (1, "$rare await_task!($guard.fetch($num))"),
    (1, "await_task!(await_task!(later($future)))"),
];

const BOOL: &[Rule] = &[
    (10, "flip()"),
    (4, "$take:bool"),
    (4, "$num % 2 == 0"),
    (2, "$num < $num"),
    (4, "$bool && $bool"),
    (4, "$bool || $bool"),
    (1, "$bool & $bool"),
    (2, "!$bool"),
    (2, "$see:loud == pass($loud)"),
    (1, "pass($loud) != pass($loud)"),
    (2, "pass($loud).peek() % 2 == 0"),
    (2, "$see:option.is_some()"),
    (1, "$see:list.is_empty()"),
    (1, "maybe($loud).is_some()"),
    (1, "matches!($num % 4, 1 | 2)"),
    (1, "matches!(maybe($loud), Some(ref $var:ref) $in if $test)"),
];

const LOUD: &[Rule] = &[
    (24, "$take:loud"),
    (10, "loud($id)"),
    (1, "$rare $part:loud"),
    (4, "pass($loud)"),
    (3, "$loud.merge($loud)"),
    (2, "$loud + $loud"),
    (3, "Loud::clone($view)"),
    (2, "std::mem::replace($mut, $loud)"),
    (1, "*$boxed"),
    (1, "$rare Pair { left: $loud, right: $loud, count: 0 }.right"),
    (2, "$option.unwrap_or($loud)"),
    (1, "$option.unwrap_or_else(|| $enclose $loud)"),
    (1, "$option.unwrap()"),
    (12, "$returns:option $option?"),
    (8, "$returns:result $result?"),
    (6, "$returns:result attempt($loud)?"),
];

const TEXT: &[Rule] = &[
    (6, "$take:text"),
    (2, "$num.to_string()"),
    (2, "$see:text.clone()"),
    (2, "$text + $str"),
    (3, "format!(\"{}-{}\", $num, $num)"),
    (3, "format!(\"{}-{}\", $see:loud, $num)"),
    (2, "format!(\"{1}-{0:?}\", pass($loud), $view)"),
    (1, "format!(\"{left}-{:>4}\", $num, left = $str)"),
];
