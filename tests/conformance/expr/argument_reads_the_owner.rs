//! An argument may read all of `self` while it changes a field beside the receiver.

use super::{async_fn, await_task};
use crate::support::*;

struct Client {
    replies: Vec<usize>,
    sent: Vec<usize>,
}

impl Client {
    fn request(&self) -> usize {
        self.replies.len() + 4
    }

    #[async_fn]
    fn ask(&mut self) {
        self.replies.push(await_task!(later(self.sent.push_mut(self.request()))).pow(2));
    }
}

pub fn main() {
    let mut client = Client { replies: Vec::new(), sent: Vec::new() };
    run(client.ask());
    println!("{:?} {:?}", client.replies, client.sent);
}
