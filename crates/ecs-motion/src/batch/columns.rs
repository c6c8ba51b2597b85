//! Columns of components as one value that can be cut into runs of rows.

use crate::MotionError;
use crate::error::name_of;

/// One column, or several of equal length.
pub(crate) trait Column: Sized + Send {
    /// Cuts off the first rows, and keeps the rest.
    fn take_front(&mut self, rows: usize) -> Self;

    /// Checks that it has so many rows.
    fn check(&self, expected: usize) -> Result<(), MotionError>;
}

impl<T: Send + Sync> Column for &mut [T] {
    #[inline]
    fn take_front(&mut self, rows: usize) -> Self {
        let (front, rest) = std::mem::take(self).split_at_mut(rows);
        *self = rest;
        front
    }

    fn check(&self, expected: usize) -> Result<(), MotionError> {
        <&[T]>::check(&&**self, expected)
    }
}

impl<T: Sync> Column for &[T] {
    #[inline]
    fn take_front(&mut self, rows: usize) -> Self {
        let (front, rest) = self.split_at(rows);
        *self = rest;
        front
    }

    fn check(&self, expected: usize) -> Result<(), MotionError> {
        if self.len() == expected {
            return Ok(());
        }
        Err(MotionError::UnequalColumns {
            component: name_of::<T>(),
            rows: self.len(),
            expected,
        })
    }
}

impl<C: Column> Column for Option<C> {
    #[inline]
    fn take_front(&mut self, rows: usize) -> Self {
        self.as_mut().map(|column| column.take_front(rows))
    }

    fn check(&self, expected: usize) -> Result<(), MotionError> {
        self.iter().try_for_each(|column| column.check(expected))
    }
}

/// What all rows have in common.
impl Column for bool {
    #[inline]
    fn take_front(&mut self, _: usize) -> Self {
        *self
    }

    fn check(&self, _: usize) -> Result<(), MotionError> {
        Ok(())
    }
}

impl<A: Column, B: Column> Column for (A, B) {
    #[inline]
    fn take_front(&mut self, rows: usize) -> Self {
        (self.0.take_front(rows), self.1.take_front(rows))
    }

    fn check(&self, expected: usize) -> Result<(), MotionError> {
        self.0.check(expected).and(self.1.check(expected))
    }
}

/// One row of an optional column.
#[inline(always)]
pub(crate) fn cell<'a, T>(column: &'a mut Option<&mut [T]>, row: usize) -> Option<&'a mut T> {
    column.as_mut().map(|column| &mut column[row])
}

/// Declares a struct of columns that is itself a [`Column`].
macro_rules! columns {
    ($(#[$meta:meta])* $vis:vis struct $name:ident<$a:lifetime> { $($field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Debug)]
        $vis struct $name<$a> {
            $(pub(crate) $field: $type,)*
        }

        impl $crate::batch::Column for $name<'_> {
            #[inline(always)]
            fn take_front(&mut self, rows: usize) -> Self {
                Self {
                    $($field: $crate::batch::Column::take_front(&mut self.$field, rows),)*
                }
            }

            fn check(&self, expected: usize) -> Result<(), $crate::MotionError> {
                $($crate::batch::Column::check(&self.$field, expected)?;)*
                Ok(())
            }
        }
    };
}

pub(crate) use columns;
