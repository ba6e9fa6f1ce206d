//! Wakers, ordered by when to call them.
//!
//! Most timers are cancelled, and the rest need their exact order only when they are about to
//! fire. So there is a bucket for each millisecond that has timers. A new timer goes at the end of
//! its bucket, which is sorted once, when the clock reaches it. The cost of a timer depends on how
//! full its bucket is, and hardly on how many timers there are.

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

impl Key {
    /// A bucket is 2^20 nanoseconds long.
    fn bucket(self) -> i64 {
        self.deadline.0 >> 20
    }
}

pub(super) struct Entry {
    key: Key,
    /// `None` once the timer is cancelled, which saves moving the entries after it.
    pub(super) waker: Option<Waker>,
}

struct Bucket {
    /// In the order set, so a binary search finds a serial.
    entries: Vec<Entry>,
    live: usize,
    /// No deadline in the bucket is earlier.
    earliest: Moment,
}

impl Bucket {
    fn find(&mut self, key: Key) -> Option<&mut Option<Waker>> {
        let index = self.entries.binary_search_by_key(&key.serial, |entry| entry.key.serial);
        Some(&mut self.entries[index.ok()?].waker)
    }

    fn cancel(&mut self, key: Key) -> Option<Waker> {
        let waker = self.find(key)?.take()?;
        self.live -= 1;
        // Waiting until most entries are dead makes this a constant cost for each.
        if self.live <= self.entries.len() / 4 {
            self.entries.retain(|entry| entry.waker.is_some());
            self.entries.shrink_to(MIN_CAPACITY.max(2 * self.live));
        }
        Some(waker)
    }
}

/// The entries that a bucket may keep room for, however few it has.
const MIN_CAPACITY: usize = 4;

#[derive(Default)]
pub(super) struct TimerQueue {
    /// The last bucket that the clock has reached.
    current: Option<i64>,
    /// The timers left in that bucket, in exact order.
    imminent: BTreeMap<Key, Waker>,
    later: BTreeMap<i64, Bucket>,
    /// From an emptied bucket, so that one cancelled timeout after another allocates nothing.
    spare: Vec<Entry>,
    next_serial: u64,
}

impl TimerQueue {
    pub(super) fn insert(&mut self, deadline: Moment, waker: Waker) -> Key {
        let key = Key { deadline, serial: self.next_serial };
        self.next_serial += 1;
        if Some(key.bucket()) <= self.current {
            self.imminent.insert(key, waker);
        } else {
            let empty =
                || Bucket { entries: mem::take(&mut self.spare), live: 0, earliest: deadline };
            let bucket = self.later.entry(key.bucket()).or_insert_with(empty);
            bucket.entries.push(Entry { key, waker: Some(waker) });
            bucket.live += 1;
            bucket.earliest = bucket.earliest.min(deadline);
        }
        key
    }

    pub(super) fn get_mut(&mut self, key: Key) -> Option<&mut Waker> {
        match self.later.get_mut(&key.bucket()) {
            Some(bucket) => bucket.find(key)?.as_mut(),
            None => self.imminent.get_mut(&key),
        }
    }

    pub(super) fn remove(&mut self, key: Key) -> Option<Waker> {
        let btree_map::Entry::Occupied(mut bucket) = self.later.entry(key.bucket()) else {
            return self.imminent.remove(&key);
        };
        let waker = bucket.get_mut().cancel(key);
        if bucket.get().live == 0 {
            self.spare = bucket.remove().entries;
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

    /// Takes out the due timers of one bucket, in order. `None` means that no more are due.
    pub(super) fn take_due(&mut self, now: Moment) -> Option<Vec<Entry>> {
        if self.earliest()? > now {
            return None;
        }
        if !self.imminent.is_empty() {
            let due =
                self.imminent.extract_if(..=Key { deadline: now, serial: u64::MAX }, |_, _| true);
            return Some(due.map(|(key, waker)| Entry { key, waker: Some(waker) }).collect());
        }
        let (number, Bucket { mut entries, .. }) = self.later.pop_first()?;
        self.current = Some(number);
        // A stable sort, so equal deadlines stay in the order set.
        entries.sort_by_key(|entry| entry.key.deadline);
        let not_yet = entries.drain(entries.partition_point(|entry| entry.key.deadline <= now)..);
        self.imminent = not_yet.filter_map(|entry| Some((entry.key, entry.waker?))).collect();
        Some(entries)
    }
}
