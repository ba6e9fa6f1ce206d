//! What a task panicked with, and where.

use core::any::Any;
use core::cell::Cell;
use std::boxed::Box;
use std::string::{String, ToString};
use std::sync::Once;
use std::{panic, thread, thread_local};

#[derive(Clone, Debug, Default)]
pub(crate) struct Panic {
    /// `None` if the payload is no text.
    pub(super) message: Option<String>,
    pub(super) place: Option<Place>,
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) file: String,
    pub(super) line: u32,
}

thread_local! {
    /// The last that the hook saw on this thread.
    static RAISED: Cell<Option<Panic>> = const { Cell::new(None) };
    /// The first that ended the task which is running.
    static CAUGHT: Cell<Option<Panic>> = const { Cell::new(None) };
}

/// Only the panic hook is told the line. Ours notes it, and then calls the hook that was there.
pub(super) fn install_hook() {
    static INSTALLED: Once = Once::new();
    // A thread that is panicking may not touch the hook.
    if thread::panicking() {
        return;
    }
    INSTALLED.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let place = info.location().map(|at| Place { file: at.file().into(), line: at.line() });
            let message = info.payload_as_str().map(str::to_string);
            _ = RAISED.try_with(|raised| raised.set(Some(Panic { message, place })));
            earlier(info);
        }));
    });
}

/// Notes the payload that a task's poll or destructor ended with.
pub(crate) fn note_caught(payload: &(dyn Any + Send)) {
    let message = crate::scheduler::panic_message(payload).map(str::to_string);
    // `resume_unwind` calls no hook, so the last panic that it saw may be another.
    let raised = RAISED.try_with(Cell::take).ok().flatten().filter(|it| it.message == message);
    let panic = raised.unwrap_or(Panic { message, place: None });
    _ = CAUGHT.try_with(|caught| caught.set(caught.take().or(Some(panic))));
}

/// What was noted since the last call.
pub(crate) fn take_caught() -> Option<Panic> {
    CAUGHT.try_with(Cell::take).ok().flatten()
}
