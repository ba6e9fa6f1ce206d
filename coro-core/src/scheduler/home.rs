//! The part of a scheduler that its tasks point to: the lists and the inbox.
//!
//! Other threads call only [`Home::is_here`] and [`Home::post`].
//!
//! Invariant, *state-names-list*: a task is in its home's parked list exactly when it is `Parked`,
//! and in the ready list of its level exactly when it is `Queued`.

use core::cell::{Cell, RefCell};
use core::future::pending;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::task::Waker;

use super::inbox::{Inbox, Post};
use super::levels::{Levels, Priority};
use super::observer::{self, Observer};
use super::parked::ParkedList;
use super::task::{State, Task};
use super::waker::TaskRef;
use crate::driver::Unparker;
use crate::shim::{self, Arc};

shim::thread_local! {
    /// This thread's number, or zero until it makes a scheduler. With a `const` start and no
    /// destructor it takes one load to read, even while the thread is ending.
    static THREAD: Cell<usize> = const { Cell::new(0) };
}

/// The number of no thread.
const NOBODY: usize = usize::MAX;

/// Numbers are never reused: a waker may outlive the thread of a forgotten scheduler.
fn thread_number() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    if THREAD.with(Cell::get) == 0 {
        let number = NEXT.fetch_update(Relaxed, Relaxed, |next| next.checked_add(1));
        THREAD.with(|own| own.set(number.expect("too many threads have made a scheduler")));
    }
    THREAD.with(Cell::get)
}

pub(super) struct Home {
    /// The scheduler's thread, and [`NOBODY`] once the scheduler is gone.
    owner: shim::atomic::AtomicUsize,
    pub(super) ready: Levels,
    pub(super) parked: ParkedList,
    /// Tasks whose memory is not yet freed. Counting them here spares each an `Arc` of its own.
    allocated: Cell<usize>,
    inbox: Inbox,
    /// The task whose code is running, if it has a name or statistics.
    pub(super) detailed: RefCell<Option<TaskRef>>,
    pub(super) observer: Observer,
}

impl Home {
    #[expect(clippy::arc_with_non_send_sync, reason = "wakers share only the inbox")]
    pub(super) fn new(unparker: Unparker) -> Arc<Self> {
        Arc::new(Self {
            owner: shim::atomic::AtomicUsize::new(thread_number()),
            ready: Levels::new(),
            parked: ParkedList::default(),
            allocated: Cell::new(0),
            inbox: Inbox::new(unparker),
            detailed: RefCell::new(None),
            observer: Observer::default(),
        })
    }

    /// Whether the scheduler is alive and this is its thread.
    #[inline]
    pub(super) fn is_here(&self) -> bool {
        // Relaxed: the one thread that can get `true` is the one that writes `owner`.
        THREAD.with(Cell::get) == self.owner.load(Relaxed)
    }

    /// Counts a new task. The pointer is good until that task is freed.
    #[inline]
    pub(super) fn adopt(home: &Arc<Self>) -> *const Self {
        home.allocated.update(|count| count + 1);
        Arc::as_ptr(home)
    }

    #[inline]
    pub(super) fn note_freed(&self) {
        self.allocated.update(|count| count - 1);
    }

    #[inline]
    pub(super) fn queue(&self, task: Task) {
        task.header().state.set(State::Queued);
        self.observer.queued(&task);
        self.ready.push(task);
    }

    #[inline]
    pub(super) fn park(&self, task: Task) {
        task.header().state.set(State::Parked);
        self.parked.push(task);
    }

    /// Makes sure that `task` is polled again, unless it has ended.
    ///
    /// # Safety
    ///
    /// This is the task's home, and its thread.
    #[inline]
    pub(super) unsafe fn wake(&self, task: &TaskRef) {
        let state = &task.header().state;
        match state.get() {
            State::Running => state.set(State::Woken),
            // SAFETY: state-names-list.
            State::Parked => self.queue(unsafe { self.parked.remove(task.as_raw().cast()) }),
            State::Queued | State::Woken | State::Fulfilled | State::Rejected => return,
        }
        observer::woken(self, task);
    }

    /// The caller cancels the task before anything can wake it.
    pub(super) fn pop_any(&self) -> Option<Task> {
        self.ready.pop().or_else(|| self.parked.pop())
    }

    pub(super) fn post(&self, post: Post) {
        self.inbox.post(post);
    }

    /// Carries out the wakes and drops that other threads have posted.
    #[inline]
    pub(super) fn read_inbox(&self) {
        if self.inbox.has_posts() {
            self.read_posts();
        }
    }

    #[cold]
    fn read_posts(&self) {
        for post in self.inbox.take() {
            if let Post::Wake(task) = post {
                task.header().shared_refs.accept_wake();
                task.wake();
            }
        }
    }

    /// Leaves the tasks' memory to the wakers and handles that remain. Every task has ended.
    pub(super) fn close(home: &Arc<Self>) {
        home.owner.store(NOBODY, Relaxed);
        home.inbox.close(home, home.allocated.get());
    }
}

/// A task with nothing in it, which `block_on` queues in place of its future.
pub(super) struct StandIn<'a> {
    pub(super) home: &'a Home,
    pub(super) task: TaskRef,
}

impl<'a> StandIn<'a> {
    pub(super) fn new<F>(home: &'a Arc<Home>) -> Self {
        let (task, _detached) = Task::new(home, pending::<()>(), Priority::Normal, ());
        let reference = task.reference().clone();
        observer::spawn::<F>(home, task, Home::park);
        Self { home, task: reference }
    }

    pub(super) fn waker(&self) -> Waker {
        Waker::clone(&self.task.lend_waker())
    }

    #[inline]
    pub(super) fn is(&self, task: &Task) -> bool {
        self.task == *task.reference()
    }

    fn leave_its_list(&self) {
        if self.task.header().state.get() == State::Parked {
            // SAFETY: state-names-list.
            return unsafe { self.home.parked.remove(self.task.as_raw().cast()) }.cancel();
        }
        // Rare: the future was woken during its last poll.
        let queued = self.home.ready.list(Priority::Normal).take();
        while let Some(task) = queued.pop() {
            match self.is(&task) {
                true => task.cancel(),
                false => self.home.queue(task),
            }
        }
    }
}

impl Drop for StandIn<'_> {
    fn drop(&mut self) {
        self.leave_its_list();
        observer::left(self);
    }
}
