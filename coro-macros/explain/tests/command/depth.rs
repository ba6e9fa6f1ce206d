//! Deep code is refused and flat code is not, by the command and by the macro alike.

use std::thread;

use coro_explain::{Format, Report, Source};
use coro_lower::Composition;
use proc_macro2::TokenStream;

use crate::{Folder, assert_has};

const TOO_DEEP: &str = "more than 256 levels deep";

/// Statements. What stands between `«` and `»` is repeated.
const DEEP: &[&str] = &[
    "«(»x«)»",
    "«[»x«]»",
    "«{»x«}»",
    "«S { a: »x«}»",
    "«f(»await_task!(g())«)»",
    "«if a {»await_task!(g())«}»",
    "«loop {»await_task!(g())«}»",
    "«match a { _ => »await_task!(g())«}»",
    "«async {»x«}»",
    "«'a: {»x«}»",
    "«fn f() {»«}»",
    "«mod m {»«}»",
    "«impl A { fn f() {»«}}»",
    "«const A: B = {»«};»",
    "«m!(»x«)»",
    "«vec![»await_task!(g())«]»",
    "«await_task!(»x«)»",
    "«join!(»x«)»",
    "«select! { a = f() => »x«}»",
    "vec![«|a, b| »x]",
    "m!(await_task!(«|a, b| »x))",
    "«|a, b| »x",
    "«|a,b|»x",
    "«|a, b,| »x",
    "«|a: A<B>, S { b }| »x",
    "«||»x",
    "«move || »x",
    "«async move |a, b| »x",
    "«for<'a, 'b> |a, b| »x",
    "«#[a] |a, b| »x",
    "«break 'a |a, b| »x",
    "«{ x } | |a, b| »x",
    "«a | |a, b| »x",
    "«a = »x",
    "«a += »x",
    "«a=-»x",
    "«a=*»x",
    "«..»x",
    "«.. »x",
    "«&»x",
    "«&mut »x",
    "«!»x",
    "«- #[a] #[a] »x",
    "«return »x",
    "«yield »x",
    "«become »x",
    "«break 'a »x",
    "«if »x« {}»",
    "«while »x« {}»",
    "«match »x« {}»",
    "«for S {} in »x« {}»",
    "«if let S {} = »x« {}»",
    "«if a {} else »{}",
    "«if a { await_task!(g()) } else »{}",
    "«if { a } {} else »{}",
    "if «let a = b && »x {}",
    "_ = «match { a } {} + »x",
    "_ = «{ f }(a) + »x",
    "_ = «'a: {} + »x",
    "await_task!(g())« + x»",
    "await_task!(g())« && await_task!(g())»",
    "x« << 1»",
    "x«>>x»",
    "x«?»",
    "x«()»",
    "x«[0]»",
    "x«.0»",
    "x«.await»",
    "x«.f::<A, B>()»",
    "x« as A<B, C>»",
    "let «x @ »y = z",
    "let «&»y = z",
    "let «(»y«,)» = z",
    "let x: «A<B, »C«>»",
    "let x: «A<B, »C«, D>»",
    "let x: «A<fn() -> B, »C«>»",
    "let x: «A<{ 1 }, »C«>»",
    "let x: «A<'a, B = »C«>»",
    "let x: «<»A« as B>::C»",
    "let x: «fn() -> »A",
    "let x: «fn()->»A",
    "let x: «&'a »A",
    "let x: «*const »A",
    "let x: «&»A",
    "let x: «[»A«]»",
    "let x: «(»A«,)»",
    "let x: «fn(»A«)»",
    "x as «(»A«)»",
    "type T = «[»A«]»",
    "enum E { V(«[»A«]») }",
    "impl «[»A«]» {}",
    "let x: «impl Fn() -> »A",
    "let x: «Box<dyn A<B, »C«>>»",
    "use «a::»b",
    "#[a = «|a, b| »x] let y",
    "#[cfg(«not(»a«)»)] let y",
    "#[a«(»«)»] let y",
    "return !(«-»x)",
];

const FLAT: &[&str] = &[
    r#"html! { <ul>«<li class="a" id={b}>{ c }</li>»</ul> }"#,
    r#"html! { «<img src="a" />» }"#,
    "[«-1, »]",
    "[«A | B, »]",
    "[«a || b, »]",
    "[«A << 1, »]",
    "[«|a, b| a + b, »]",
    "[«|| a, »]",
    "[«move || a, »]",
    "[«f::<A<B>, C>(), »]",
    "match x { «A | B if a < b => -1, » }",
    "match x { «(a, b) => {} » }",
    "«if a < b {} »",
    "«f(); »",
    "«#[a] »f()",
    "«a::»b",
];

