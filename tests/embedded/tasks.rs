use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::thread;

use coro_core::embedded::{Full, Pool, ReadyQueue, Spawner, task_pool};
use coro_core::{async_fn, await_task, yield_now};

use crate::support::{Log, never_idle, scheduler};

#[async_fn]
fn repeat(log: Log, name: char, times: u32) {
    for _ in 0..times {
        log.push(name);
        yield_now!();
    }
}

/// What a test sees of a task that never wakes itself.
#[derive(Default)]
struct Remote {
    waker: RefCell<Option<Waker>>,
    polls: Cell<u32>,
    finish: Cell<bool>,
}

impl Remote {
    fn waker(&self) -> Waker {
        self.waker.borrow().clone().unwrap()
    }
}

fn controlled(remote: Rc<Remote>) -> impl Future<Output = ()> {
    poll_fn(move |cx| {
        remote.waker.replace(Some(cx.waker().clone()));
        remote.polls.update(|polls| polls + 1);
        if remote.finish.get() { Poll::Ready(()) } else { Poll::Pending }
    })
}

#[test]
fn tasks_that_yield_take_turns() {
    task_pool!(static POOL: [repeat; 3]);
    let (mut scheduler, log) = (scheduler!(), Log::default());
    for (name, times) in [('a', 3), ('b', 1), ('c', 2)] {
        POOL.spawn(scheduler.spawner(), repeat(log.clone(), name, times)).unwrap();
    }
    assert_eq!(log.text(), "");
    scheduler.run(never_idle);
    assert_eq!(log.text(), "abcaca");
}

#[test]
fn a_queue_has_one_scheduler() {
    static READY: ReadyQueue = ReadyQueue::new();
    assert!(READY.claim().is_some());
    assert!(READY.claim().is_none());
}

#[test]
fn a_full_pool_hands_the_future_back_until_a_task_ends() {
    task_pool!(static POOL: [repeat; 1]);
    let (mut scheduler, log) = (scheduler!(), Log::default());
    let spawner = scheduler.spawner();
    POOL.spawn(spawner, repeat(log.clone(), 'a', 1)).unwrap();
    let Full(refused) = POOL.spawn(spawner, repeat(log.clone(), 'b', 2)).unwrap_err();
    scheduler.run(never_idle);
    POOL.spawn(spawner, refused).unwrap();
    scheduler.run(never_idle);
    assert_eq!(log.text(), "abb");
}

#[test]
fn a_task_spawns_another() {
    task_pool!(static CHILDREN: [repeat; 1]);
    task_pool!(static PARENTS: [parent; 1]);
    #[async_fn]
    fn parent(spawner: Spawner, log: Log) {
        CHILDREN.spawn(spawner, repeat(log.clone(), 'c', 2)).unwrap();
        await_task!(repeat(log, 'p', 2));
    }
    let (mut scheduler, log) = (scheduler!(), Log::default());
    PARENTS.spawn(scheduler.spawner(), parent(scheduler.spawner(), log.clone())).unwrap();
    scheduler.run(never_idle);
    assert_eq!(log.text(), "pcpc");
}

#[test]
fn a_borrowed_local_keeps_its_place_and_alignment() {
    #[repr(align(256))]
    struct Aligned(u8);
    task_pool!(static POOL: [check; 2]);
    #[async_fn]
    fn check(log: Log, value: Aligned) {
        let borrowed = &value;
        yield_now!();
        assert_eq!(std::ptr::from_ref(borrowed).addr() % 256, 0);
        log.push(char::from(borrowed.0));
    }
    let (mut scheduler, log) = (scheduler!(), Log::default());
    for byte in *b"ab" {
        POOL.spawn(scheduler.spawner(), check(log.clone(), Aligned(byte))).unwrap();
    }
    scheduler.run(never_idle);
    assert_eq!(log.text(), "ab");
}

#[test]
fn wakes_merge_and_a_stale_one_costs_at_most_a_poll() {
    task_pool!(static POOL: [controlled; 1]);
    let (mut first_home, mut second_home) = (scheduler!(), scheduler!());
    let (first, second) = (Rc::<Remote>::default(), Rc::<Remote>::default());
    POOL.spawn(first_home.spawner(), controlled(first.clone())).unwrap();
    while first_home.step() {}
    let stale = first.waker();
    first.finish.set(true);
    stale.wake_by_ref();
    stale.wake_by_ref();
    while first_home.step() {}
    assert_eq!((first.polls.get(), Rc::strong_count(&first)), (2, 1));

    stale.wake_by_ref();
    assert!(!first_home.step());

    POOL.spawn(second_home.spawner(), controlled(second.clone())).unwrap();
    while second_home.step() {}
    stale.wake();
    assert!(!first_home.step());
    while second_home.step() {}
    assert_eq!((first.polls.get(), second.polls.get()), (2, 2));
}

