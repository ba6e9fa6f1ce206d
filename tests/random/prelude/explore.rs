//! Runs a body in every scenario and prints the logs, each under a line that starts with `== `.

use std::fmt::Debug;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker};

use crate::values::{Loud, loud};
use crate::world::{self, Trap, log};

/// Each script throws the coin differently, and so takes other branches.
const SCRIPTS: u64 = 4;
const MAX_POLLS: u32 = 2000;

/// What the caller lends to a body's reference parameters.
#[derive(Debug)]
pub struct Lent {
    pub shared: Loud,
    pub unique: Loud,
    pub number: u32,
    pub text: String,
}

pub type Task<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;
type Start<'a> = &'a dyn Fn(&mut Lent) -> Task<'_, String>;

#[derive(Clone, Copy)]
enum Scenario {
    ToTheEnd,
    CancelledAfter(u32),
    Trapped(Trap),
}

/// How many chances a run gave to interrupt it.
struct Extent {
    polls: u32,
    calls: u32,
    drops: u32,
}

/// The plainest scenarios come first, so that the first difference is the easiest to read.
pub fn explore<T: Debug + 'static>(start: fn(&mut Lent) -> Task<'_, T>) {
    explore_erased(&|lent| {
        let mut task = start(lent);
        // The result is leaked: its destructor is the caller's business, not the body's.
        let show = |result| format!("{:?}", Box::leak(Box::new(result)));
        Box::pin(std::future::poll_fn(move |cx| task.as_mut().poll(cx).map(show)))
    });
}

fn explore_erased(start: Start<'_>) {
    panic::set_hook(Box::new(|_| {}));
    let extents: Vec<_> = (0..SCRIPTS).map(|n| play(start, n, Scenario::ToTheEnd)).collect();
    let each = |count: fn(&Extent) -> u32, scenario: fn(u32) -> Scenario| {
        for (script, extent) in (0..).zip(&extents) {
            for n in 0..count(extent) {
                play(start, script, scenario(n));
            }
        }
    };
    each(|extent| extent.polls, Scenario::CancelledAfter);
    each(|extent| extent.calls, |n| Scenario::Trapped(Trap::Call(n)));
    if !std::env::args().any(|argument| argument == "--no-drop-panics") {
        each(|extent| extent.drops, |n| Scenario::Trapped(Trap::Drop(n)));
    }
}

fn play(start: Start<'_>, script: u64, scenario: Scenario) -> Extent {
    let (title, max_polls, trap) = match scenario {
        Scenario::ToTheEnd => ("run to the end".to_owned(), MAX_POLLS, None),
        Scenario::CancelledAfter(n) => (format!("cancelled after {n} polls"), n, None),
        Scenario::Trapped(trap @ Trap::Call(n)) => {
            (format!("call {n} panics"), MAX_POLLS, Some(trap))
        }
        Scenario::Trapped(trap @ Trap::Drop(n)) => {
            (format!("drop {n} panics"), MAX_POLLS, Some(trap))
        }
    };
    println!("== script {script}, {title}");
    world::begin(script);
    let mut lent = Lent { shared: loud(101), unique: loud(102), number: 3, text: "lent".into() };
    let mut task = start(&mut lent);
    log(format_args!("created"));
    world::with(|world| (world.calls, world.drops, world.trap) = (0, 0, trap));

    let mut polls = 0;
    while polls < max_polls {
        polls += 1;
        if catch(|| poll(&mut task)) != Some(Poll::Pending) {
            break;
        }
    }
    log(format_args!("dropping the future"));
    catch(|| drop(task));
    for job in world::with(|world| std::mem::take(&mut world.jobs)) {
        catch(job);
    }
    log(format_args!("{lent:?}"));
    for value in world::with(|world| std::mem::take(&mut world.remembered)) {
        log(format_args!("remembered {value:?}"));
    }

    world::with(|world| {
        world.trap = None;
        std::io::stdout().write_all(world.log.as_bytes()).unwrap();
        Extent { polls, calls: world.calls, drops: world.drops }
    })
}

struct Wakes(AtomicU32);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Relaxed);
    }
}

/// The waker is new each time, so a stale one shows as no wakes.
fn poll(task: &mut Task<'_, String>) -> Poll<()> {
    let wakes = Arc::new(Wakes(AtomicU32::new(0)));
    let poll = task.as_mut().poll(&mut Context::from_waker(&Waker::from(wakes.clone())));
    scribble();
    log(format_args!("{poll:?}, wakes: {}", wakes.0.load(Relaxed)));
    poll.map(drop)
}

/// Overwrites dead stack frames, so that a pointer left dangling into one reads garbage.
#[inline(never)]
fn scribble() {
    std::hint::black_box(&mut [0x5Au8; 1 << 15]);
}

fn catch<T>(action: impl FnOnce() -> T) -> Option<T> {
    let caught = panic::catch_unwind(AssertUnwindSafe(action));
    if let Err(payload) = &caught {
        let message = match payload.downcast_ref::<String>() {
            Some(formatted) => formatted,
            None => *payload.downcast_ref::<&str>().unwrap_or(&"(no message)"),
        };
        // rustc wraps a long condition in the message of `assert!`, and the macro does not.
        let message = Vec::from_iter(message.split_whitespace()).join(" ");
        log(format_args!("panicked: {message:?}"));
    }
    caught.ok()
}
