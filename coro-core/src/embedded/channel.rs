//! A bounded queue of messages between tasks and interrupts.
//!
//! Senders wait in one queue and receivers in another. Only the front of a queue may act, and it
//! stays there until it has, so nobody is overtaken and a cancelled wait lets the next one go.

use core::cell::{Cell, RefCell};
use core::pin::Pin;
use core::task::{Context, Poll, Waker, ready};

use critical_section::{CriticalSection, Mutex};
use heapless::Deque;

use super::wait_queue::{WaitQueue, Waiter, WaiterKey};
use super::{Full, TooManyWaiters};
use crate::future::coop;

/// One `send` or `recv` in this many yields first, so a channel that is always ready starves nobody.
const CALLS_PER_YIELD: u8 = 32;
const SENDERS: usize = 0;
const RECEIVERS: usize = 1;

/// Holds `CAPACITY` messages. Up to `WAITERS` senders, and as many receivers, can wait at a time.
///
/// Each message goes to one receiver. A channel never closes.
///
/// ```
/// use coro_core::embedded::{Channel, Full};
///
/// static BYTES: Channel<u8, 1> = Channel::new();
///
/// assert_eq!(BYTES.try_send(1), Ok(()));
/// assert_eq!(BYTES.try_send(2), Err(Full(2)));
/// assert_eq!(BYTES.try_recv(), Some(1));
/// ```
pub struct Channel<T, const CAPACITY: usize, const WAITERS: usize = 2> {
    state: Mutex<RefCell<State<T, CAPACITY, WAITERS>>>,
}

struct State<T, const CAPACITY: usize, const WAITERS: usize> {
    messages: Deque<T, CAPACITY>,
    /// Indexed by `SENDERS` and `RECEIVERS`.
    waiters: [WaitQueue<(), WAITERS>; 2],
    calls: u8,
}

impl<T, const CAPACITY: usize, const WAITERS: usize> Channel<T, CAPACITY, WAITERS> {
    /// An empty channel. A `CAPACITY` of zero does not build.
    pub const fn new() -> Self {
        let waiters = [const { WaitQueue::new() }; 2];
        let state = State { messages: Deque::new(), waiters, calls: 0 };
        Self { state: Mutex::new(RefCell::new(state)) }
    }

    /// Sends without waiting, as an interrupt must. It goes ahead of senders that wait.
    ///
    /// # Errors
    ///
    /// Hands the message back if the channel is full.
    pub fn try_send(&self, message: T) -> Result<(), Full<T>> {
        self.change(|state| state.messages.push_back(message)).map_err(Full)
    }

    /// Takes the oldest message, if there is one. It goes ahead of receivers that wait.
    pub fn try_recv(&self) -> Option<T> {
        self.change(|state| state.messages.pop_front())
    }

    /// Waits for room, and sends. Senders are served in the order in which they began to wait.
    ///
    /// # Errors
    ///
    /// Hands the message back if it would have to wait, and `WAITERS` senders do already.
    ///
    /// # Cancellation
    ///
    /// The message is dropped unsent, and the next sender goes on.
    pub fn send(&self, message: T) -> Sending<'_, T, CAPACITY, WAITERS> {
        let wait = Wait { channel: self, key: WaiterKey::default() };
        Sending { wait, message: Cell::new(Some(message)) }
    }

    /// Waits for a message. Receivers are served in the order in which they began to wait.
    ///
    /// # Errors
    ///
    /// Fails if it would have to wait, and `WAITERS` receivers do already.
    ///
    /// # Cancellation
    ///
    /// No message is lost, and the next receiver goes on.
    pub fn recv(&self) -> Receiving<'_, T, CAPACITY, WAITERS> {
        Receiving(Wait { channel: self, key: WaiterKey::default() })
    }

    /// Does `action`, and then wakes the front of each queue that can go on.
    fn change<R>(&self, action: impl FnOnce(&mut State<T, CAPACITY, WAITERS>) -> R) -> R {
        let (result, wakers) = critical_section::with(|locked| {
            let state = &mut *self.state.borrow_ref_mut(locked);
            let result = action(state);
            let [senders, receivers] = &state.waiters;
            let sender = senders.front().filter(|_| !state.messages.is_full());
            let receiver = receivers.front().filter(|_| !state.messages.is_empty());
            (result, [sender, receiver].map(|front| front.map(|waiter| waiter.waker.clone())))
        });
        wakers.into_iter().flatten().for_each(Waker::wake);
        result
    }
}

