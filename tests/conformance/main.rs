//! Each case is compiled twice, as native `async fn` and with `#[async_fn]`, and must print the
//! same both ways. To add one, write `<folder>/<name>.rs` and list it below.
//!
//! The package in `edition-2021/` compiles this file too.

#![cfg_attr(feature = "await-spelling", allow(unused_imports, unused_parens))]

#[macro_use]
mod cases;
mod compare;
mod support;

use coro_core::block_on;

#[test]
fn every_case_is_listed() {
    let entries = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let folder = if cfg!(feature = "edition-2021") { ".." } else { "tests/conformance" };
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let unlisted: Vec<_> = entries(root)
        .filter(|path| path.is_dir())
        .flat_map(entries)
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .filter(|path| !LISTED.iter().any(|listed| path.ends_with(listed)))
        .collect();
    assert!(unlisted.is_empty(), "add these to `cases!` in main.rs: {unlisted:?}");
}

#[test]
fn the_edition_is_the_expected_one() {
    let cell = std::cell::RefCell::new(());
    // Before edition 2024, the temporary of a block's tail lives to the end of the statement.
    let (_, is_2021) = ({ cell.borrow().eq(&()) }, cell.try_borrow_mut().is_err());
    assert_eq!(is_2021, cfg!(feature = "edition-2021"));
}

/// The macros under test.
mod macros {
    #[cfg(not(feature = "await-spelling"))]
    pub use coro_core::async_fn;
    pub use coro_core::{await_task, generator, yield_now, yield_value};
    #[cfg(feature = "await-spelling")]
    pub use coro_native::respelled_async_fn as async_fn;
}

