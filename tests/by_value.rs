//! Under `unpin`, a machine has no twins, and still evaluates its operands as native async does.

use std::future::ready;

use coro_core::{async_fn, block_on};

/// Defines a test that runs the body both ways.
macro_rules! as_native {
    ($(fn $name:ident() -> $output:ty $body:block)*) => {$(
        #[test]
        fn $name() {
            async fn native() -> $output $body
            #[async_fn(unpin)]
            async fn ours() -> $output $body
            assert_eq!(block_on(ours()), block_on(native()));
        }
    )*};
}

as_native! {
    fn an_index_is_read_after_the_number_that_is_added() -> [u8; 2] {
        let (mut counts, mut index) = ([0u8; 2], 0);
        counts[index] += {
            index += 1;
            ready(1u8).await
        };
        counts
    }

    fn a_base_may_leave_plain_data_behind() -> std::ops::Range<u8> {
        let whole = || 0..9;
        (std::ops::Range { start: 4, ..whole() }, ready(()).await).0
    }

    fn an_argument_may_read_its_receiver() -> Vec<usize> {
        let mut lengths = vec![7];
        lengths.push(ready(lengths.len()).await);
        lengths
    }

    fn an_argument_may_change_another_field() -> ((Vec<u8>, u8),) {
        let mut outer = ((Vec::new(), 1),);
        outer.0.0.push({
            outer.0.1 += 1;
            ready(outer.0.1).await
        });
        outer
    }

    fn a_receiver_may_be_borrowed_beside_a_newer_local() -> (bool, String) {
        let mut seen = std::collections::BTreeSet::new();
        let newer = String::from("newer");
        (seen.insert(ready(1).await), newer)
    }
}
