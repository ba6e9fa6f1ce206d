//! What `sync` leaves to crates that work on any executor. `docs/sync.md` quotes these.

use coro_core::{block_on, spawn};

#[test]
fn every_subscriber_gets_each_message() {
    let (sender, _) = tokio::sync::broadcast::channel(16);
    let subscribers = [sender.subscribe(), sender.subscribe()]
        .map(|mut receiver| spawn(async move { receiver.recv().await }));
    spawn(async move { sender.send("hello") });
    for subscriber in subscribers {
        assert_eq!(block_on(subscriber).unwrap(), Ok("hello"));
    }
}

#[test]
fn a_task_watches_the_latest_value() {
    let (sender, mut receiver) = tokio::sync::watch::channel("starting");
    std::thread::spawn(move || sender.send("ready"));
    assert!(block_on(receiver.wait_for(|state| *state == "ready")).is_ok());
}

#[cfg(unix)]
#[test]
fn a_task_waits_for_signals() {
    use signal_hook::{consts::SIGHUP, iterator::Signals, low_level::raise};

    let mut signals = Signals::new([SIGHUP]).unwrap();
    let (sender, receiver) = async_channel::bounded(1);
    std::thread::spawn(move || signals.forever().try_for_each(|it| sender.send_blocking(it)));

    raise(SIGHUP).unwrap();
    assert_eq!(block_on(receiver.recv()), Ok(SIGHUP));
}
