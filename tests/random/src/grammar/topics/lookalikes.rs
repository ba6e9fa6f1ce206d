//! Items whose spelling suggests something that they are not.
//!
//! `own_vec!` is printed as `vec!`, and std's then as `std::vec!`; see `crate::items`.

use super::{Item, PLAIN, Rule, Topic, item};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "lookalikes",
    statements: STATEMENTS,
    expressions: &[
        (Ty::Num, NUM),
        (Ty::List, &[(1, "own_vec![$see:loud]")]),
        (Ty::Text, &[(1, "own_format!(\"{}\", $take:loud)")]),
    ],
    faults: FAULTS,
    items: ITEMS,
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    // Macros that borrow where std's move, or the reverse.
    (8, "let $var:loud = $loud; $pause let $var:list = own_vec![$0]; $pause $stmts"),
    (6, "let $var:loud = $loud; await_task!(watch(&$0)); own_vec![$0]; $0.peek();$in"),
    (6, "let $var:loud = $loud; await_task!(watch(&$0)); own_format!(\"{}\", $0); $pause"),
    (4, "let $var:loud = $loud; $pause own_dbg!($0); $pause $stmts"),
    (4, "let $var:loud = $loud; $pause $oneof[debug_eat|own_stringify]!($0); $stmts $pause"),
    (4, "let $name = $oneof[own_line|own_column]!(); $pause $stmts"),
    (12, "$set:num += 1; $pause own_line!($0);"),
    (3, "let $var:loud = $loud; let $name = own_pin!($0); $pause $0.peek(); $1.peek();"),
    // Macros that return where std's panic.
    (6, "if $bool ${ $pause $oneof[own_todo|own_unreachable|debug_panic]!(); $}\n$pause"),
    (3, "let $name = $loud; let $name = &$0; $pause own_todo!(); $pause $1.peek();"),
    (12, "$rare own_assert!(await_task!(later(flip())), \"{}\", note($id));"),
    (12, "$rare own_vec![await_task!(later($loud))];"),
    // A `drop` that keeps its argument, or only copies it.
    (6, "let $var:loud = own_drop($loud); $pause $0.peek();$in"),
    (4, "let $name = $loud; let $name = own_drop(&$0); $pause $1.peek();"),
    (3, "let $name = $loud; let $name = own_forget($0.guard()); $pause $stmts"),
    // Types that have fields or destructors where std's have none.
    (
        6,
        "$since2021 let $name: own_Arc = own_Arc { turns: $num, mark: $loud }; \
         await_task!(later(&$0)); let $name = move || $0.turns; $pause note($1()); $0.mark.peek();",
    ),
    (3, "let $name = own_Arc::new($loud); $pause note((move || $0.turns)()); $pause"),
    (6, "let $name = $loud; let $name = own_Box::new(&$0); $pause $1.peek(); $stmts"),
    (4, "let $name = $loud; await_task!(own_Box::pin(&$0));"),
    (5, "let $name: own_f64 = own_f64($loud); $pause $stmts"),
    (3, "let $name: own_f64 = own_f64($loud); $pause drop($0); $pause"),
    (3, "let $name = $loud; let $name: own_String = own_String::from(&$0); $pause $1.0.peek();"),
    // A constructor extends its temporaries and a function does not, whatever their case.
    (8, "let $name = wrapper(&pass($loud), $num); $pause $0.0.peek();"),
    (4, "let $name = wrapper(&pass($loud), await_task!(later($num))); $stmts"),
    (4, "let $name = Wrapper(&pass($loud), $num); $pause $0.0.peek();"),
    (8, "let $var:num = Weigh(&pass($loud), $num); $pause$in"),
    (4, "let $var:num = Weigh(&pass($loud), await_task!(later($num))); $pause$in"),
    (5, "let $var:num = $oneof[own_Some|own_Ok](&pass($loud)); $pause$in"),
    (3, "let $var:num = own_Some(&pass(await_task!(later($loud)))); $stmts$in"),
    // Whether a name in a pattern binds does not depend on its case.
    (3, "match $num % 2 ${ zero => $block\n_ => $block $}"),
    (3, "${ let Held = $loud; $pause Held.peek(); $}"),
];

