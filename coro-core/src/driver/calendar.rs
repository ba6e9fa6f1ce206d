//! Wakers, filed by when to call them.
//!
//! Most timers are cancelled, and the rest need their exact order only when they are about to
//! fire. So, like a desk calendar, this has a page for each millisecond that has timers. A new
//! timer goes at the end of its page, and a page is sorted once, when the clock reaches it. The
//! cost of a timer depends on how full its page is, and hardly on how many timers there are.

use core::mem;
use core::task::Waker;
use std::collections::{BTreeMap, btree_map};
use std::vec::Vec;

use super::Moment;

/// Names a timer, and gives the order in which timers fire.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) deadline: Moment,
    pub(super) serial: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PageNumber(i64);

impl PageNumber {
    /// A page is 2^20 nanoseconds long.
    fn of(moment: Moment) -> Self {
        Self(moment.0 >> 20)
    }
}

pub(super) struct Line {
    key: Key,
    /// `None` once the timer is cancelled, which saves moving the lines after it.
    pub(super) waker: Option<Waker>,
}

struct Page {
    /// In the order set, so a binary search finds a serial.
    lines: Vec<Line>,
    live: usize,
    /// No deadline on the page is earlier.
    earliest: Moment,
}

impl Page {
    fn find(&mut self, key: Key) -> Option<&mut Option<Waker>> {
        let index = self.lines.binary_search_by_key(&key.serial, |line| line.key.serial).ok()?;
        Some(&mut self.lines[index].waker)
    }

    fn cancel(&mut self, key: Key) -> Option<Waker> {
        let waker = self.find(key)?.take()?;
        self.live -= 1;
        // Waiting until most lines are dead makes this a constant cost for each.
        if self.live <= self.lines.len() / 4 {
            self.lines.retain(|line| line.waker.is_some());
            self.lines.shrink_to(SMALL_PAGE.max(2 * self.live));
        }
        Some(waker)
    }
}

/// The lines that a page may keep room for, however few it has.
const SMALL_PAGE: usize = 4;

pub(super) struct Calendar {
    /// The last page that the clock has reached.
    opened: PageNumber,
    /// The timers left on that page, in exact order.
    imminent: BTreeMap<Key, Waker>,
    later: BTreeMap<PageNumber, Page>,
    /// The room of an emptied page, so that one cancelled timeout after another allocates nothing.
    spare: Vec<Line>,
    next_serial: u64,
}

impl Calendar {
    pub(super) fn new() -> Self {
        Self {
            opened: PageNumber::of(Moment::FIRST),
            imminent: BTreeMap::new(),
            later: BTreeMap::new(),
            spare: Vec::new(),
            next_serial: 0,
        }
    }

    pub(super) fn insert(&mut self, deadline: Moment, waker: Waker) -> Key {
        let key = Key { deadline, serial: self.next_serial };
        self.next_serial += 1;
        let number = PageNumber::of(deadline);
        if number <= self.opened {
            self.imminent.insert(key, waker);
        } else {
            let blank = || Page { lines: mem::take(&mut self.spare), live: 0, earliest: deadline };
            let page = self.later.entry(number).or_insert_with(blank);
            page.lines.push(Line { key, waker: Some(waker) });
            page.live += 1;
            page.earliest = page.earliest.min(deadline);
        }
        key
    }

    pub(super) fn get_mut(&mut self, key: Key) -> Option<&mut Waker> {
        match self.later.get_mut(&PageNumber::of(key.deadline)) {
            Some(page) => page.find(key)?.as_mut(),
            None => self.imminent.get_mut(&key),
        }
    }

    pub(super) fn remove(&mut self, key: Key) -> Option<Waker> {
        let btree_map::Entry::Occupied(mut page) = self.later.entry(PageNumber::of(key.deadline))
        else {
            return self.imminent.remove(&key);
        };
        let waker = page.get_mut().cancel(key);
        if page.get().live == 0 {
            self.spare = page.remove().lines;
        }
        waker
    }

    /// The first deadline, or that of a cancelled timer shortly before it.
    pub(super) fn earliest(&self) -> Option<Moment> {
        match self.imminent.first_key_value() {
            Some((key, _)) => Some(key.deadline),
            None => Some(self.later.first_key_value()?.1.earliest),
        }
    }

    /// Takes out the due timers of one page, in order. `None` means that no more are due.
    pub(super) fn take_due(&mut self, now: Moment) -> Option<Vec<Line>> {
        if self.earliest()? > now {
            return None;
        }
        if !self.imminent.is_empty() {
            let mut due = Vec::new();
            while let Some(first) = self.imminent.first_entry()
                && first.key().deadline <= now
            {
                due.push(Line { key: *first.key(), waker: Some(first.remove()) });
            }
            return Some(due);
        }
        let (number, Page { mut lines, .. }) = self.later.pop_first()?;
        self.opened = number;
        // A stable sort, so equal deadlines stay in the order set.
        lines.sort_by_key(|line| line.key.deadline);
        let not_yet = lines.drain(lines.partition_point(|line| line.key.deadline <= now)..);
        self.imminent = not_yet.filter_map(|line| Some((line.key, line.waker?))).collect();
        Some(lines)
    }
}
