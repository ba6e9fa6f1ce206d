use std::pin::Pin;

fn steal<F: Future>(mut future: Pin<&mut F>, stand_in: F) -> F {
    std::mem::replace(&mut *future.as_mut(), stand_in)
}

fn main() {}
