//! Priorities: one ready list for each level.
//!
//! While no task has a priority, `top` stays at the default level and only that list is used.

use core::cell::Cell;
use core::hint::cold_path;

use super::task::Task;
use crate::prefetch::prefetch;
use crate::ready::ReadyList;

/// Which ready task goes first: the one of the highest level, and within it the one that has waited
/// longest.
///
/// Levels are strict. A task waits for as long as a higher one is ready, so a high task that only
/// ever yields shuts out all below it. No poll is interrupted.
///
/// ```
/// use coro_core::task::{Builder, Priority};
///
/// let chore = Builder::new().priority(Priority::Low).spawn(async {});
/// coro_core::block_on(coro_core::spawn(async {})).unwrap();
/// assert!(!chore.is_finished());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// Runs only when no other level is ready.
    Lowest,
    /// Below the default.
    Low,
    /// The level of `spawn`, and of the future of `block_on`.
    #[default]
    Normal,
    /// Above the default.
    High,
    /// Before every other level.
    Highest,
}

impl Priority {
    /// Lowest first, so that `priority as usize` is an index.
    pub(super) const ALL: [Self; LEVELS] =
        [Self::Lowest, Self::Low, Self::Normal, Self::High, Self::Highest];
}

pub(super) const LEVELS: usize = 5;

/// Whoever pops a task polls, parks or cancels it before anything can wake it.
pub(super) struct Levels {
    /// One for each value of a header's bits for the level, so that a wake checks no index.
    lists: [ReadyList<Task>; LEVELS.next_power_of_two()],
    /// The highest level that has an unfinished task, ready or not. Never below the default.
    top: Cell<Priority>,
    /// Kept only for the levels above the default.
    unfinished: [Cell<usize>; LEVELS],
}

impl Levels {
    pub(super) fn new() -> Self {
        Self {
            lists: [const { ReadyList::new() }; _],
            top: Cell::default(),
            unfinished: Default::default(),
        }
    }

    #[inline]
    pub(super) fn list(&self, priority: Priority) -> &ReadyList<Task> {
        &self.lists[priority as usize]
    }

    #[inline]
    pub(super) fn push(&self, task: Task) {
        self.with_list(task.header().level(), |list| list.push(task));
    }

    /// The first task of the top level, which no wake could overtake.
    #[inline]
    pub(super) fn pop_top(&self) -> Option<Task> {
        self.with_list(self.top.get() as usize, |list| {
            let task = list.pop()?;
            if let Some(next) = list.first() {
                prefetch(next.as_ptr());
            }
            Some(task)
        })
    }

    /// Both arms do the same. The processor guesses a branch, where it would wait for an index.
    #[inline(always)]
    fn with_list<R>(&self, level: usize, body: impl FnOnce(&ReadyList<Task>) -> R) -> R {
        if level == Priority::Normal as usize {
            body(self.list(Priority::Normal))
        } else {
            cold_path();
            body(&self.lists[level])
        }
    }

    /// The first task of the highest level that has one.
    pub(super) fn pop(&self) -> Option<Task> {
        self.lists[..LEVELS].iter().rev().find_map(ReadyList::pop)
    }

    /// The level that [`pop`](Self::pop) would take from.
    pub(super) fn highest_ready(&self) -> Option<Priority> {
        Priority::ALL.into_iter().rfind(|&priority| !self.list(priority).is_empty())
    }

    #[inline]
    pub(super) fn note_spawned(&self, level: usize) {
        self.recount(level, |count| count + 1);
    }

    #[inline]
    pub(super) fn note_ended(&self, level: usize) {
        self.recount(level, |count| count - 1);
    }

    #[inline]
    fn recount(&self, level: usize, change: impl FnOnce(usize) -> usize) {
        if level > Priority::Normal as usize {
            self.unfinished[level].update(change);
            let in_use = |&priority: &Priority| self.unfinished[priority as usize].get() > 0;
            self.top.set(Priority::ALL.into_iter().rfind(in_use).unwrap_or_default());
        }
    }
}
