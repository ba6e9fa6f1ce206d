//! What `explain` says of a function.

use std::fs;

use coro_lower::{ArmKind, Explanation, Why, explain, is_async_fn};
use quote::ToTokens;
use walkdir::WalkDir;

fn explained(source: &str) -> Explanation {
    explain(source.parse().unwrap(), false).unwrap()
}

fn refusal(source: &str) -> String {
    explain(source.parse().unwrap(), false).err().expect("a refusal").to_string()
}

const NATIVE: &str = "async fn copy(from: Source, limit: u32) {
    let _guard = lock();
    let mut buffer = Vec::new();
    for _ in 0..limit {
        read(&mut buffer).await;
    }
    println!(\"{}\", send(from).await);
}";

#[test]
fn a_native_function_has_its_states_lines_and_edges() {
    let explanation = explained(NATIVE);
    assert!(explanation.is_native);
    let arms = explanation.arms.iter().map(|arm| (&*arm.name, arm.line, &*arm.next, arm.returns));
    let expected: [(_, _, &[usize], _); 5] = [
        ("Start", 1, &[1], false),
        ("For", 4, &[2, 3], false),
        ("AwaitingRead", 5, &[1], false),
        ("AfterFor", 4, &[4], false),
        ("AwaitingSend", 7, &[], true),
    ];
    assert_eq!(Vec::from_iter(arms), expected);
    assert_eq!(explanation.arms[2].kind, ArmKind::Await { child: "read(&mut buffer)".into() });
}

#[test]
fn each_kept_local_has_its_reason() {
    let explanation = explained(NATIVE);
    let kept = explanation.arms[2].kept.iter().map(|kept| (&*kept.name, kept.why));
    let expected = [
        ("from", Why::Read),
        ("_guard", Why::Destructor),
        ("buffer", Why::Read),
        ("iter", Why::Iterator),
        ("child", Why::Child),
    ];
    assert_eq!(Vec::from_iter(kept), expected);
}

#[test]
fn only_locals_that_are_plainly_small_and_never_lent_are_kept_by_value() {
    let reason = |declaration: &str, usage: &str| {
        let source = format!("async fn f() {{ let x{declaration}; g().await; {usage}; }}");
        explained(&source).in_place_because
    };
    for small in ["= 1", "= String::new()", ": u8 = h()", "= vec![[0; 4096]]", "= Box::new(h())"] {
        assert_eq!(reason(small, "drop(x)"), None, "{small}");
        assert_eq!(reason(small, "h(&x)").as_deref(), Some("`x` is borrowed"), "{small}");
    }
    for unknown in ["= [0; 4096]", "= Packet::new()", "= h()", ": Option<[u8; 64]> = None"] {
        assert!(reason(unknown, "drop(x)").is_some_and(|why| why.contains("large")), "{unknown}");
    }
}

#[test]
fn an_await_in_an_async_block_is_not_a_state_of_the_function() {
    assert_eq!(explained("async fn f() { spawn(async { g().await }); }").arms.len(), 1);
}

#[test]
fn a_macro_that_may_hide_an_await_is_refused() {
    assert!(refusal("async fn f() { select_biased! { _ = a() => {} } }").contains("may hide"));
    assert!(refusal("async fn f() { info!(\"{}\", a().await); }").contains("may hide"));
}

#[test]
fn tokios_select_and_join_are_one_state_each() {
    let source =
        "async fn f() { tokio::select! { _ = a() => b().await, } tokio::join!(c(), d()); }";
    let states = explained(source).arms.into_iter().filter(|arm| arm.kind != ArmKind::Label);
    let names = states.map(|arm| arm.name);
    assert_eq!(Vec::from_iter(names), ["Start", "AwaitingSelect", "AwaitingB", "AwaitingJoin"]);
}

#[test]
fn an_assumed_cfg_is_noted() {
    let source = "async fn f() { #[cfg(unix)] a().await; #[cfg(not(unix))] b().await; }";
    let explanation = explained(source);
    assert_eq!(
        Vec::from_iter(explanation.arms.iter().map(|arm| &*arm.name)),
        ["Start", "AwaitingA"]
    );
    assert_eq!(explanation.notes.len(), 2);
}

