use crate::{COUNT, FORMATS, Folder, assert_has};

fn lines_after<'a>(prefix: &str, text: &'a str, end: &str) -> Vec<&'a str> {
    text.lines().filter_map(|line| line.strip_prefix(prefix)?.split(end).next()).collect()
}

#[test]
fn text_gives_the_outline_and_then_the_states() {
    let text = Folder::with(COUNT).output("a.rs");
    let (outline, states) = text.split_once("-- States").unwrap();
    assert_has(outline, "== count (a.rs:1)");
    assert_has(outline, "-- Outline\nAn outline, not code that compiles.");
    assert_has(outline, "    AwaitingTick { left, child },\n");
    assert_has(outline, "child = tick(left);");
    assert_has(
        states,
        "AwaitingTick, line 4: await_task!(tick(left))\n    waits on  tick(left)\n    keeps     left: ",
    );
    assert_has(states, "goes to   AwaitingTick, Finished");
    assert!(states.ends_with("For the real expansion, add --expand.\n"));
}

#[test]
fn the_expansion_has_its_plumbing_folded_unless_all_is_asked_for() {
    let folder = Folder::with(COUNT);
    let (folded, all) = (folder.output("a.rs --expand"), folder.output("a.rs --expand=all"));
    for text in [&folded, &all] {
        assert_has(text, "    enum State<");
        assert_has(text, "Child::is_pending(child, cx)");
    }
    assert_has(&folded, "lines of plumbing");
    assert!(!folded.contains("const FUNCTION") && all.contains("const FUNCTION"));
}

#[test]
fn self_is_called_self_and_a_temporary_says_what_it_holds() {
    let source =
        "impl S { async fn f(&mut self) { self.log.lock().push(self.id(), get().await); } }";
    let text = Folder::with(source).output("a.rs");
    assert_has(&text, "AwaitingGet { self, lock, method, operand, child }");
    assert_has(&text, "method: `receiver_of(lock.push(..))`, evaluated already");
    assert_has(&text, "lock: `self.log.lock()`, a temporary");
    assert_has(&text, "operand: `self.id()`, evaluated already");
    assert!(!text.contains("this"), "{text}");
}

#[test]
fn a_context_is_passed_to_each_child_and_is_never_kept() {
    let source = "#[async_fn] fn f(n: u8, #[context] link: &mut Link, #[context] _: Event) {
        await_task!(reply());
        link.send(n);
    }";
    let text = Folder::with(source).output("a.rs");
    assert_has(&text, "Note: Each step is lent its context anew (`&mut Link`, `Event`)");
    assert_has(&text, "    Start { n },\n    AwaitingReply { n, child },\n");
    assert_has(&text, "ready!(child.poll(cx, link, _));");
}

#[test]
fn the_manuals_sample_is_real_output() {
    let manual = include_str!("../../../../docs/explain.md");
    let (_, sample) = manual.split_once("`examples/fetch_users.rs`:\n\n```text\n").unwrap();
    let (sample, _) = sample.split_once("```").unwrap();
    let demo = include_str!("../../../../examples/fetch_users.rs");
    assert_has(&Folder::with(demo).output("a.rs"), sample);
}

#[test]
fn the_graphs_have_an_edge_for_each_way_on() {
    let folder = Folder::with(COUNT);
    let (mermaid, dot) = (folder.output("a.rs -f mermaid"), folder.output("a.rs -f dot"));
    assert!(mermaid.ends_with("    s0 -.-> s1\n    s1 --> s2\n    s1 --> s3\n    s2 -.-> s1\n"));
    let edges = lines_after("        f0", &dot, ";").into_iter().filter(|line| line.contains("->"));
    let expected =
        ["s0 -> f0s1 [style=dashed]", "s1 -> f0s2", "s1 -> f0s3", "s2 -> f0s1 [style=dashed]"];
    assert_eq!(Vec::from_iter(edges), expected);
}

#[test]
fn stage_shows_every_pass_or_one_and_takes_no_other_argument() {
    let folder = Folder::with(COUNT);
    let all = folder.output("--stage a.rs count");
    let passes = lines_after("-- After ", &all, ":");
    assert_eq!(passes.join(" "), "desugar resolve moves temporaries normalise cut storage emit");
    for pass in passes {
        let one = folder.output(&format!("a.rs --stage={pass}"));
        assert_eq!(lines_after("-- After ", &one, ":"), [pass]);
    }
    assert_has(&folder.output("a.rs --stage=cut -f html"), "<summary>After cut: ");
    folder.assert_refuses("a.rs --stage cut", "write `--stage=cut`");
    folder.assert_refuses("a.rs --stage -f dot", "needs the format text or html");
}

