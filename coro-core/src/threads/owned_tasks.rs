//! The unfinished tasks that have ever had to wait.
//!
//! Running them needs no list, since wakers point at them. It is there so that a pool that shuts
//! down can find every task.

use core::mem;
use std::boxed::Box;
use std::sync::Mutex;

use crossbeam_utils::CachePadded;
use slab::Slab;

use super::task::TaskRef;
use crate::driver::lock;

/// A list for each worker, so that they seldom meet at a lock.
pub(super) struct OwnedTasks(Box<[CachePadded<Mutex<Slab<TaskRef>>>]>);

pub(super) struct TaskKey {
    list: usize,
    index: usize,
}

impl OwnedTasks {
    pub(super) fn new(workers: usize) -> Self {
        Self((0..workers).map(|_| CachePadded::default()).collect())
    }

    pub(super) fn insert(&self, worker: usize, task: TaskRef) -> TaskKey {
        TaskKey { list: worker, index: lock(&self.0[worker]).insert(task) }
    }

    pub(super) fn remove(&self, key: TaskKey) {
        // It is gone already if `take_all` has been.
        lock(&self.0[key.list]).try_remove(key.index);
    }

    /// Nothing may be inserted afterwards.
    pub(super) fn take_all(&self) -> impl Iterator<Item = TaskRef> {
        self.0.iter().flat_map(|list| mem::take(&mut *lock(list))).map(|(_, task)| task)
    }
}
