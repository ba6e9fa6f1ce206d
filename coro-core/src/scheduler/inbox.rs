//! Everything that a waker shares between threads: one atomic word a task, one inbox a scheduler.
//!
//! No wake is lost, because:
//!
//! 1. A waker that finds `WAKE_POSTED` set leaves its wake to that post. The scheduler clears the
//!    bit before it polls, and by doing so sees what that waker wrote.
//! 2. The post that makes the inbox non-empty unparks the scheduler, and an unpark that comes
//!    before the park is kept.

use core::mem;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::vec::Vec;

use super::home::Home;
use super::waker::TaskRef;
use crate::driver::Unparker;
use crate::shim::atomic::{AtomicBool, AtomicU32};
use crate::shim::{Arc, Mutex, lock};

const WAKE_POSTED: u32 = 1;
const ONE_REF: u32 = 2;

/// A task's references counted off its thread, and whether a wake for it is in the inbox.
#[derive(Default)]
pub(super) struct SharedRefs(AtomicU32);

impl SharedRefs {
    #[cold]
    pub(super) fn add(&self) {
        // As with `Arc`, a count that wrapped round would free a task that is in use.
        if self.0.fetch_add(ONE_REF, Relaxed) > u32::MAX / 2 {
            std::process::abort();
        }
    }

    /// Takes one from the count, unless it is zero. Finding zero is a plain load.
    #[inline]
    pub(super) fn try_take(&self) -> bool {
        // Whoever finds zero may free the task, and must come after every use of those taken.
        self.0.fetch_update(Release, Acquire, |word| word.checked_sub(ONE_REF)).is_ok()
    }

    /// Whether the caller is the one who must post the wake.
    pub(super) fn claim_wake(&self) -> bool {
        self.0.fetch_or(WAKE_POSTED, Release) & WAKE_POSTED == 0
    }

    pub(super) fn accept_wake(&self) {
        self.0.fetch_and(!WAKE_POSTED, Acquire);
    }
}

/// A reference on its way home.
pub(super) enum Post {
    /// Wake the task, then drop the reference.
    Wake(TaskRef),
    /// Only drop it.
    Release(TaskRef),
}

pub(super) struct Inbox {
    /// Spares the scheduler the lock while there is nothing to read.
    has_posts: AtomicBool,
    contents: Mutex<Contents>,
    unparker: Unparker,
}

enum Contents {
    Open(Vec<Post>),
    /// The scheduler is gone, but wakers or handles still point to some of its ended tasks.
    Closed {
        allocated: usize,
        /// Those tasks' hold on the home that this inbox is part of.
        _home: Arc<Home>,
    },
    /// The tasks are gone too.
    Deserted,
}

impl Inbox {
    pub(super) fn new(unparker: Unparker) -> Self {
        Self {
            has_posts: AtomicBool::new(false),
            contents: Mutex::new(Contents::Open(Vec::new())),
            unparker,
        }
    }

    /// The caller holds the home, and the post is for one of its tasks.
    pub(super) fn post(&self, post: Post) {
        let mut contents = lock(&self.contents);
        match &mut *contents {
            Contents::Open(posts) => {
                posts.push(post);
                if posts.len() == 1 {
                    self.has_posts.store(true, Relaxed);
                    drop(contents);
                    self.unparker.unpark();
                }
            }
            Contents::Closed { allocated, .. } => {
                let (Post::Wake(task) | Post::Release(task)) = post;
                // SAFETY: the inbox is closed and we hold its lock, so we are the one-keeper.
                *allocated -= usize::from(unsafe { task.release() });
                if *allocated == 0 {
                    *contents = Contents::Deserted;
                }
            }
            Contents::Deserted => unreachable!("a post holds a task"),
        }
    }

    #[inline]
    pub(super) fn has_posts(&self) -> bool {
        // Relaxed: a post that this misses is followed by an unpark, which makes it visible.
        self.has_posts.load(Relaxed)
    }

    pub(super) fn take(&self) -> Vec<Post> {
        let mut contents = lock(&self.contents);
        self.has_posts.store(false, Relaxed);
        match &mut *contents {
            Contents::Open(posts) => mem::take(posts),
            Contents::Closed { .. } | Contents::Deserted => Vec::new(),
        }
    }

    /// From here on, whoever posts a reference releases it.
    pub(super) fn close(&self, home: &Arc<Home>, allocated: usize) {
        let closed = match allocated {
            0 => Contents::Deserted,
            _ => Contents::Closed { allocated, _home: Arc::clone(home) },
        };
        let unread = mem::replace(&mut *lock(&self.contents), closed);
        // Dropping the unread references posts them again, so the lock has to be free.
        drop(unread);
    }
}
