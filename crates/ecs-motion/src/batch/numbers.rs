//! Columns of components as plain numbers, for a kernel to load and store.
//!
//! `bytemuck` could do this, but its traits would then be part of the components' API.

#![allow(unsafe_code)]

use std::slice;

use glam::Vec2;

/// A type that consists of four-byte numbers. Implement it by [`made_of_numbers`].
///
/// # Safety
/// It has no padding, is aligned to at least four bytes, and any bits are a value of it.
pub(crate) unsafe trait Numbers: Copy {
    const COUNT: usize = size_of::<Self>() / 4;
}

// SAFETY: a four-byte number.
unsafe impl Numbers for f32 {}
// SAFETY: a four-byte number.
unsafe impl Numbers for u32 {}
// SAFETY: two `f32`s, and `repr(C)`.
unsafe impl Numbers for Vec2 {}
// SAFETY: an array has no padding between its items.
unsafe impl<T: Numbers, const N: usize> Numbers for [T; N] {}

/// The size of a field that is [`Numbers`].
pub(crate) const fn size_of_field<T, Field: Numbers>(_: fn(&T) -> &Field) -> usize {
    size_of::<Field>()
}

/// Implements [`Numbers`] for a struct. It compiles only if the fields, each named once, are
/// `Numbers` and fill it.
macro_rules! made_of_numbers {
    ($type:ty: $($field:tt),*) => {
        const _: () = assert!(
            size_of::<$type>() == 0 $(+ $crate::batch::size_of_field(|it: &$type| &it.$field))*
        );
        // SAFETY: asserted just above.
        #[allow(unsafe_code)]
        unsafe impl $crate::batch::Numbers for $type {}
    };
}

pub(crate) use made_of_numbers;

#[inline(always)]
pub(crate) fn numbers<T: Numbers>(rows: &[T]) -> &[f32] {
    // SAFETY: the same bytes, which `Numbers` says are initialised and aligned.
    unsafe { slice::from_raw_parts(rows.as_ptr().cast(), rows.len() * T::COUNT) }
}

#[inline(always)]
pub(crate) fn numbers_mut<T: Numbers>(rows: &mut [T]) -> &mut [f32] {
    // SAFETY: as in `numbers`, and whatever is written leaves a value of `T`.
    unsafe { slice::from_raw_parts_mut(rows.as_mut_ptr().cast(), rows.len() * T::COUNT) }
}

/// Reads an index by a load of its own. The compiler would rather pull it out of a vector that
/// holds it too, which takes several times as long.
#[inline(always)]
pub(crate) fn read_alone(index: &u32) -> u32 {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(index) }
}

/// Starts to fetch a row into the cache, where the processor can be told to. Any address will do.
#[inline(always)]
pub fn prefetch<T>(_row: *const T) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..size_of::<T>().div_ceil(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch never faults, and every x86-64 processor has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(_row.cast::<i8>().wrapping_add(64 * line)) };
    }
}
