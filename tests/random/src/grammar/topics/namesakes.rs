//! Methods and macros of the user's own, named like those of std, of a library, or of our slots.

use super::{Item, PLAIN, Rule, Topic, item};

pub const TOPIC: Topic = Topic {
    name: "namesakes",
    statements: STATEMENTS,
    items: ITEMS,
    compares_addresses: true,
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    // A local that is both an argument and a name in the message is respelled only once.
    (
        4,
        "let $name = Decoy($loud); $pause \
         $oneof[assert|debug_assert]!(Decoy::holds(&$0), \"{$0:?}\"); $stmts",
    ),
    (2, "let $name = Decoy($loud); $pause assert_eq!($0.holds(), flip(), \"{$0:?} {}\", $num);"),
    (2, "let $name = Decoy($loud); $pause println!(\"{} {$0:?}\", Decoy::holds(&$0));"),
    // These methods are on the reference itself, and give its address.
    (
        8,
        "let $name: &Spot = Spot::any(); let $name: usize = $0.$oneof[len|is_empty|pop|chars|bytes](); \
         $pause note(u32::from($1 == $0.$2()));",
    ),
    // A library's macro of the same name would quote nothing, and would use its arguments whole.
    (2, "let $var:num: u32 = $num; await_task!(later(&$0)); $oneof[info|anyhow]!($0);$in"),
    (
        3,
        "let $name = $pair; $pause ${ let $name = move || $oneof[info|anyhow]!(\"{}\", $0); \
         $stmts $1(); $}\n$pause",
    ),
    (2, "let $name = $loud; $pause eyre!($0); $pause"),
];

const ITEMS: &[Item] = &[
    item(
        "Decoy",
        "#[derive(Debug)]\nstruct Decoy(Loud);\n\
         impl Decoy {\n    \
             fn holds(&self) -> bool { self.0.peek() % 4 != 0 }\n    \
             fn ptr(&self) -> *mut Decoy { std::boxed::Box::leak(Decoy(loud(221)).into()) }\n    \
             fn get(&self) -> Decoy { Decoy(loud(222)) }\n\
         }",
    ),
    item(
        "Spot",
        "struct Spot;\n\
         impl Spot { fn any() -> &'static Spot { &Spot } }\n\
         trait Locate: Sized {\n    \
             fn len(&self) -> usize { address(self) }\n    \
             fn is_empty(&self) -> usize { address(self) }\n    \
             fn pop(&self) -> usize { address(self) }\n    \
             fn chars(&self) -> usize { address(self) }\n    \
             fn bytes(&self) -> usize { address(self) }\n\
         }\n\
         impl Locate for &Spot {}",
    ),
    item(
        "info",
        "macro_rules! info { ($x:ident) => { note(223) }; ($x:expr) => { note(224) }; \
         ($text:literal, $x:ident) => { $x.left.peek() }; }",
    ),
    item(
        "anyhow",
        "macro_rules! anyhow { ($x:ident) => { note(225) }; ($x:expr) => { note(226) }; \
         ($text:literal, $x:ident) => { $x.right.peek() }; }",
    ),
    item("eyre", "macro_rules! eyre { ($x:expr) => { measure(std::stringify!($x), eat($x)) }; }"),
];
