//! The stack that it takes to make, start and run a large future, as a multiple of `SIZE`. It prints a
//! table of its own, since a debug build matters here as much as an optimised one.

use std::hint::black_box;
use std::{ptr, thread};

use coro_core::embedded::{self, ReadyQueue};
use coro_core::task::Builder;
use coro_core::threads::{self, Pool};
use coro_core::{Scheduler, async_fn, await_task, block_on, spawn};
use tokio::runtime;

const SIZE: usize = 128 * 1024;
const PAINTED: usize = 64 * SIZE;
const PAINT: u8 = 0xA5;

async fn fill(buffer: &mut [u8]) {
    black_box(buffer).fill(1);
}

async fn native_local() {
    let mut buffer = [0; SIZE];
    fill(&mut buffer).await;
}

#[async_fn]
fn machine_local() {
    let mut buffer = [0; SIZE];
    await_task!(fill(&mut buffer));
}

async fn native_child() {
    native_local().await;
}

#[async_fn]
fn machine_child() {
    await_task!(machine_local());
}

async fn native_argument(mut buffer: [u8; SIZE]) {
    fill(&mut buffer).await;
}

#[async_fn]
fn machine_argument(mut buffer: [u8; SIZE]) {
    await_task!(fill(&mut buffer));
}

/// Fills the stack below its caller, and gives the address of the deepest byte.
#[inline(never)]
fn paint() -> usize {
    let mut area = [PAINT; PAINTED];
    black_box(&mut area).as_ptr().expose_provenance()
}

#[inline(never)]
fn stack_of(work: fn()) -> f64 {
    let measure = move || {
        let bottom = paint();
        black_box(work)();
        // SAFETY: it is this thread's own stack, which stays mapped below the running frame.
        let read = |at| unsafe { ptr::with_exposed_provenance::<u8>(bottom + at).read_volatile() };
        (0..PAINTED).find(|&at| read(at) != PAINT).map_or(0, |untouched| PAINTED - untouched)
    };
    let thread = thread::Builder::new().stack_size(2 * PAINTED).spawn(measure).unwrap();
    thread.join().unwrap() as f64 / SIZE as f64
}

fn one_thread() -> runtime::Runtime {
    runtime::Builder::new_current_thread().build().unwrap()
}

fn one_worker() -> runtime::Runtime {
    runtime::Builder::new_multi_thread().worker_threads(1).build().unwrap()
}

/// Prints a line, in which `$run` is measured with each future as the macro `$future`.
macro_rules! line_of {
    ($title:literal, $future:ident => $run:expr) => {
        line_of!($title, $future => $run; native_local(), machine_local(), native_child(),
            machine_child(), native_argument([0; SIZE]), machine_argument([0; SIZE]))
    };
    ($title:literal, $future:ident => $run:expr; $($make:expr),*) => {
        print!("| {} |", $title);
        $({
            macro_rules! $future {
                () => { $make };
            }
            print!(" {:.2} |", stack_of(|| $run));
        })*
        println!();
    };
}

fn main() {
    println!(
        "| Entry | Local, native | Local, ours | Child, native | Child, ours | Argument, native \
         | Argument, ours |\n| --- | --- | --- | --- | --- | --- | --- |"
    );
    line_of!("tokio: `block_on`", future => one_thread().block_on(future!()));
    line_of!("`block_on`", future => block_on(future!()));
    line_of!("`Scheduler::block_on`", future => Scheduler::new().block_on(future!()));
    line_of!("`Pool::block_on`", future => Pool::new(1).block_on(future!()));
    line_of!("tokio: `spawn`", future => {
        let runtime = one_thread();
        let _entered = runtime.enter();
        runtime.block_on(tokio::spawn(future!())).unwrap()
    });
    line_of!("`spawn`", future => block_on(spawn(future!())).unwrap());
    line_of!("`Scheduler::spawn`", future => {
        let scheduler = Scheduler::new();
        scheduler.block_on(scheduler.spawn(future!())).unwrap()
    });
    line_of!("`Builder::spawn`", future => block_on(Builder::new().spawn(future!())).unwrap());
    line_of!("`embedded::Pool::spawn`", future => {
        static READY: ReadyQueue = ReadyQueue::new();
        static POOL: embedded::Pool<{ 3 * SIZE }, 8, 1> = embedded::Pool::new();
        let mut scheduler = READY.claim().unwrap();
        assert!(POOL.spawn(scheduler.spawner(), future!()).is_ok());
        scheduler.run(|| ())
    });
    line_of!("tokio: `spawn` on a pool", future => {
        let runtime = one_worker();
        runtime.block_on(runtime.spawn(future!())).unwrap()
    });
    line_of!("`Pool::spawn`", future => block_on(Pool::new(1).spawn(future!())).unwrap());
    line_of!("`threads::spawn`", future => {
        Pool::new(1).block_on(async { threads::spawn(future!()).await }).unwrap()
    });
}