// A case has a `cfg` only if its native form does not compile in the other edition.
cases! {
    crate::macros;
    borrow {
        address_stability
        async_move_in_closure
        cell_alias
        child_fills_buffer
        child_returns_ref
        closure_borrows_local
        disjoint_fields
        extended_temporary
        finished_borrow_through_param
        iter_mut_local
        iterate_local_chars
        move_closure_in_macro
        mut_ref_then_owner
        number_lent_without_a_sign
        pin_macro
        pointer_kept_by_callee
        pointer_outlasts_assignment
        pointer_written_in_last_state
        reborrow_outlives_temporary
        reborrow_param
        receiver_borrowed_by_child
        refcell_guard
        shared_ref_chain
        static_promotion_in_operand
        std_name_returns_future
        temporary_borrowed_by_child
    }
    closure {
        captures_one_field
        older_than_a_later_operand
        outlives_the_reference
        scoped_threads_assign
        takes_or_borrows
    }
    compose {
        joins
        selects
    }
    consume {
        arms_borrow_or_move
        as_the_errors_advise
        builder
        captured_by_inner_closure
        closure_takes_changed_field
        closure_takes_field_late
        coerced_arguments
        conditional_method
        containers_leave_before_suspension
        dead_code_moves_a_part
        destructuring_let
        entry_insert
        field_is_an_argument
        field_is_coerced
        field_moves_after_await_in_statement
        guard_after_two_variants
        guard_is_assigned_through
        guard_runs_for_each_alternative
        into_iter
        last_use_moves_nothing
        late_move_and_refill
        late_move_by_pattern
        late_move_from_local
        late_move_from_self
        late_move_in_loop
        late_move_on_one_branch
        late_move_sees_changes
        lent_field_moves_at_end
        macro_names_what_is_left
        map_and_sum
        match_by_value
        method_on_field_late
        methods_of_fields
        only_another_arm_suspends
        pattern_on_field
        receiver_inside_await
        refill_coerces
        refill_in_any_spelling
        refilled_then_moved_whole
        result_combinators
        same_name_borrows_or_consumes
        second_alternative_binds
        std_name_that_borrows
        typed_pattern_coerces
        unknown_method_takes_closure
        unwrap
        update_of_a_moved_field
    }
    control {
        basic
        closure_control_flow
        dead_code_decides_types
        dead_code_in_source_order
        deferred_init
        early_return
        for_continue
        guard_inside_returned_reference
        guard_sees_the_matched_place
        guard_suspends_in_operand
        hidden_return_decides_types
        if_else_chain
        inline_captures
        inner_cfg
        labelled_block
        labelled_loops
        late_inference
        lazy_without_suspension
        #[cfg(not(feature = "edition-2021"))]
        let_chains
        let_else
        let_else_diverges_in_macro
        loop_break_value
        macro_breaks_plain_loop
        macro_returns_error
        match_guards
        nested_items
        number_is_typed_by_its_return
        number_used_on_one_path
        param_patterns
        pattern_names_a_constant
        question_mark_option
        question_mark_result
        shadowing
        two_on_one_line
        types_in_source_order
        unannotated_locals
        while_condition
        while_let
        wide_match
    }
    drop {
        assertion_message_temporaries
        assertion_sides
        assigned_to_rest
        #[cfg(not(feature = "edition-2021"))]
        guard_with_let_suspends
        jump_before_the_move
        kept_by_any_let
        branch_value_is_a_temporary
        call_drops_what_closure_took
        cancel_assigned_tuple
        cancel_half_built
        cancel_nested
        child_dropped_when_ready
        condition_temporary
        conditional_move
        constructor_around_branches
        fields_leave_before_suspension
        guard_binding_lives_in_arm
        guard_last_used_by_ref_method
        guard_never_mentioned
        late_locals_drop_newest_first
        let_else_drops_before_else
        let_underscore
        loop_exits
        moved_into_call
        never_polled
        overwrite
        panic_in_segment
        panicking_destructor
        param_pattern_leftovers
        pinned_in_async_block
        poll_after_completion
        reassign_after_move
        refilled_out_of_text_order
        scrutinee_temporary
        shadowed_stays_alive
        slot_ends_whatever_was_moved
        split_parameter_outlives_later_one
        tail_call_operands
        tail_temporary
        unused_params
        update_syntax_temporary
        value_on_its_way_out
    }
    edition {
        arm_tail_temporary
        #[cfg(feature = "edition-2021")]
        binding_mode_is_reset
        block_tail_temporary
        if_let_temporary
        suspension_before_tail
        #[cfg(feature = "edition-2021")]
        tail_borrow_leaves_block
        tail_ends_all_inner_locals
        tail_temporary_in_operand
    }
    expr {
        argument_coercions
        argument_reads_the_owner
        assigned_branches_coerce
        assignment
        borrowed_elements_unsize
        branch_coercions
        call_arguments
        callee_suspends
        caller_of_error_conversion
        caller_of_into_future
        comparison_reads_left_first
        compound_assign_overloaded
        compound_assign_primitive
        compound_assign_through_pointers
        conditions
        deref_coercion_before_suspension
        earlier_argument_coerces
        expected_type
        index
        inside_assert
        inside_println
        inside_vec
        into_future
        line_of_arithmetic_panic
        match_guard_suspends
        method_arguments
        nested_await
        no_extra_pending
        operand_read_first
        own_method_beside_deref
        receiver_with_loud_deref
        result_borrows_receiver
        results_are_inferred
        scrutinees
        short_circuit
        struct_literal
        tuple_and_array
    }
    names {
        arm_has_own_items
        boxed_namesake
        captured_by_wrapped_format
        glob_hides_no_local
        inner_local_ends_with_block
        macro_changes_local
        macro_fragments
        macro_in_a_let_or_a_statement
        macro_matches_on_tokens
        macro_names_a_field
        macro_names_module_items
        macro_reads_then_statement_changes
        macro_redefined_in_body
        macro_sees_its_fields
        macros_of_several_statements
        macros_that_look_standard
        methods_like_a_slots
        numbered_namesakes
        one_thing_two_spellings
        own_info_and_eyre
        own_len_on_a_reference
        own_log_macros
        own_macro_called_from_outside
        own_macro_changes_local
        rebound_in_macro_arguments
        tail_macro_changes_local
        trait_for_every_type
        use_stays_in_its_block
    }
    real {
        connection_pool
        copy_through_traits
        crawler
        error_macros
        frame_reader
        http_chunked
        kv_actor
        #[cfg(not(feature = "edition-2021"))]
        line_protocol
        npc_script
        pipeline
        retry_backoff
        timeout_race
        uart_driver
    }
    signature {
        bounds_decide_types
        bounds_with_references
        cfg_statements
        colliding_names
        const_generics
        elided_in_bounds
        from_macro_rules
        generics_where
        impl_trait_argument
        impl_trait_calls_a_namesake
        #[cfg(not(feature = "edition-2021"))]
        impl_trait_return
        impl_trait_shapes
        implements_impl_future
        macro_returns_impl_trait
        recursion
        result_is_coerced
        returns_closure
        self_receivers
        self_type_and_impl_generics
        send_across_threads
        send_with_scoped_rc
        several_lifetimes
        strict_lints
        trait_methods
    }
}
