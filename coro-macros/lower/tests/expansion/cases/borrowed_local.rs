use coro_core::{async_fn, await_task};

async fn fill(buffer: &mut [u8]) {
    buffer.fill(7);
}

#[async_fn]
pub fn first_byte() -> u8 {
    let mut buffer = [0; 4];
    await_task!(fill(&mut buffer));
    buffer[0]
}