impl<T, const CAPACITY: usize, const WAITERS: usize> Default for Channel<T, CAPACITY, WAITERS> {
    fn default() -> Self {
        Self::new()
    }
}

/// What sending and receiving share.
struct Wait<'a, T, const CAPACITY: usize, const WAITERS: usize> {
    channel: &'a Channel<T, CAPACITY, WAITERS>,
    key: WaiterKey,
}

impl<T, const CAPACITY: usize, const WAITERS: usize> Wait<'_, T, CAPACITY, WAITERS> {
    /// Tries `act` if nobody is ahead in the queue, and otherwise waits there.
    fn poll<R>(
        &self,
        cx: &mut Context<'_>,
        side: usize,
        act: impl FnOnce(&mut Deque<T, CAPACITY>) -> Option<R>,
    ) -> Poll<Result<R, TooManyWaiters>> {
        let must_yield = |locked: CriticalSection<'_>| {
            let calls = &mut self.channel.state.borrow_ref_mut(locked).calls;
            *calls = (*calls + 1) % CALLS_PER_YIELD;
            *calls == 0
        };
        if !self.key.was_polled.replace(true) && critical_section::with(must_yield) {
            return coop::yield_now(cx);
        }
        self.channel.change(|state| {
            let (id, queue) = (self.key.id(), &mut state.waiters[side]);
            if queue.front().is_none_or(|front| front.id == id)
                && let Some(result) = act(&mut state.messages)
            {
                queue.remove(id);
                return Poll::Ready(Ok(result));
            }
            queue.register(Waiter { id, priority: (), waker: cx.waker().clone() })?;
            Poll::Pending
        })
    }
}

impl<T, const CAPACITY: usize, const WAITERS: usize> Drop for Wait<'_, T, CAPACITY, WAITERS> {
    fn drop(&mut self) {
        self.channel
            .change(|state| state.waiters.each_mut().map(|queue| queue.remove(self.key.id())));
    }
}

/// The future of [`Channel::send`].
#[must_use = "futures do nothing unless you await or poll them"]
pub struct Sending<'a, T, const CAPACITY: usize, const WAITERS: usize> {
    wait: Wait<'a, T, CAPACITY, WAITERS>,
    message: Cell<Option<T>>,
}

impl<T, const CAPACITY: usize, const WAITERS: usize> Future for Sending<'_, T, CAPACITY, WAITERS> {
    type Output = Result<(), Full<T>>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let take_message = || self.message.take().expect("`send` was polled after it finished");
        let push = |messages: &mut Deque<T, CAPACITY>| {
            messages.push_back(take_message()).map_err(|back| self.message.set(Some(back))).ok()
        };
        let sent = ready!(self.wait.poll(cx, SENDERS, push));
        Poll::Ready(sent.map_err(|TooManyWaiters| Full(take_message())))
    }
}

/// The future of [`Channel::recv`].
#[must_use = "futures do nothing unless you await or poll them"]
pub struct Receiving<'a, T, const CAPACITY: usize, const WAITERS: usize>(
    Wait<'a, T, CAPACITY, WAITERS>,
);

impl<T, const CAPACITY: usize, const WAITERS: usize> Future
    for Receiving<'_, T, CAPACITY, WAITERS>
{
    type Output = Result<T, TooManyWaiters>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.0.poll(cx, RECEIVERS, Deque::pop_front)
    }
}
