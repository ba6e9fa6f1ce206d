//! Refuses the one call whose meaning depends on how much rustc has inferred so far.
//!
//! ```text
//! let n = 7; n.count_ones()
//! ```
//!
//! If rustc knows by then that `n` is a `u8`, it calls the method of `u8`. If not, it skips the numbers' own
//! methods, and takes that of any trait in scope. The step and its twins may learn a type at different moments,
//! so they could call different methods, and rustc would check a program that does not run.
//!
//! Every expansion imports these traits, which have each stable method of the numbers as of Rust 1.95. For a known
//! type they change nothing, since its own method comes first. For any other, the call is ambiguous or lacks a bound.

/// Nothing has this trait.
#[diagnostic::on_unimplemented(
    message = "the type of this number has to be known here",
    note = "write it, as in `let n: u8 = 7` or `7_u8`"
)]
pub trait Untyped {}

/// With its arguments and any result, so that the missing bound is the only error.
macro_rules! method {
    ($name:ident, $receiver:ty, ($($argument:ident),*)) => {
        fn $name<R>(self: $receiver, $($argument: impl Sized),*) -> R where Self: super::Untyped {
            crate::machine::never()
        }
    };
}

macro_rules! methods {
    ($($module:ident for [$($number:ident)*], $receiver:ty { $($arguments:tt: $($name:ident)*;)* })*) => {$(
        #[allow(unused_variables, clippy::wrong_self_convention, reason = "they are never called")]
        mod $module {
            /// An error prints this name as advice.
            pub trait WriteTheTypeOfThisNumber: Sized {
                $($(method!($name, $receiver, $arguments);)*)*
            }
            $(impl WriteTheTypeOfThisNumber for $number {})*
        }
        pub use $module::WriteTheTypeOfThisNumber as _;
    )*};
}

methods! {
    integers for [i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize], Self {
        (): checked_ilog10 checked_ilog2 checked_neg count_ones count_zeros ilog10 ilog2 isqrt
            leading_ones leading_zeros overflowing_neg reverse_bits strict_neg swap_bytes to_be
            to_le trailing_ones trailing_zeros wrapping_neg;
        (a): abs_diff checked_add checked_div checked_div_euclid checked_ilog checked_mul
            checked_pow checked_rem checked_rem_euclid checked_shl checked_shr checked_sub ilog
            overflowing_add overflowing_div overflowing_div_euclid overflowing_mul overflowing_pow
            overflowing_rem overflowing_rem_euclid overflowing_shl overflowing_shr overflowing_sub
            pow rotate_left rotate_right saturating_add saturating_div saturating_mul saturating_pow
            saturating_sub strict_add strict_div strict_div_euclid strict_mul strict_pow strict_rem
            strict_rem_euclid strict_shl strict_shr strict_sub unbounded_shl unbounded_shr
            unchecked_add unchecked_mul unchecked_shl unchecked_shr unchecked_sub wrapping_add
            wrapping_div wrapping_div_euclid wrapping_mul wrapping_pow wrapping_rem
            wrapping_rem_euclid wrapping_shl wrapping_shr wrapping_sub;
    }
    signed_integers for [i8 i16 i32 i64 i128 isize], Self {
        (): cast_unsigned checked_abs checked_isqrt is_negative is_positive overflowing_abs
            saturating_abs saturating_neg strict_abs unchecked_neg unsigned_abs wrapping_abs;
        (a): checked_add_unsigned checked_sub_unsigned overflowing_add_unsigned
            overflowing_sub_unsigned saturating_add_unsigned saturating_sub_unsigned
            strict_add_unsigned strict_sub_unsigned wrapping_add_unsigned wrapping_sub_unsigned;
    }
    numbers for [i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64], Self {
        (): to_be_bytes to_le_bytes to_ne_bytes;
        (a): div_euclid midpoint rem_euclid;
    }
    signed_numbers for [i8 i16 i32 i64 i128 isize f32 f64], Self {
        (): abs signum;
    }
    unsigned_integers for [u8 u16 u32 u64 u128 usize], Self {
        (): cast_signed checked_next_power_of_two is_power_of_two next_power_of_two;
        (a): checked_add_signed checked_next_multiple_of checked_signed_diff checked_sub_signed
            div_ceil is_multiple_of next_multiple_of overflowing_add_signed overflowing_sub_signed
            saturating_add_signed saturating_sub_signed strict_add_signed strict_sub_signed
            wrapping_add_signed wrapping_sub_signed;
        (a, b): borrowing_sub carrying_add carrying_mul;
        (a, b, c): carrying_mul_add;
    }
    ascii for [u8], &Self {
        (): is_ascii is_ascii_alphabetic is_ascii_alphanumeric is_ascii_control is_ascii_digit
            is_ascii_graphic is_ascii_hexdigit is_ascii_lowercase is_ascii_punctuation
            is_ascii_uppercase is_ascii_whitespace to_ascii_lowercase to_ascii_uppercase;
        (a): eq_ignore_ascii_case;
    }
    ascii_in_place for [u8], &mut Self {
        (): make_ascii_lowercase make_ascii_uppercase;
    }
    escapes for [u8], Self {
        (): escape_ascii;
    }
    floats for [f32 f64], Self {
        (): acos acosh asin asinh atan atanh cbrt ceil classify cos cosh exp exp2 exp_m1 floor fract
            is_finite is_infinite is_nan is_normal is_sign_negative is_sign_positive is_subnormal ln
            ln_1p log10 log2 next_down next_up recip round round_ties_even sin sin_cos sinh sqrt tan
            tanh to_bits to_degrees to_int_unchecked to_radians trunc;
        (a): abs_sub atan2 copysign hypot log max min powf powi;
        (a, b): clamp mul_add;
    }
    float_order for [f32 f64], &Self {
        (a): total_cmp;
    }
}
