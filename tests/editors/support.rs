//! What the cases call. It is in a file of its own, so that each stop in theirs is one of theirs.

use std::pin::Pin;
use std::task::{Context, Poll};

pub struct Conn {
    pub port: u16,
}

impl Conn {
    pub async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ()> {
        turn().await;
        Ok(buffer.len())
    }

    pub async fn closed(&self) -> u16 {
        turn().await;
        self.port
    }

    pub fn is_open(&self) -> bool {
        true
    }
}

pub async fn double(number: u32) -> Result<u32, ()> {
    turn().await;
    Ok(2 * number)
}

/// `yield_now!`, for the native functions.
pub fn turn() -> Turn {
    Turn(false)
}

pub struct Turn(bool);

impl Future for Turn {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        cx.waker().wake_by_ref();
        if std::mem::replace(&mut self.0, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// `yield_value!`, for the native functions.
macro_rules! give {
    ($($item:tt)*) => {
        $crate::support::given($($item)*)
    };
}
pub(crate) use give;

pub fn given(_item: u64) -> u8 {
    0
}
