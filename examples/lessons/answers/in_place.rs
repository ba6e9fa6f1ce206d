use coro_core::{async_fn, await_task, block_on, yield_now};

use crate::in_place::Socket;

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

pub fn main() {
    let message = block_on(receive(Socket(b"hello, frame")));
    println!("{}", String::from_utf8_lossy(&message));
}
