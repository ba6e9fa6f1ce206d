//! A local of a suspended machine. It is only pointed at, until a dump or a recording formats it.

use core::any::type_name;
use core::fmt::{self, Debug, Write};
use std::boxed::Box;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::string::String;
use std::vec::Vec;

use super::frame::Local;
use crate::machine::Show;

/// What a machine says of itself as it suspends.
#[derive(Default)]
pub struct Snapshot {
    pub(super) locals: Vec<Described>,
    pub(super) awaits: Option<&'static str>,
}

pub(super) struct Described {
    name: &'static str,
    type_name: &'static str,
    value: Value,
}

enum Value {
    Hidden,
    /// A number or the like, which can be shown even while its task runs.
    Copied(Box<dyn Debug + Send>),
    At(*const dyn Debug),
}

// SAFETY: the pointer is followed only on the thread that made it.
unsafe impl Send for Value {}

impl Snapshot {
    /// Adds a local that may be read. The choices are integer literals: see [`Show`].
    ///
    /// # Safety
    ///
    /// `local` is part of the machine that is suspending.
    pub unsafe fn value<T: Show<A> + Plain<B>, A, B>(
        &mut self,
        name: &'static str,
        local: &T,
        _: (A, B),
    ) {
        // SAFETY: `Described::format` is where the lifetime is accounted for.
        let address =
            |local| unsafe { core::mem::transmute::<&dyn Debug, *const dyn Debug>(local) };
        let value = local
            .copied()
            .map(Value::Copied)
            .or_else(|| local.as_debug().map(address).map(Value::At));
        self.locals.push(Described {
            name,
            type_name: type_name::<T>(),
            value: value.unwrap_or(Value::Hidden),
        });
    }

    /// Adds a local that may not.
    pub fn type_only<T>(&mut self, name: &'static str, _local: *const T) {
        self.locals.push(Described { name, type_name: type_name::<T>(), value: Value::Hidden });
    }

    /// Names the child.
    pub fn awaits<F>(&mut self, _child: *const F) {
        self.awaits = Some(type_name::<F>());
    }
}

/// Which of a machine's locals can be read now.
#[derive(Clone, Copy, Default)]
pub(super) enum Readable {
    #[default]
    None,
    /// The machine may have been leaked, and what it borrows may then be gone.
    ThoseThatBorrowNothing,
    All,
}

impl Described {
    /// # Safety
    ///
    /// `readable` is true of the machine until this returns.
    pub(super) unsafe fn format(&self, readable: Readable) -> Local {
        let Self { name, type_name, value } = self;
        let may_borrow = type_name.contains(['&', '\'', '{']) || type_name.contains("dyn ");
        let value = match (value, readable) {
            (Value::Copied(value), _) => Some(bounded_text(value)),
            (Value::Hidden, _) | (_, Readable::None) => None,
            (_, Readable::ThoseThatBorrowNothing) if may_borrow => None,
            // SAFETY: the caller's promise, and the twin has proved that it can be read there.
            (Value::At(address), _) => Some(bounded_text(unsafe { &**address })),
        };
        Local { name, type_name, value }
    }
}

/// As [`Show`], for the small standard types.
pub trait Plain<Choice> {
    /// `None` for any other type.
    fn copied(&self) -> Option<Box<dyn Debug + Send>> {
        None
    }
}

impl<T> Plain<u8> for T {}

macro_rules! plain {
    ($($type:ty)*) => {$(
        impl Plain<i32> for $type {
            fn copied(&self) -> Option<Box<dyn Debug + Send>> {
                Some(Box::new(*self))
            }
        }
    )*};
}
plain!(bool char f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize core::time::Duration);

/// Keeps the start of a text, and discards the rest. An error could make a `Debug` panic, and poison a
/// lock that it holds. So only one that seems endless, such as that of a cycle, gets an error.
struct Bounded {
    text: String,
    written: usize,
    stack_start: usize,
}

impl Bounded {
    const MOST_KEPT: usize = 200;
    const MOST_WRITTEN: usize = 16 << 20;
    const MOST_STACK: usize = 256 << 10;
}

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(
            &text[..text.floor_char_boundary(Self::MOST_KEPT.saturating_sub(self.written))],
        );
        self.written += text.len();
        let stack = self.stack_start.abs_diff((&raw const text).addr());
        if self.written > Self::MOST_WRITTEN || stack > Self::MOST_STACK {
            Err(fmt::Error)
        } else {
            Ok(())
        }
    }
}

fn bounded_text(value: &dyn Debug) -> String {
    let mut out =
        Bounded { text: String::new(), written: 0, stack_start: (&raw const value).addr() };
    match catch_unwind(AssertUnwindSafe(|| write!(out, "{value:?}"))) {
        Ok(Ok(())) if out.written == out.text.len() => out.text,
        Ok(_) => out.text + "…",
        Err(_) => "<its Debug panicked>".into(),
    }
}
