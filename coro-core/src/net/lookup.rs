//! Looking up names. The system's call blocks, so a few threads make it, and end when idle.

use core::mem;
use core::net::SocketAddr;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};
use std::collections::VecDeque;
use std::net::ToSocketAddrs;
use std::panic::catch_unwind;
use std::string::String;
use std::sync::{Arc, Mutex, Weak};
use std::{format, io, thread, vec};

use crate::driver::lock;

const MAX_THREADS: usize = 32;

static QUEUE: Mutex<Queue> = Mutex::new(Queue { questions: VecDeque::new(), threads: 0 });

type Answer = io::Result<vec::IntoIter<SocketAddr>>;

struct Queue {
    questions: VecDeque<Question>,
    threads: usize,
}

struct Question {
    name: String,
    /// Dead if the lookup was cancelled.
    reply_to: Weak<Mutex<Reply>>,
}

enum Reply {
    Awaited(Waker),
    Given(Answer),
}

pub(super) struct Lookup(Arc<Mutex<Reply>>);

impl Lookup {
    pub(super) fn start(name: String) -> io::Result<Self> {
        let reply = Arc::new(Mutex::new(Reply::Awaited(Waker::noop().clone())));
        let mut queue = lock(&QUEUE);
        if queue.threads < MAX_THREADS {
            match thread::Builder::new().name("coro-lookup".into()).spawn(answer_questions) {
                Ok(_) => queue.threads += 1,
                Err(error) if queue.threads == 0 => return Err(error),
                // A thread that is running will come to it.
                Err(_) => {}
            }
        }
        queue.questions.push_back(Question { name, reply_to: Arc::downgrade(&reply) });
        Ok(Self(reply))
    }
}

impl Future for Lookup {
    type Output = Answer;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Answer> {
        match exchange(&self.0, Reply::Awaited(cx.waker().clone())) {
            Reply::Awaited(_) => Poll::Pending,
            Reply::Given(answer) => Poll::Ready(answer),
        }
    }
}

fn exchange(reply: &Mutex<Reply>, new: Reply) -> Reply {
    mem::replace(&mut lock(reply), new)
}

fn answer_questions() {
    while let Some(Question { name, reply_to }) = next_question() {
        let Some(reply) = reply_to.upgrade() else { continue };
        let answer = name.to_socket_addrs().map_err(|error| {
            io::Error::new(error.kind(), format!("cannot look up {name:?}: {error}"))
        });
        if let Reply::Awaited(waker) = exchange(&reply, Reply::Given(answer)) {
            // The thread has to live to take itself off the count.
            _ = catch_unwind(|| waker.wake());
        }
    }
}

/// `None` tells the thread to end.
fn next_question() -> Option<Question> {
    let mut queue = lock(&QUEUE);
    let question = queue.questions.pop_front();
    if question.is_none() {
        queue.threads -= 1;
        queue.questions.shrink_to_fit();
    }
    question
}
