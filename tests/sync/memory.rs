//! Memory follows what is waiting now, and all of it comes back.

use std::task::Waker;

use coro_core::sync::{Mutex, from_callback, mpsc, oneshot};

use crate::heap::bytes_kept_by;
use crate::support::*;
use crate::waiter::Waiter;

const MANY: usize = 100_000;

#[test]
fn a_huge_capacity_costs_nothing_up_front_or_after_a_burst() {
    let mut ends = None;
    assert!(bytes_kept_by(|| ends = Some(mpsc::channel(usize::MAX))) < 512);
    let (sender, mut receiver) = ends.unwrap();
    let kept = bytes_kept_by(|| {
        (0..MANY).for_each(|n| sender.try_send(n).unwrap());
        (0..MANY).for_each(|n| assert_eq!(receiver.try_recv(), Ok(n)));
    });
    assert!(kept <= 4096, "{kept} bytes");
}

#[test]
fn cancelled_waits_leave_nothing_behind() {
    let mutex = Mutex::new(());
    let _guard = mutex.try_lock().unwrap();
    let kept = bytes_kept_by(|| {
        let mut waits = Vec::from_iter((0..MANY).map(|_| mutex.lock()));
        waits.iter_mut().for_each(|wait| assert!(poll_with(wait, Waker::noop()).is_pending()));
        fastrand::Rng::with_seed(0).shuffle(&mut waits);
    });
    assert_eq!(kept, 0);

    let _first = Waiter::pending(mutex.lock());
    let kept = bytes_kept_by(|| (0..MANY).for_each(|_| drop(Waiter::pending(mutex.lock()))));
    assert_eq!(kept, 0);
}

#[test]
fn a_message_that_holds_its_own_sender_is_freed() {
    struct Cycle(#[expect(dead_code)] mpsc::Sender<Cycle>);

    let kept = bytes_kept_by(|| {
        let (sender, _receiver) = mpsc::channel(1);
        sender.try_send(Cycle(sender.clone())).unwrap();
    });
    assert_eq!(kept, 0);
}

#[test]
fn a_sender_that_lives_on_does_not_keep_the_receivers_waker() {
    let (_sender, mut receiver) = mpsc::channel::<u8>(1);
    let receive = async move { receiver.recv().await };
    assert_eq!(bytes_kept_by(|| drop(Waiter::pending(receive))), 0);

    let (_sender, receiver) = oneshot::channel::<u8>();
    assert_eq!(bytes_kept_by(|| drop(Waiter::pending(receiver))), 0);

    let mut _callback = None;
    let future = from_callback::<u8>(|callback| _callback = Some(callback));
    assert_eq!(bytes_kept_by(|| drop(Waiter::pending(future))), 0);
}
