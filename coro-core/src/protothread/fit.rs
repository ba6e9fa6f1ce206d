//! Fails the build of a future that does not fit its holder, and says what to do.

use core::marker::PhantomData;

pub(super) struct Fit<F, const BYTES: usize>(PhantomData<F>);

impl<F, const BYTES: usize> Fit<F, BYTES> {
    pub(super) const CHECK: () = {
        if align_of::<F>() > align_of::<u128>() {
            panic!("the future is too aligned for a protothread: lend it the aligned value");
        }
        if size_of::<F>() > BYTES {
            let mut text = *b"the future does not fit: raise `BYTES` to ####################";
            panic!("{}", with_number(&mut text, size_of::<F>()));
        }
    };
}

/// Puts a number for the 20 bytes that end `text`, since a constant's panic cannot format one.
const fn with_number(text: &mut [u8], mut number: usize) -> &str {
    let end = text.len() - 20 + number.ilog10() as usize + 1;
    let mut at = end;
    while number > 0 {
        at -= 1;
        text[at] = b'0' + (number % 10) as u8;
        number /= 10;
    }
    let Ok(text) = str::from_utf8(text.split_at(end).0) else { unreachable!() };
    text
}
