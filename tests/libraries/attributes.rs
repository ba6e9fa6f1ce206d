//! Beside the attributes of tokio and `async-trait`, in either order, the body is a machine.

use std::future::ready;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use coro::async_fn;

/// A native `async` block would be polled by its own closure, with no step of ours on the stack.
fn is_in_machine() -> bool {
    std::backtrace::Backtrace::force_capture().to_string().contains("coro_core::machine")
}

fn is_on_tokio() -> bool {
    tokio::runtime::Handle::try_current().is_ok()
}

#[tokio::test]
async fn a_native_body_is_told_apart() {
    assert!(!is_in_machine());
}

#[async_fn]
#[tokio::test]
async fn above_tokio_test() {
    coro::yield_now!();
    assert!(ready(is_in_machine()).await && is_on_tokio());
}

#[tokio::test]
#[async_fn]
async fn below_tokio_test() -> Result<(), std::num::ParseIntError> {
    let number: u8 = ready("1").await.parse()?;
    assert!(number == 1 && is_in_machine() && is_on_tokio());
    Ok(())
}

#[async_fn]
mod in_a_module {
    #[tokio::test]
    async fn with_tokio_test() {
        tokio::task::yield_now().await;
        assert!(super::is_in_machine() && super::is_on_tokio());
    }
}

#[test]
fn beside_tokio_main() {
    #[async_fn]
    #[tokio::main(flavor = "current_thread")]
    async fn above() -> bool {
        ready(is_in_machine()).await && is_on_tokio()
    }

    #[tokio::main(flavor = "current_thread")]
    #[async_fn]
    async fn main() -> bool {
        is_in_machine() && is_on_tokio()
    }

    assert!(above() && main());
}

#[async_fn]
#[async_trait]
trait Store: Sync {
    async fn load(&self, key: &str, fallback: String) -> Option<String>;

    // rustc looks for needless braces only on one line.
    #[rustfmt::skip]
    #[deny(unused_braces)]
    async fn is_machine(&self) -> bool { ready(is_in_machine()).await }
}

struct Above;
struct Below;
struct OnMethod;

#[async_fn]
#[async_trait]
impl Store for Above {
    async fn load(&self, key: &str, mut fallback: String) -> Option<String> {
        fallback += ready(key).await;
        is_in_machine().then_some(fallback)
    }
}

#[async_trait]
#[async_fn]
impl Store for Below {
    async fn load(&self, key: &str, fallback: String) -> Option<String> {
        let text = Above.load(key, fallback).await?;
        (self.is_machine().await && is_in_machine()).then_some(text)
    }
}

#[async_trait]
impl Store for OnMethod {
    #[async_fn]
    async fn load(&self, key: &str, _: String) -> Option<String> {
        if ready(!is_in_machine()).await {
            return None;
        }
        Some(format!("a{key}"))
    }
}

#[tokio::test]
async fn beside_async_trait() {
    let stores: [Box<dyn Store + Send>; 3] = [Box::new(Above), Box::new(Below), Box::new(OnMethod)];
    for store in stores {
        let loaded = tokio::spawn(async move { store.load("b", "a".into()).await });
        assert_eq!(loaded.await.unwrap().as_deref(), Some("ab"));
    }
}

/// The first branch spends tokio's budget. Once that is gone the second would win for ever, and no other
/// task would run.
#[async_fn]
#[tokio::test]
async fn select_yields_when_the_budget_is_spent() {
    let has_run = Arc::new(AtomicBool::new(false));
    let flag = has_run.clone();
    tokio::spawn(async move { flag.store(true, Ordering::Relaxed) });
    for _ in 0..1000 {
        tokio::select! {
            biased;
            () = tokio::task::coop::consume_budget() => {}
            () = ready(()) => {}
        }
    }
    assert!(has_run.load(Ordering::Relaxed));
}

#[async_fn]
#[tokio::test]
async fn select_is_fair() {
    let mut wins = [0; 2];
    for _ in 0..400 {
        let winner = tokio::select! { first = ready(0) => first, second = ready(1) => second };
        wins[winner] += 1;
    }
    assert!(wins.iter().all(|&count| count > 100), "{wins:?}");
}