#[test]
fn every_stage_of_every_conformance_case_can_be_printed() {
    let cases = WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance"));
    let mut functions = 0;
    for path in cases.into_iter().map(|entry| entry.unwrap().into_path()) {
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        for item in syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap().items {
            let syn::Item::Fn(function) = item else { continue };
            if !function.attrs.iter().any(is_async_fn) {
                continue;
            }
            let place = format!("{} in {}", function.sig.ident, path.display());
            let explanation = explain(function.to_token_stream(), true).expect(&place);
            assert_eq!(explanation.stages.len(), 8, "{place}");
            let outline = &explanation.outline;
            let outline = prettyplease::unparse(&syn::parse_quote!(fn outline() { #outline }));
            for plumbing in ["__coro", "__rt", "infer_from", "output.0", ".ptr()", "::coro_core"] {
                assert!(!outline.contains(plumbing), "{plumbing} in {place}:\n{outline}");
            }
            for stage in explanation.stages {
                let file = syn::parse2(stage.code.clone()).unwrap_or_else(|error| {
                    panic!("{} of {place}: {error}\n{}", stage.pass, stage.code)
                });
                assert!(!prettyplease::unparse(&file).is_empty());
            }
            functions += 1;
        }
    }
    assert!(functions > 100, "found only {functions}");
}

#[test]
fn generators_and_spins_have_states_of_their_own_kinds() {
    let kinds = |source| Vec::from_iter(explained(source).arms.into_iter().map(|arm| arm.kind));
    assert_eq!(
        kinds("#[generator(resumes = u8)] fn two(#[resume] a: u8) -> u8 { a + yield_value!() }"),
        [ArmKind::FirstResume, ArmKind::YieldValue]
    );
    assert_eq!(
        kinds("#[async_fn(yields = u8)] fn one() { wait_until!(ready()); yield_value!(1); }"),
        [ArmKind::Start, ArmKind::Label, ArmKind::Spin, ArmKind::YieldValue]
    );
}

/// Why the last state keeps `name`, if it does.
fn why_kept(source: &str, name: &str) -> Option<Why> {
    let last = explained(source).arms.pop().unwrap();
    last.kept.iter().find(|kept| kept.name == name).map(|kept| kept.why)
}

#[test]
fn a_dropped_local_keeps_its_room_if_it_was_borrowed_even_without_an_ampersand() {
    for (value, usage, has_room) in [
        ("page()", "", false),
        ("page()", "x.iter().count()", true),
        ("[0; 9]", "h(x[0])", false),
        ("[0; 9]", "h(&x[1..])", true),
        ("vec![0]", "h(x[0])", true),
        ("Box::new(0)", "h(*x)", false),
        ("Rc::new(0)", "h(*x)", true),
        ("pair()", "h(x.0)", false),
        ("m.lock().unwrap()", "x.0 = 1", true),
        ("callback()", "x()", true),
    ] {
        let source = format!("async fn f() {{ let mut x = {value}; {usage}; drop(x); g().await }}");
        let rooms = explained(&source).arms.pop().unwrap().rooms;
        assert_eq!(
            rooms.iter().any(|room| room.name == "x" && room.is_moved),
            has_room,
            "{source}"
        );
        assert_eq!(why_kept(&source, "x"), None, "{source}");
    }
}

#[test]
fn a_native_function_keeps_an_enum_that_a_pattern_has_moved_out_of() {
    let function = "fn f(e: E) { match e { A(a) => h(a), B(b) => h(b) } g().await }";
    assert_eq!(why_kept(&format!("async {function}"), "e"), Some(Why::TakenApart));
    assert_eq!(why_kept("async fn f(e: E) { let (a, b) = e; h(a, b); g().await }", "e"), None);
}

#[test]
fn a_receiver_that_may_be_consumed_is_not_said_to_be_kept_for_certain() {
    assert_eq!(why_kept("async fn f(c: C) { c.apply().await }", "c"), Some(Why::BorrowedOrMoved));
    assert_eq!(why_kept("async fn f(c: C) { apply(&c).await }", "c"), Some(Why::Borrowed));
}

#[test]
fn a_guard_is_kept_though_its_method_has_the_name_of_an_iterators() {
    let source = "async fn f(t: &T) { t.lock().scan(0, g().await) }";
    assert_eq!(why_kept(source, "lock"), Some(Why::Temporary));
    assert_eq!(why_kept("async fn f(i: I) { h(i.map(|x| x)); g().await }", "i"), None);
}
