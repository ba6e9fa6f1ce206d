//! Statements.

use super::Rule;
use crate::ty::Ty;

/// The tables below, and how often each is used.
pub const KINDS: &[(u32, &[Rule])] = &[
    (26, DECLARATIONS),
    (9, PATTERNS),
    (12, PAUSES),
    (24, EFFECTS),
    (12, BRANCHES),
    (8, LOOPS),
    (6, EXITS),
];

/// What `T` stands for in a statement.
pub const TYPES: &[(u32, Ty)] = &[
    (30, Ty::Loud),
    (12, Ty::Num),
    (2, Ty::Bool),
    (6, Ty::Option),
    (2, Ty::Result),
    (4, Ty::Pair),
    (2, Ty::Tuple),
    (2, Ty::Shape),
    (2, Ty::Boxed),
    (5, Ty::List),
    (3, Ty::Array),
    (5, Ty::Text),
];

const DECLARATIONS: &[Rule] = &[
    (50, "let $let:T = $T;$in"),
    (6, "let $let:T: $type = $T;$in"),
    (2, "let _ = $T;"),
    (3, "let _unused = $T;"),
    (8, "let $let:ref = $ref;$in"),
    (6, "let $let:mut = $mut;$in"),
    (3, "let $let:counter = $counter;$in"),
    (3, "let $let:str = $str;$in"),
    (6, "let $let:guard = $guard;$in"),
    (1, "let $let:holder = $holder;$in"),
    (5, "let $mutvar:closure = $closure;$in"),
    (2, "let $let:once = $once;$in"),
    (5, "let $let:future = $future;$in"),
    // Temporaries that live as long as the binding.
    (2, "let $let:ref = &pass($loud);$in"),
    (1, "let $let:mut = &mut pass($loud);$in"),
    (1, "let $let:holder = Holder { held: &pass($loud) };$in"),
    (1, "let ($let:ref, $let:num) = (&pass($loud), $num);$in"),
    (1, "let $let:ref = &(pass($loud), $num).0;$in"),
    (1, "let $let:ref = if $bool ${ &pass($loud) $} else ${ $pause &loud($id) $};$in"),
    (1, "let $let:ref = ${ $stmts &pass($loud) $};$in"),
    (1, "let ref $var:ref = pass($loud);$in"),
    (1, "let $let:future = pin!($future);$in"),
    // Late initialisation.
    (2, "let $var:T; $stmts $0 = $T;$in"),
    (2, "let $mutvar:T; if $bool $fork ${ $stmts $0 = $T; $} else $or ${ $0 = $T; $stmts $}$in"),
    (2, "let $var:loud; if $bool ${ $0 = $loud; $stmts $0.peek(); $}"),
    (1, "let $var:loud; let $var:loud; $1 = $loud; $pause $0 = $loud;$in"),
    (1, "let $mutvar:ref = $ref; if $bool ${ $pause $0 = &*leaked(); $}$in"),
    (1, "let mut slot = None; if $bool ${ slot = Some($loud); $}\nlet $let:option = slot;$in"),
];

const PATTERNS: &[Rule] = &[
    (4, "let ($let:loud, $let:num) = $tuple;$in"),
    (3, "let ($let:loud, $let:loud) = ($loud, $loud);$in"),
    (2, "let (_, $let:loud, _) = ($loud, $loud, $loud);$in"),
    (3, "let Pair { right: $let:loud, left: $let:loud, count: $let:num } = $pair;$in"),
    (2, "$rare let Pair { left: $let:loud, .. } = $pair;$in"),
    (3, "let Pair { left: $var:ref, count: _, .. } = &$see:pair;$in"),
    (3, "let Pair { right: $var:mut, count: $var:counter, .. } = &mut $edit:pair;$in"),
    (1, "let Pair { left: ref $var:ref, .. } = $see:pair;$in"),
    (1, "let [$let:loud, .., $let:loud] = [$loud, $loud, $loud];$in"),
    (1, "let [$let:num, _, $let:num] = $array;$in"),
    (1, "let _ = $see:T;"),
    (5, "let Some($let:loud) = $option else ${ $stmts $jump; $};$in"),
    (2, "let Ok($let:loud) = $result else ${ $jump; $};$in"),
    (2, "let Some($var:ref) = &$see:option else ${ $jump; $};$in"),
    (1, "let 0..=20 = pass($loud).peek_with($num) else ${ $stmts $jump; $};"),
    (1, "let (Ok($var:loud) | Err($0)) = attempt($loud);$in"),
];