#[test]
fn functions_are_found_at_any_depth_and_by_the_end_of_their_path() {
    let folder = Folder::with(
        "async fn get() {}
        mod net {
            impl<T> Client<T> { #[coro_core::async_fn] pub fn get(&self) { yield_now!(); } }
            impl Store for Disk { async fn put(&mut self) { self.0.write().await } }
            trait Store { async fn put(&mut self); async fn r#try(&self) {} }
        }
        fn main() { async fn inner() {} }",
    );
    for (wanted, found) in [
        ("", "get net::Client::get net::Disk::put net::Store::try main::inner"),
        ("get", "get net::Client::get"),
        ("crate::get", "get"),
        ("Client::get", "net::Client::get"),
        ("net::Disk::put", "net::Disk::put"),
        ("Store::put", "net::Disk::put"),
        ("r#try", "net::Store::try"),
        ("inner", "main::inner"),
    ] {
        let text = folder.output(&format!("a.rs {wanted}"));
        assert_eq!(lines_after("== ", &text, " ").join(" "), found);
    }
}

#[test]
fn every_format_says_that_a_native_function_is_only_equivalent() {
    let native = Folder::with("#[tokio::main] async fn main() { tick().await; }");
    let note = "the equivalent machine, not rustc's layout";
    for format in FORMATS {
        let arguments = format!("a.rs --format {format}");
        assert_has(&native.output(&arguments), note);
        assert!(!Folder::with(COUNT).output(&arguments).contains(note));
    }
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let clean =
        "/// Größe\nasync fn größe(名前: u8) {\n    待つ(\"é\n\", 名前).await;\n    f(名前);\n}\n";
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for format in FORMATS {
        let arguments = format!("a.rs größe --format {format}");
        let expected = Folder::with(clean).output(&arguments);
        assert_has(&expected, "名前");
        assert_eq!(Folder::with(&saved).output(&arguments), expected);
    }
}

#[test]
fn source_text_stays_text() {
    let folder = Folder::with(r#"async fn f() { say("</script>\n&lt;`%%").await; }"#);
    assert_has(&folder.output("a.rs"), r#"waits on  say("</script>\n&lt;`%%")"#);
    assert_has(&folder.output("a.rs -f dot"), r#"say(\"</script>\\n&amp;lt;`%%\")"#);
    assert_has(
        &folder.output("a.rs -f mermaid"),
        "say(#34;#60;/script#62;#92;#8203;n#38;lt#59;#96;#37;#37;#34;)",
    );
    let page = folder.output("a.rs -f html");
    assert_has(&page, r"&lt;/script&gt;\n&amp;lt;");
    assert_eq!(page.matches("</script>").count(), page.matches("<script>").count());
}

#[test]
fn what_mermaid_would_take_for_markup_stays_text() {
    for (text, escaped) in [
        ("direction LR", "direction#32;LR"),
        ("$$$x$", "#36;#8203;#36;#8203;#36;x#36;"),
        ("fa:fa-user", "fa#58;#8203;fa-user"),
        ("ﬂ°lt¶ß", "ﬂ#8203;#176;lt#182;#8203;ß"),
    ] {
        let source = format!(
            r#"impl T for [u8; m!("{text}")] {{
                async fn f() {{ #[cfg(a = "{text}")] say("{text}").await; }}
                async fn g() {{}}
            }}"#
        );
        let graph = Folder::with(source).output("a.rs -f mermaid");
        for start in ["subgraph f0", "f0note1", "f0s1["] {
            assert_has(graph.lines().find(|line| line.trim().starts_with(start)).unwrap(), escaped);
        }
    }
}

#[test]
fn a_large_machine_is_drawn_whole() {
    let source = format!("async fn f() -> R {{ {} }}", "g().await?;".repeat(100));
    let page = Folder::with(source).output("a.rs -f html");
    assert_eq!(page.matches("<g class=\"node").count(), 102);
    // Each state leads to the next and to the end, which for the last are one.
    assert_eq!(page.matches("<path class=\"edge").count(), 200);
}

#[test]
fn a_select_waits_on_its_branches_and_each_made_up_name_is_explained() {
    let source = "async fn f((a, _): Pair, _: Token, rx: Rx) {
        tokio::select! {
            x = rx.recv() => {}
            _ = sleep(a) => flush().await,
        }
        tokio::join!(g(), h(1));
    }";
    let text = Folder::with(source).output("a.rs");
    assert_has(&text, "waits on  the first of rx.recv() or sleep(a)\n");
    assert_has(&text, "waits on  all of g() and h(1)\n");
    assert_has(&text, "argument: the argument `(a, _)`, or what that pattern leaves of it");
    assert_has(&text, "_sleep: the output of the `select!`");
    assert_has(&text, "Note: `winner` says which branch");
    assert!(!text.contains("argument_2_2") && !text.contains("rx_2"), "{text}");
}
