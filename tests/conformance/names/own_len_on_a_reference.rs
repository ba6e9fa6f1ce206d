//! A trait's `len` for `&T` itself sees the reference at one address throughout.

use super::{async_fn, yield_now};
use crate::support::*;

struct Sensor;

trait Address {
    fn len(&self) -> usize;
}

impl Address for &Sensor {
    fn len(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

#[async_fn]
fn stays(sensor: &Sensor) -> bool {
    let before: usize = sensor.len();
    yield_now!();
    before == sensor.len()
}

pub fn main() {
    let mut future = Box::pin(stays(&Sensor));
    _ = poll_once(future.as_mut());
    // The second poll has another stack.
    std::thread::scope(|scope| _ = scope.spawn(|| println!("{:?}", poll_once(future.as_mut()))));
}
