//! Other crates' futures, which know nothing of our scheduler but its wakers.

use std::thread;

use coro_core::sync::Mutex;
use coro_core::time::sleep;
use coro_core::{block_on, spawn};
use futures_util::stream::FuturesUnordered;
use futures_util::{SinkExt, StreamExt};

use crate::support::*;

const COUNT: u32 = 500;

/// Where the other end runs.
#[derive(Clone, Copy)]
enum Peer {
    Task,
    Thread,
}

/// Runs `near` to its end, beside `far`.
fn beside<T>(
    peer: Peer,
    far: impl Future<Output = ()> + Send + 'static,
    near: impl Future<Output = T>,
) -> T {
    match peer {
        Peer::Task => {
            spawn(far);
            block_on(near)
        }
        Peer::Thread => thread::scope(|scope| {
            scope.spawn(|| block_on(far));
            block_on(near)
        }),
    }
}

#[test]
fn futures_channels_carry_requests_and_replies() {
    use futures_channel::{mpsc, oneshot};

    for peer in [Peer::Task, Peer::Thread] {
        let (mut requests, inbox) = mpsc::channel::<oneshot::Sender<usize>>(0);
        let server = inbox.enumerate().for_each(async |(n, reply)| reply.send(n).unwrap());
        beside(peer, server, async move {
            for n in 0..COUNT as usize {
                let (reply, answer) = oneshot::channel();
                requests.send(reply).await.unwrap();
                assert_eq!(answer.await, Ok(n));
            }
        });
    }
}

#[test]
fn async_channel_shares_messages_among_consumers() {
    for peer in [Peer::Task, Peer::Thread] {
        let (sender, receiver) = async_channel::bounded(1);
        let producer = async move {
            for n in 0..COUNT {
                sender.send(n).await.unwrap();
            }
        };
        let [one, other] = [receiver.clone(), receiver].map(|end| spawn(end.collect::<Vec<_>>()));
        let consumers = async { [one.await.unwrap(), other.await.unwrap()].concat() };
        let mut received = beside(peer, producer, consumers);
        received.sort();
        assert_eq!(received, Vec::from_iter(0..COUNT));
    }
}

#[test]
fn futures_unordered_gives_results_as_they_come() {
    for peer in [Peer::Task, Peer::Thread] {
        let (senders, mut answers): (Vec<_>, FuturesUnordered<_>) =
            (0..COUNT).map(|_| futures_channel::oneshot::channel()).unzip();
        let (go, told) = async_channel::bounded(1);
        let last_first = async move {
            for (n, sender) in senders.into_iter().enumerate().rev() {
                told.recv().await.unwrap();
                sender.send(n).unwrap();
            }
        };
        beside(peer, last_first, async move {
            for n in (0..COUNT as usize).rev() {
                go.send(()).await.unwrap();
                assert_eq!(answers.next().await, Some(Ok(n)));
            }
        });
    }
}

#[test]
fn futures_unordered_drives_our_timers_and_locks_past_the_budget() {
    let total = Mutex::new(0);
    let add = async |n| {
        *total.lock().await += n;
        sleep(ms(1)).await;
        let mut total = total.lock().await;
        yield_now().await;
        *total += n;
    };
    let all: FuturesUnordered<_> = (0..3000).map(add).collect();
    assert_eq!(block_on(all.count()), 3000);
    assert_eq!(*total.try_lock().unwrap(), 2999 * 3000);
}
