use std::io::Read;

use coro_core::{async_fn, await_task, block_on, yield_now};

struct Socket(pub &'static [u8]);

impl Socket {
    #[async_fn]
    fn read(&mut self, buffer: &mut [u8]) -> usize {
        yield_now!();
        self.0.read(buffer).expect("a slice can always be read")
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        println!("socket closed");
    }
}

#[async_fn]
fn receive(mut socket: Socket) -> Vec<u8> {
    let mut message = Vec::new();
    loop {
        let mut buffer = [0; 4];
        let count = await_task!(socket.read(&mut buffer));
        if count == 0 {
            return message;
        }
        yield_now!();
        message.extend_from_slice(&buffer[..count]);
    }
}

fn main() {
    let mut future = Box::pin(receive(Socket(b"hello, frame")));
    let mut polls = 0;
    let message = block_on(std::future::poll_fn(|cx| {
        polls += 1;
        future.as_mut().poll(cx)
    }));
    println!("{}", String::from_utf8_lossy(&message));
    println!("polls: {polls}");
}
