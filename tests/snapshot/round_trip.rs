//! Saves one value as a local. These are macros, since a function with `serde` may not be generic.

/// Saves a machine that holds the value, and gives what the restored one holds. It panics if what was
/// saved cannot be restored.
macro_rules! round_trip {
    ($type:ty, $value:expr) => {{
        #[coro_core::async_fn(serde)]
        fn hold(value: $type) -> $type {
            value
        }
        let restore = |text: String| coro_core::snapshot::restore(hold, &text).unwrap();
        coro_core::snapshot::save(&hold($value)).map(restore).map(coro_core::block_on)
    }};
}

macro_rules! assert_kept {
    ($type:ty, $value:expr) => {{
        let value: $type = $value;
        let restored = $crate::round_trip::round_trip!($type, $value).unwrap();
        assert_eq!(format!("{restored:?}"), format!("{value:?}"));
    }};
}

macro_rules! assert_refused {
    ($type:ty, $value:expr, $reason:expr) => {{
        let error = $crate::round_trip::round_trip!($type, $value).err().expect("it was saved");
        let message = error.to_string();
        assert!(message.contains("`value` of `hold`") && message.contains($reason), "{message}");
    }};
}

pub(crate) use {assert_kept, assert_refused, round_trip};