#[test]
fn a_task_that_wakes_itself_as_it_ends_is_not_polled_again() {
    static POOL: Pool<0, 1, 1> = Pool::new();
    let mut scheduler = scheduler!();
    let task = poll_fn(|cx| {
        cx.waker().wake_by_ref();
        Poll::Ready(())
    });
    POOL.spawn(scheduler.spawner(), task).unwrap();
    assert!(scheduler.step());
    assert!(!scheduler.step());
}

#[test]
fn a_slot_is_taken_until_its_future_has_been_dropped() {
    static POOL: Pool<64, 8, 1> = Pool::new();
    struct SpawnOnDrop(Spawner, Log);
    impl Drop for SpawnOnDrop {
        fn drop(&mut self) {
            self.1.push(if POOL.spawn(self.0, async {}).is_ok() { 'y' } else { 'n' });
        }
    }
    let (mut scheduler, log) = (scheduler!(), Log::default());
    let held = SpawnOnDrop(scheduler.spawner(), log.clone());
    let task = poll_fn(move |_| {
        let _held = &held;
        Poll::Ready(())
    });
    POOL.spawn(scheduler.spawner(), task).unwrap();
    scheduler.run(never_idle);
    assert_eq!(log.text(), "n");
}

#[test]
fn a_panic_drops_its_task_and_spares_the_others() {
    static POOL: Pool<128, 8, 2> = Pool::new();
    let (mut scheduler, log, held) = (scheduler!(), Log::default(), Rc::new(()));
    let (spawner, copy) = (scheduler.spawner(), held.clone());
    POOL.spawn(spawner, poll_fn(move |_| panic!("{copy:?}"))).unwrap();
    POOL.spawn(spawner, repeat(log.clone(), 'a', 1)).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| scheduler.run(never_idle))).is_err());
    assert_eq!(Rc::strong_count(&held), 1);
    POOL.spawn(spawner, repeat(log.clone(), 'b', 1)).unwrap();
    scheduler.run(never_idle);
    assert_eq!(log.text(), "ab");
}

/// Stands for an interrupt that comes while the idle hook decides to sleep.
#[test]
fn a_wake_cannot_come_between_the_empty_list_and_the_idle_hook() {
    task_pool!(static POOL: [controlled; 1]);
    let (mut scheduler, remote) = (scheduler!(), Rc::<Remote>::default());
    POOL.spawn(scheduler.spawner(), controlled(remote.clone())).unwrap();
    let mut interrupt = None;
    scheduler.run(|| {
        remote.finish.set(true);
        interrupt.get_or_insert_with(|| {
            let waker = remote.waker();
            let interrupt = thread::spawn(|| waker.wake());
            thread::sleep(std::time::Duration::from_millis(20));
            assert!(!interrupt.is_finished(), "the wake was not held off");
            interrupt
        });
    });
    interrupt.unwrap().join().unwrap();
    assert_eq!(remote.polls.get(), 2);
}

#[test]
fn threads_share_a_pool_and_wake_each_others_slots() {
    task_pool!(static POOL: [visit; 2]);
    static QUEUES: [ReadyQueue; 3] = [const { ReadyQueue::new() }; 3];
    static LAST: std::sync::Mutex<Option<Waker>> = std::sync::Mutex::new(None);
    async fn visit(owner: thread::ThreadId, visits: Rc<Cell<u32>>) {
        let waker = poll_fn(|cx| Poll::Ready(cx.waker().clone())).await;
        LAST.lock().unwrap().replace(waker).into_iter().for_each(Waker::wake);
        repeat(Log::default(), 'x', 2).await;
        assert_eq!(thread::current().id(), owner);
        visits.update(|visits| visits + 1);
    }
    thread::scope(|scope| {
        for queue in &QUEUES {
            scope.spawn(|| {
                let (mut scheduler, visits) = (queue.claim().unwrap(), Rc::new(Cell::new(0)));
                for _ in 0..2000 {
                    let mut task = visit(thread::current().id(), visits.clone());
                    while let Err(Full(back)) = POOL.spawn(scheduler.spawner(), task) {
                        task = back;
                        thread::yield_now();
                    }
                    scheduler.run(never_idle);
                }
                assert_eq!(visits.get(), 2000);
            });
        }
    });
}
