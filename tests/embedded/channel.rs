use std::task::Poll::{Pending, Ready};
use std::thread;

use coro_core::embedded::{Channel, Full, TooManyWaiters, task_pool};
use coro_core::{async_fn, await_task};

use crate::support::{Log, Probe, never_idle, scheduler};

#[test]
fn senders_wait_for_room_and_are_not_overtaken() {
    let channel = Channel::<char, 1>::new();
    channel.try_send('a').unwrap();
    let mut first = Probe::waiting(channel.send('b'));
    assert_eq!(channel.try_recv(), Some('a'));
    assert!(first.is_woken());
    let mut second = Probe::waiting(channel.send('c'));
    assert_eq!(first.poll(), Ready(Ok(())));
    assert!(!second.is_woken());
    assert_eq!(channel.try_recv(), Some('b'));
    assert!(second.is_woken());
    assert_eq!(second.poll(), Ready(Ok(())));
    assert_eq!(channel.try_recv(), Some('c'));
}

#[test]
fn a_full_wait_queue_is_an_error_that_hands_the_message_back() {
    let channel = Channel::<char, 1, 1>::new();
    let receiver = Probe::waiting(channel.recv());
    assert_eq!(Probe::new(channel.recv()).poll(), Ready(Err(TooManyWaiters)));
    drop(receiver);
    channel.try_send('a').unwrap();
    let _sender = Probe::waiting(channel.send('b'));
    assert_eq!(Probe::new(channel.send('c')).poll(), Ready(Err(Full('c'))));
}

#[test]
fn a_cancelled_receiver_passes_on_its_turn_and_the_message() {
    let channel = Channel::<char, 1, 3>::new();
    let [first, mut second, mut third] = [(); 3].map(|()| Probe::waiting(channel.recv()));
    channel.try_send('a').unwrap();
    assert_eq!(third.poll(), Pending);
    assert!(first.is_woken() && !second.is_woken());
    drop(first);
    assert!(second.is_woken());
    assert_eq!(second.poll(), Ready(Ok('a')));
    assert!(!third.is_woken());
}

#[test]
fn a_cancelled_sender_passes_on_its_turn_and_sends_nothing() {
    let channel = Channel::<char, 1>::new();
    channel.try_send('a').unwrap();
    let [first, mut second] = ['b', 'c'].map(|message| Probe::waiting(channel.send(message)));
    assert_eq!(channel.try_recv(), Some('a'));
    drop(first);
    assert!(second.is_woken());
    assert_eq!(second.poll(), Ready(Ok(())));
    assert_eq!([channel.try_recv(), channel.try_recv()], [Some('c'), None]);
}

#[test]
fn a_channel_that_is_always_ready_starves_nobody() {
    static CHANNEL: Channel<u32, 2> = Channel::new();
    task_pool!(static POOL: [echo; 2]);
    #[async_fn]
    fn echo(log: Log, name: char) {
        for round in 0..200 {
            await_task!(CHANNEL.send(round)).unwrap();
            await_task!(CHANNEL.recv()).unwrap();
            log.push(name);
        }
    }
    let (mut scheduler, log) = (scheduler!(), Log::default());
    for name in ['a', 'b'] {
        POOL.spawn(scheduler.spawner(), echo(log.clone(), name)).unwrap();
    }
    scheduler.run(never_idle);
    assert!(log.text()[..40].contains('b'), "{}", log.text());
    assert_eq!(log.text().len(), 400);
}

#[test]
fn every_message_from_another_thread_arrives_in_order() {
    static CHANNEL: Channel<u32, 8> = Channel::new();
    task_pool!(static POOL: [receive; 1]);
    #[async_fn]
    fn receive() {
        for expected in 0..2000 {
            assert_eq!(await_task!(CHANNEL.recv()), Ok(expected));
        }
    }
    let interrupt = thread::spawn(|| {
        for message in 0..2000 {
            while CHANNEL.try_send(message).is_err() {
                thread::yield_now();
            }
        }
    });
    let mut scheduler = scheduler!();
    POOL.spawn(scheduler.spawner(), receive()).unwrap();
    scheduler.run(|| ());
    interrupt.join().unwrap();
}
