//! Priorities. While some task has one, the executor's ready list is sorted into a list for each level.

use core::cell::Cell;

use super::executor::{List, Node};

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

const LEVELS: usize = 5;
const NORMAL: usize = Priority::Normal as usize;

pub(crate) struct Priorities<N> {
    is_in_use: Cell<bool>,
    lists: [List<N>; LEVELS],
    /// Not kept for the default level.
    unfinished: [Cell<usize>; LEVELS],
}

impl<N> Default for Priorities<N> {
    fn default() -> Self {
        let (is_in_use, lists, unfinished) = Default::default();
        Self { is_in_use, lists, unfinished }
    }
}

impl<N: Node> Priorities<N> {
    pub(super) fn count_spawned(&self, priority: Priority) {
        if priority != Priority::Normal {
            self.unfinished[priority as usize].update(|count| count + 1);
            self.is_in_use.set(true);
        }
    }

    pub(super) fn count_ended(&self, priority: Priority) {
        if priority != Priority::Normal {
            self.unfinished[priority as usize].update(|count| count - 1);
        }
    }

    /// The first task of the highest level that has one.
    #[inline]
    pub(super) fn pop(
        &self,
        ready: &List<N>,
        priority: fn(&N) -> Priority,
        take_wakes: impl FnOnce(),
    ) -> Option<N> {
        match self.is_in_use.get() {
            false => ready.pop_front(),
            true => self.pop_highest(ready, priority, take_wakes),
        }
    }

    #[cold]
    #[inline(never)]
    fn pop_highest(
        &self,
        ready: &List<N>,
        priority: fn(&N) -> Priority,
        take_wakes: impl FnOnce(),
    ) -> Option<N> {
        let top = self.unfinished.iter().rposition(|count| count.get() > 0);
        if top.is_none() {
            // No task has a priority any more, and those that were sorted are the oldest.
            self.is_in_use.set(!self.lists[NORMAL].is_empty());
            return self.lists[NORMAL].pop_front().or_else(|| ready.pop_front());
        }
        // A task that is not ready yet could go before all that are.
        if self.highest_ready(ready, priority) < top.max(Some(NORMAL)) {
            take_wakes();
        }
        self.lists[self.highest_ready(ready, priority)?].pop_front()
    }

    /// Whether a ready task goes before those of the default level.
    pub(super) fn has_urgent(&self, ready: &List<N>, priority: fn(&N) -> Priority) -> bool {
        self.is_in_use.get() && self.highest_ready(ready, priority) > Some(NORMAL)
    }

    fn highest_ready(&self, ready: &List<N>, priority: fn(&N) -> Priority) -> Option<usize> {
        while let Some(task) = ready.pop_front() {
            self.lists[priority(&task) as usize].push_back(task);
        }
        self.lists.iter().rposition(|list| !list.is_empty())
    }
}