pub const PAUSES: &[Rule] = &[(4, "yield_now!();"), (1, "await_task!(later(()));")];

const EFFECTS: &[Rule] = &[
    (12, "$num;"),
    (12, "$yield;"),
    (3, "$T;"),
    (8, "$see:loud.peek();"),
    (6, "drop($take:T);"),
    (3, "eat($take:loud);"),
    (2, "$take:loud.finish();"),
    (1, "_ = $T;"),
    (8, "$set:T = $T;"),
    (6, "$reset:T = $T;"),
    (3, "drop($away:T); $pause $0 = $T;"),
    (1, "if $bool ${ drop($away:T); $stmts $0 = $T; $}"),
    (6, "$set:num += $num;"),
    (3, "$edit:loud += $num;"),
    (2, "$edit:array[$num as usize % 3] = note($id);"),
    (2, "$edit:array[note($id) as usize % 3] += $num;"),
    (1, "*await_task!(later($counter)) += $num;"),
    (1, "*await_task!(later($mut)) = $loud;"),
    (1, "($set:loud, $set:num) = ($loud, $num);"),
    (1, "std::mem::swap($mut, $mut);"),
    (2, "await_task!(raise($counter));"),
    (5, "$edit:list.push($loud);"),
    (2, "$edit:list.insert($0.len(), $loud);"),
    (2, "$edit:option.replace($loud);"),
    (3, "$edit:text.push_str($str);"),
    (3, "write!($edit:text, \"{}{}\", $num, $view).unwrap();"),
    (2, "println!(\"{} {:?}\", $num, $see:T);"),
    (2, "let $var:T = $T; $pause measure(&format!(\"{$0:?}{}\", $num), 0);$in"),
    (1, "assert!($bool || flip() || flip(), \"failed with {}\", $num);"),
    (1, "assert!($bool || flip() || flip());"),
    (1, "assert_eq!($num / 64, $num / 64);"),
    (1, "assert_ne!($num, $num, \"{}\", $text);"),
    (1, "let $var:guard = $see:loud.guard(); $stmts drop($0);"),
    (1, "let $mutvar:future = pin!($future); $stmts await_task!($0.as_mut());"),
];

/// Uses of locals that borrow, which the other tables reach too seldom.
pub const USES: &[Rule] = &[
    (3, "$edit:closure($num);"),
    (3, "$take:once();"),
    (2, "await_task!($take:future);"),
    (2, "$see:ref.peek();"),
    (2, "edit(&mut *$take:mut, $num);"),
    (2, "*$take:counter += $num;"),
    (2, "measure($take:str, $num);"),
    (1, "drop($take:guard);"),
    (2, "$see:holder.held.peek();"),
];

