//! How a machine takes a snapshot of itself.
//!
//! It does so at the end of a poll, while it has its locals to itself. Reading them later, from
//! outside, could race with another thread or follow a borrow that has ended.

use core::any::type_name;
use core::cell::RefCell;
use core::fmt::{self, Debug, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::string::String;
use std::vec::Vec;

use super::{Frame, Local};
use crate::ResumePoint;

/// Also what ends the `Debug` of a cycle, or of a huge collection.
const LONGEST_VALUE: usize = 200;

scoped_tls::scoped_thread_local!(static CAPTURE: RefCell<Capture>);

/// What the machines said during one poll of a task.
#[derive(Default)]
pub(crate) struct Capture {
    /// Where the first of them was resumed from.
    pub(crate) resumed: Option<ResumePoint>,
    /// The outermost ones that suspended.
    pub(crate) frames: Vec<Frame>,
}

/// Runs one poll of a task. Machines take snapshots only inside this.
pub(crate) fn capture<R>(poll: impl FnOnce() -> R) -> (R, Capture) {
    let capture = RefCell::default();
    (CAPTURE.set(&capture, poll), capture.into_inner())
}

fn with_capture<R>(change: impl FnOnce(&mut Capture) -> R) -> Option<R> {
    CAPTURE.is_set().then(|| CAPTURE.with(|capture| change(&mut capture.borrow_mut())))
}

/// One poll of one machine. The frames that are added meanwhile are those of its children.
pub struct Watch {
    /// How many frames are not its children's. `None` outside a capture.
    earlier: Option<usize>,
}

impl Watch {
    /// Starts a poll.
    pub fn begin(from: ResumePoint) -> Self {
        let earlier = with_capture(|capture| {
            capture.resumed.get_or_insert(from);
            capture.frames.len()
        });
        Self { earlier }
    }

    /// Forgets the frames of a child that has finished.
    pub fn forget_children(&self) {
        self.take_children();
    }

    fn take_children(&self) -> Option<Vec<Frame>> {
        let earlier = self.earlier?;
        with_capture(|capture| capture.frames.split_off(earlier.min(capture.frames.len())))
    }

    /// Ends a poll that is `Pending`.
    pub fn suspend(mut self, point: ResumePoint, describe: impl FnOnce(&mut Snapshot)) {
        let Some(children) = self.take_children() else { return };
        let mut snapshot = Snapshot(Frame { point, locals: Vec::new(), awaits: None, children });
        describe(&mut snapshot);
        let Snapshot(mut frame) = snapshot;
        if frame.awaits.is_none() {
            frame.children.clear();
        }
        self.earlier = None;
        with_capture(|capture| capture.frames.push(frame));
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.forget_children();
    }
}

/// A frame that is being filled in.
pub struct Snapshot(Frame);

impl Snapshot {
    /// Adds a local that may be read. `_choice` is an integer literal: see [`Show`].
    pub fn value<T: Show<Choice>, Choice>(
        &mut self,
        name: &'static str,
        local: &T,
        _choice: Choice,
    ) {
        let value = local.as_debug().map(bounded_text);
        self.0.locals.push(Local { name, type_name: type_name::<T>(), value });
    }

    /// Adds a local that may not.
    pub fn type_only<T>(&mut self, name: &'static str, _local: *const T) {
        self.0.locals.push(Local { name, type_name: type_name::<T>(), value: None });
    }

    /// Names the child.
    pub fn awaits<F>(&mut self, _child: *const F) {
        self.0.awaits = Some(type_name::<F>());
    }
}

/// `Debug` for the types that have it.
///
/// `Choice` is the type of an integer literal. Without `Debug` only `u8` fits. With it both do, and
/// the literal falls back to `i32`. rustc settles that last, when it knows every local's type.
pub trait Show<Choice> {
    /// `None` if the type has no `Debug`.
    fn as_debug(&self) -> Option<&dyn Debug>;
}

impl<T: Debug> Show<i32> for T {
    fn as_debug(&self) -> Option<&dyn Debug> {
        Some(self)
    }
}

impl<T> Show<u8> for T {
    fn as_debug(&self) -> Option<&dyn Debug> {
        None
    }
}

/// [`Snapshot::value`] in the never-run copy, where rustc checks that the local may be read.
pub fn readable<T: Show<Choice>, Choice>(_local: &T, _choice: Choice) {}

/// Keeps the borrows of `future` alive while `_reads` are checked.
pub fn beside<F, Reads>(future: F, _reads: Reads) -> F {
    future
}

fn bounded_text(value: &dyn Debug) -> String {
    struct Bounded(String);

    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let fits = text.floor_char_boundary(LONGEST_VALUE - self.0.len());
            self.0.push_str(&text[..fits]);
            if fits < text.len() { Err(fmt::Error) } else { Ok(()) }
        }
    }

    let mut text = Bounded(String::new());
    // Looking at a program must not change what it does.
    match catch_unwind(AssertUnwindSafe(|| write!(text, "{value:?}"))) {
        Ok(Ok(())) => text.0,
        Ok(Err(fmt::Error)) => text.0 + "…",
        Err(_) => "<its Debug panicked>".into(),
    }
}