const NUM: &[Rule] = &[
    (3, "Weigh($view, $num)"),
    (2, "wrapper($view, $num).1"),
    (2, "own_drop($num)"),
    (2, "debug_eat!($take:loud)"),
    (2, "own_dbg!($see:loud)"),
    (2, "own_Box::new($ref).peek_with($num)"),
];

const FAULTS: &[Rule] = &[
    (1, "let $name = Select(&pass($loud), await_task!(later(1))); $pause $0.peek();"),
    (1, "let $var:loud = $loud; await_task!(watch(&$0)); own_format!(\"{}\", $0); $0.peek();"),
    (1, "let $var:loud = $loud; await_task!(watch(&$0)); own_stringify!($0); $pause $0.peek();"),
    (1, "let $name = $loud; $pause own_todo!(); eat($0); $pause eat($0);"),
    (1, "let $name = $loud; let $name = own_Box::new(&$0); $pause eat($0);"),
];

const fn hiding(module: &'static str, name: &'static str, definition: &'static str) -> Item {
    Item { name, hides: Some(module), definition }
}

const ITEMS: &[Item] = &[
    hiding("std", "own_vec", "macro_rules! vec { ($x:expr) => { std::vec![Loud::clone(&$x)] }; }"),
    hiding(
        "std",
        "own_format",
        "macro_rules! format { ($text:literal, $x:expr) => { eat($x).to_string() }; }",
    ),
    hiding("std", "own_dbg", "macro_rules! dbg { ($x:expr) => { $x.peek() }; }"),
    hiding("std", "own_stringify", "macro_rules! stringify { ($x:expr) => { eat($x) }; }"),
    hiding(
        "std",
        "own_line",
        "macro_rules! line { () => { loud(201) }; ($n:expr) => { note($n) }; }",
    ),
    hiding("std", "own_column", "macro_rules! column { () => { loud(202) }; }"),
    hiding("std::pin", "own_pin", "macro_rules! pin { ($x:expr) => { $x.guard() }; }"),
    hiding("std", "own_todo", "macro_rules! todo { () => { note(203) }; }"),
    hiding("std", "own_unreachable", "macro_rules! unreachable { () => { note(204) }; }"),
    hiding(
        "std",
        "own_assert",
        "macro_rules! assert { ($holds:expr, $text:literal, $n:expr) => { ($n, $holds) }; }",
    ),
    item("debug_eat", "macro_rules! debug_eat { ($x:expr) => { eat($x) }; }"),
    item("debug_panic", "macro_rules! debug_panic { () => { note(205) }; }"),
    hiding("std::mem", "own_drop", "fn drop<T>(value: T) -> T { value }"),
    hiding("std::mem", "own_forget", "fn forget<T>(value: T) -> T { value }"),
    hiding(
        "std::sync",
        "own_Arc",
        "struct Arc { turns: u32, mark: Loud }\n\
         impl Arc { fn new(mark: Loud) -> Arc { Arc { turns: 2, mark } } }",
    ),
    hiding(
        "std::boxed",
        "own_Box",
        "struct Box;\n\
         impl Box {\n    \
             fn new(x: &Loud) -> Guard<'_> { x.guard() }\n    \
             async fn pin(x: &Loud) -> u32 { watch(x).await }\n\
         }",
    ),
    hiding("std::primitive", "own_f64", "struct f64(Loud);"),
    hiding(
        "std::string",
        "own_String",
        "struct String<'a>(&'a Loud);\n\
         impl<'a> String<'a> { fn from(x: &'a Loud) -> Self { String(x) } }",
    ),
    hiding("Option", "own_Some", "fn Some(x: &Loud) -> u32 { x.peek() }"),
    hiding("Result", "own_Ok", "fn Ok(x: &Loud) -> u32 { x.peek() }"),
    item("wrapper", "struct wrapper<'a>(&'a Loud, u32);"),
    item("Wrapper", "struct Wrapper<'a>(&'a Loud, u32);"),
    item("Weigh", "fn Weigh(x: &Loud, n: u32) -> u32 { look(x, n) }"),
    item("Select", "fn Select(x: &Loud, _: u32) -> &Loud { x }"),
    item("zero", "const zero: u32 = 0;"),
];