fn repeated(shape: &str, times: usize) -> String {
    let parts = shape.split(['«', '»']).enumerate();
    parts.map(|(index, part)| part.repeat(if index % 2 == 1 { times } else { 1 })).collect()
}

fn function(shape: &str, times: usize) -> String {
    format!("#[async_fn] fn f() {{ {}; await_task!(g()) }}", repeated(shape, times))
}

fn tokens(text: &str) -> TokenStream {
    text.parse().unwrap()
}

fn expanded(function: &str) -> String {
    coro_lower::expand(TokenStream::new(), tokens(&function["#[async_fn]".len()..])).to_string()
}

#[test]
fn a_deep_function_is_refused_and_costs_no_other() {
    for shape in DEEP {
        let deep = function(shape, 20_000);
        assert!(expanded(&deep).contains(TOO_DEEP), "{shape}");
        let source = format!("impl A {{ {deep}\nasync fn fine() {{}} }}");
        let outcome = Folder::with(source).run("a.rs");
        assert_eq!(outcome.code, Some(1), "{shape}");
        assert_has(&outcome.stderr, "a.rs:1:");
        assert_has(&outcome.stderr, "cannot explain `A::f`: this is nested");
        assert_has(&outcome.stdout, "== A::fine");
    }
}

#[test]
fn a_deep_function_that_is_not_async_is_passed_over() {
    for shape in ["«|a, b| »x", "«(»x«)»", "m!(«a + »b)", "m!«(»«)»"] {
        let deep = repeated(shape, 20_000);
        let source = format!("fn f() -> A<{{ 1 }}> {{ {deep} }} async fn fine() {{}}");
        assert_has(&Folder::with(source).output("a.rs"), "== fine");
    }
}

#[test]
fn depth_outside_a_body_is_refused_unless_it_is_in_a_macro() {
    let file = |shape| Folder::with(repeated(shape, 20_000) + "async fn fine() {}");
    for shape in ["«mod m {»«}»", "type T = «A<B, »C«>»;", "fn f(a: «&»A) {}", "use «a::»b;"]
    {
        file(shape).assert_refuses("a.rs", TOO_DEEP);
    }
    for shape in ["m! { «a + »b }", "macro_rules! m { () => { «a + »b } }", "«//! a\n»"] {
        assert_has(&file(shape).output("a.rs"), "== fine");
    }
}

#[test]
fn the_arguments_of_the_macros_are_checked_too() {
    for shape in ["«A<B, »C«>»", "«(»A«)»"] {
        let deep = repeated(shape, 20_000);
        let arguments = coro_lower::generator_arguments(tokens(&format!("yields = {deep}")));
        assert_has(&coro_lower::expand(arguments, tokens("fn f() {}")).to_string(), TOO_DEEP);
        assert_has(&Composition::Join.expand(tokens(&deep)).to_string(), TOO_DEEP);
    }
}

#[test]
fn flat_code_is_accepted() {
    for shape in FLAT {
        let flat = function(shape, 1_000);
        let error = expanded(&flat).split_once("compile_error").map(|(_, it)| it.to_owned());
        assert_eq!(error, None, "{shape}");
        assert_has(&Folder::with(flat).output("a.rs -f dot"), "AwaitingG");
    }
}

/// rustc gives an unoptimized macro 8 MiB. An optimized build may be given less, as in WebAssembly.
#[test]
fn the_deepest_code_that_is_accepted_fits_the_stack() {
    let mebibytes = if cfg!(debug_assertions) { 8 } else { 4 };
    for shape in DEEP {
        let lower = move || {
            let is_accepted = |times: &usize| {
                let body = tokens(&function(shape, *times));
                coro_lower::check_depth(body).is_ok()
            };
            let times = Vec::from_iter(1..300).partition_point(is_accepted);
            assert!(times > 30, "{shape}");
            let function = function(shape, times);
            assert!(!expanded(&function).contains(TOO_DEEP), "{shape}");
            if !cfg!(debug_assertions) {
                let report = Report::new(&Source::new("a.rs", &function), None, None);
                _ = report.map(|report| report.render(Format::Html));
            }
        };
        let thread = thread::Builder::new().name(shape.to_string()).stack_size(mebibytes << 20);
        thread.spawn(lower).unwrap().join().unwrap();
    }
}
