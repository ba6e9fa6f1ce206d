use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::task::{Context, Poll, Wake, Waker};
use std::thread;

use coro_core::{async_fn, await_task, yield_now};

/// C's `struct task`. The link lies in the task, so to queue one allocates nothing.
struct Task {
    next: Mutex<Option<Arc<Task>>>,
    /// There is one link, so a task can be in the list only once.
    is_queued: AtomicBool,
    /// `None` once it has ended. Wakers may keep the task for longer than that.
    future: Mutex<Option<Pin<Box<dyn Future<Output = ()> + Send>>>>,
    scheduler: Weak<Scheduler>,
}

/// `head` owns the first task, and each task owns the next.
#[derive(Default)]
struct List {
    head: Option<Arc<Task>>,
    tail: Weak<Task>,
}

impl List {
    fn push_back(&mut self, task: Arc<Task>) {
        let last = std::mem::replace(&mut self.tail, Arc::downgrade(&task));
        match last.upgrade() {
            Some(last) => *last.next.lock().unwrap() = Some(task),
            None => self.head = Some(task),
        }
    }

    fn pop_front(&mut self) -> Option<Arc<Task>> {
        let first = self.head.take()?;
        self.head = first.next.lock().unwrap().take();
        if self.head.is_none() {
            self.tail = Weak::new();
        }
        Some(first)
    }
}

/// A waker is a counted pointer to its task. It may be used on any thread, hence the locks.
impl Wake for Task {
    fn wake(self: Arc<Self>) {
        let Some(scheduler) = self.scheduler.upgrade() else { return };
        if !self.is_queued.swap(true, SeqCst) {
            scheduler.ready.lock().unwrap().push_back(self);
            scheduler.has_ready.notify_one();
        }
    }
}

#[derive(Default)]
struct Scheduler {
    ready: Mutex<List>,
    has_ready: Condvar,
    unfinished: Mutex<usize>,
}

impl Scheduler {
    fn spawn(self: &Arc<Self>, future: impl Future<Output = ()> + Send + 'static) {
        *self.unfinished.lock().unwrap() += 1;
        let task = Task {
            next: Mutex::new(None),
            is_queued: AtomicBool::new(false),
            future: Mutex::new(Some(Box::pin(future))),
            scheduler: Arc::downgrade(self),
        };
        Arc::new(task).wake();
    }

    fn run(&self) {
        while *self.unfinished.lock().unwrap() > 0 {
            self.poll(self.next_task());
        }
    }

    /// Sleeps until there is one.
    fn next_task(&self) -> Arc<Task> {
        let mut ready = self.ready.lock().unwrap();
        loop {
            match ready.pop_front() {
                Some(task) => return task,
                None => ready = self.has_ready.wait(ready).unwrap(),
            }
        }
    }

    fn poll(&self, task: Arc<Task>) {
        // Before the poll, or a wake during it would be lost.
        task.is_queued.store(false, SeqCst);
        let waker = Waker::from(task.clone());
        let cx = &mut Context::from_waker(&waker);
        let mut future = task.future.lock().unwrap();
        if future.as_mut().is_some_and(|future| future.as_mut().poll(cx).is_ready()) {
            *future = None;
            *self.unfinished.lock().unwrap() -= 1;
        }
    }
}

#[async_fn]
fn count(name: char) {
    for number in 1..=3 {
        print!(" {name}{number}");
        yield_now!();
    }
}

#[async_fn]
fn finish() {
    await_task!(count('a'));
    await_task!(woken_by_a_thread());
    println!(" woken");
}

fn woken_by_a_thread() -> impl Future<Output = ()> {
    let mut has_asked = false;
    poll_fn(move |cx| {
        if std::mem::replace(&mut has_asked, true) {
            return Poll::Ready(());
        }
        let waker = cx.waker().clone();
        thread::spawn(|| waker.wake());
        Poll::Pending
    })
}

fn main() {
    print!("toy: ");
    let toy = Arc::new(Scheduler::default());
    toy.spawn(finish());
    toy.spawn(count('b'));
    toy.run();

    print!("coro:");
    coro_core::spawn(finish());
    coro_core::spawn(count('b'));
    coro_core::run();
}
