//! Which edits of a function keep its snapshots.

use coro_core::snapshot::{self, Error};
use coro_core::{async_fn, await_task, block_on, generator, yield_now, yield_value};

use crate::machines::{report, squares};
use crate::stored::REPORT;

/// Declares `report` as the fixture has it, beside the given `sum_to`.
macro_rules! with_report {
    ($($sum_to:tt)*) => {
        $($sum_to)*

        #[async_fn(serde)]
        fn report(title: String, lasts: Vec<u32>) -> String {
            let mut text = title;
            for last in lasts {
                let sum = await_task!(sum_to(last));
                text += &format!(" {sum}");
            }
            text
        }
    };
}

#[test]
fn moving_commenting_and_formatting_are_no_change() {
    with_report! {
        /// Names `{iter}` and `{child}`, as the macro would call its own locals.
        #[async_fn(debug, serde)]
        #[inline]
        pub(crate) fn sum_to(
            last: u32,
        ) -> u32 {
            // A comment.
            let mut sum = 0; /* And another. */

            for number in 1 ..= last { sum += number; yield_now!(); }
            sum
        }
    }
    assert_eq!(block_on(snapshot::restore(report, REPORT).unwrap()), "Σ\r\n 3 6 10");
}

#[test]
fn a_changed_child_is_named() {
    with_report! {
        #[async_fn(serde)]
        fn sum_to(last: u32) -> u32 {
            let mut sum = 0;
            for number in 1..=last {
                sum *= number;
                yield_now!();
            }
            sum
        }
    }
    let error = snapshot::restore(report, REPORT).err();
    assert_eq!(error, Some(Error::Changed { function: "sum_to".into() }));
}

#[test]
fn a_changed_function_is_refused() {
    #[generator(yields = u32, serde)]
    fn squares(count: u32) {
        for number in 0..=count {
            yield_value!(number * number);
        }
    }

    let text = snapshot::save(&self::squares(3)).unwrap();
    let error = snapshot::restore(squares, &text).err();
    assert_eq!(error, Some(Error::Changed { function: "squares".into() }));
}

#[test]
fn another_function_is_refused() {
    let error = snapshot::restore(report, &snapshot::save(&squares(3)).unwrap()).err();
    assert_eq!(
        error,
        Some(Error::OtherFunction { expected: "report".into(), found: "squares".into() })
    );
}

/// The `if let` makes the macro ask for the edition. The value is that of the plain text, as the tests
/// in `fingerprint.rs` have it.
#[test]
fn cfg_and_the_edition_leave_the_fingerprint_alone() {
    #[async_fn(serde)]
    fn f() {
        #[cfg(any())]
        yield_now!();
        if let Some(0) = String::new().find('a') {
        } else {
            yield_now!();
        }
    }

    assert!(snapshot::save(&f()).unwrap().contains("dce9cdc692d6312c"));
}
