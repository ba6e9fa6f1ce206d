//! Accepting.

use std::rc::Rc;

use coro_core::net::TcpListener;
use coro_core::spawn;

use crate::support::{poll_once, settle};
use crate::{blocking, dial, listen, run};

#[test]
fn every_task_that_waits_in_accept_is_served() {
    run(async || {
        let listener = Rc::new(listen().await);
        let acceptor =
            |listener: Rc<TcpListener>| async move { listener.accept().await.unwrap().1 };
        let tasks: Vec<_> = (0..10).map(|_| spawn(acceptor(listener.clone()))).collect();
        settle().await;
        // Some one at a time, so that the losers wait again, and the rest in one event.
        let mut peers = Vec::new();
        for index in 0..10 {
            peers.push(dial(&listener));
            if index < 5 {
                settle().await;
            }
        }
        for task in tasks {
            let address = task.await.unwrap();
            peers.retain(|peer| peer.local_addr().unwrap() != address);
        }
        assert!(peers.is_empty());
    });
}

#[test]
fn an_accept_cancelled_after_its_wake_leaves_the_connection_to_another() {
    run(async || {
        let listener = Rc::new(listen().await);
        let mut cancelled = listener.accept();
        assert!(poll_once(&mut cancelled).await.is_pending());
        let shared = listener.clone();
        let other = spawn(async move { shared.accept().await.unwrap().1 });
        settle().await;
        let peer = dial(&listener);
        settle().await;
        drop(cancelled);
        assert_eq!(other.await.unwrap(), peer.local_addr().unwrap());
    });
}

#[test]
fn a_listener_from_std_does_not_block_the_thread() {
    run(async || {
        let listener = blocking::TcpListener::bind("127.0.0.1:0").unwrap();
        let listener = TcpListener::from_std(listener).unwrap();
        assert!(poll_once(&mut listener.accept()).await.is_pending());
        let peer = dial(&listener);
        assert_eq!(listener.accept().await.unwrap().1, peer.local_addr().unwrap());
    });
}