const BRANCHES: &[Rule] = &[
    (4, "$block"),
    (8, "if $bool $block"),
    (6, "if $bool $fork $block else $or $block"),
    (2, "if $bool $block else if $bool $block else $block"),
    (5, "if $bool ${ drop($take:T); $stmts $}"),
    (2, "if $bool $fork ${ $stmts eat($take:loud); $} else $or ${ $pause eat($take:loud); $}"),
    (4, "if let Some($let:loud) = $option $in $block"),
    (2, "if let Some($let:loud) = $option $fork $in $block else $or $block"),
    (3, "if let Some($var:ref) = &$see:option $in $block"),
    (2, "if let Some($var:mut) = $edit:option.as_mut() $in $block"),
    (2, "if let Some($var:ref) = maybe($loud).as_ref() $in $block else $or $block"),
    (1, "if let 0..=9 = $guard.peek() $block else $block"),
    (
        2,
        "$since2024 if let Some($let:loud) = $option $in && $bool && let Ok($let:loud) = $result $in $block else $or $block",
    ),
    (1, "$since2024 if $bool && let Some($var:ref) = maybe($loud).as_ref() $in $block"),
    (
        3,
        "$rare match $shape $fork ${ Shape::Empty => $block\n$or Shape::One($let:loud) $in if $test => $block\n\
         $or Shape::Two { first: $let:loud, .. } $in => $block\n$or _ => $block $}",
    ),
    (
        2,
        "match $shape $fork ${ Shape::One($let:loud) $in if $test => $block\n\
         $or Shape::Two { second: $let:loud, first: $let:loud } $in => $block\n$or _ => $block $}",
    ),
    (
        2,
        "match &$see:shape $fork ${ Shape::One($var:ref) | Shape::Two { second: $1, .. } $in if $test => $block\n\
         $or _ => $unit, $}",
    ),
    (2, "match $see:option $fork ${ Some(ref $var:ref) $in => $block\n$or None => $block $}"),
    (
        2,
        "match $result $fork ${ Ok($let:loud) $in => $block\n$or Err(Fault($let:loud)) $in => $block $}",
    ),
    (
        2,
        "match pass($loud).peek() % 4 $fork ${ 0 | 1 if $test => $block\n$or $var:num @ 1..=2 $in => $block\n$or _ => $unit, $}",
    ),
    (
        2,
        "match ($loud, $bool) $fork ${ ($let:loud, true) $in => $block\n$or (_, false) => $block $}",
    ),
    (1, "match $view ${ $var:ref $in => $block $}"),
    (2, "$named:unit ${ $stmts if $bool ${ break $here; $}\n$stmts $}"),
];

/// Each asks for fuel before anything can `continue`, or walks a collection that it cannot grow.
const LOOPS: &[Rule] = &[
    (4, "$label loop $repeat $looping ${ if !fuel() ${ break; $}\n$stmts $}"),
    (3, "$label while $repeat fuel() $looping $block"),
    (3, "$label while $repeat fuel() && $bool $looping $block"),
    (2, "$label while $repeat let Some($let:loud) = supply($id) $in $looping $block"),
    (
        2,
        "$label while $repeat let Some($let:loud) = await_task!(later(supply($id))) $in $looping $block",
    ),
    (
        1,
        "$since2024 $label while $repeat let Some($var:ref) = supply($id).as_ref() $in && $bool $looping $block",
    ),
    (
        2,
        "$since2024 $label while $repeat let Some($let:loud) = $edit:list.pop() $in && fuel() $looping $block",
    ),
    (1, "$label while $repeat let Some($var:ref) = supply($id).as_ref() $in $looping $block"),
    (4, "$label for $let:num in 0..$num % 3 $repeat $in $looping $block"),
    (3, "$label for $let:loud in $list $repeat $in $looping $block"),
    (1, "$label for _ in [$loud, $loud] $repeat $looping $block"),
    (3, "$label for $var:ref in &$see:list $repeat $in $looping $block"),
    (3, "$label for $var:mut in $edit:list.iter_mut() $repeat $in $looping $block"),
    (2, "$label for (_, $let:loud) in $view.offspring().enumerate() $repeat $in $looping $block"),
    (4, "$awaits wait_until!($repeat !fuel() || $bool);"),
    (
        2,
        "$awaits let $name = coro_core::sync::Notify::new(); \
         wait_until!($repeat keep_second($0.notify_one(), !fuel()) || $bool, $0);",
    ),
    (2, "$pick:loud loop $repeat ${ $stmts if !fuel() ${ eat($0); $pause break; $} $}"),
];

pub const EXITS: &[Rule] = &[
    (12, "if $bool ${ $jump; $}"),
    (6, "if $bool ${ $stmts $jump; $}"),
    (4, "$returns:R if $bool ${ $leaving drop($take:T); $stmts return $R; $}"),
    (4, "$returns:option $option?;"),
    (4, "$returns:result $result?;"),
    (1, "$bool || $jump;"),
    (1, "if flip() ${ eat_both($loud, $jump); $}"),
    (1, "if flip() ${ $jump; $stmts $}"),
    (2, "if $bool && flip() ${ panic!(\"stopped at {}\", $num); $}"),
    (1, "if flip() && flip() ${ unreachable!(); $}"),
];
