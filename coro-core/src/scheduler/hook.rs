//! The function that a scheduler calls as each task ends.

use core::cell::RefCell;
use std::rc::Rc;

use super::{Scheduler, TaskStatus};

type Hook = Rc<dyn Fn(TaskStatus)>;

#[derive(Default)]
pub(super) struct EndHook(RefCell<Option<Hook>>);

impl EndHook {
    #[inline]
    pub(super) fn call(&self, status: TaskStatus) {
        // A clone, because the hook may replace itself.
        let hook = self.0.borrow().clone();
        if let Some(hook) = hook {
            hook(status);
        }
    }
}

impl Scheduler {
    /// Sets the function to call as each task ends, in place of any earlier one.
    ///
    /// It is given [`TaskStatus::Fulfilled`] or [`TaskStatus::Rejected`], before whoever awaits the
    /// task resumes. Tasks that are dropped with the scheduler are not reported. If it panics, so
    /// does the `run` or `block_on` that called it.
    pub fn on_task_end(&self, hook: impl Fn(TaskStatus) + 'static) {
        self.end_hook.0.replace(Some(Rc::new(hook)));
    }
}
