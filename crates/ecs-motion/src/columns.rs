//! An archetype's columns as one value that can be cut into runs of rows.

/// One column, or several of equal length.
pub(crate) trait Column: Sized + Send {
    /// Cuts off the first rows, and keeps the rest.
    fn take_front(&mut self, rows: usize) -> Self;
}

impl<T: Send> Column for &mut [T] {
    #[inline]
    fn take_front(&mut self, rows: usize) -> Self {
        let (front, rest): (Self, Self) = std::mem::take(self).split_at_mut(rows);
        *self = rest;
        front
    }
}

impl<T: Sync> Column for &[T] {
    #[inline]
    fn take_front(&mut self, rows: usize) -> Self {
        let (front, rest): (Self, Self) = self.split_at(rows);
        *self = rest;
        front
    }
}

impl<C: Column> Column for Option<C> {
    #[inline]
    fn take_front(&mut self, rows: usize) -> Self {
        self.as_mut().map(|column: &mut C| column.take_front(rows))
    }
}

/// One row of an optional column.
#[inline(always)]
pub(crate) fn cell<'a, T>(column: &'a mut Option<&mut [T]>, row: usize) -> Option<&'a mut T> {
    column.as_mut().map(|column| &mut column[row])
}

/// Declares a struct of columns that is itself a [`Column`].
macro_rules! columns {
    ($vis:vis struct $name:ident<$a:lifetime> { $($field:ident: $type:ty,)* }) => {
        $vis struct $name<$a> {
            $($vis $field: $type,)*
        }

        impl $crate::columns::Column for $name<'_> {
            #[inline(always)]
            fn take_front(&mut self, rows: usize) -> Self {
                Self {
                    $($field: $crate::columns::Column::take_front(&mut self.$field, rows),)*
                }
            }
        }
    };
}

pub(crate) use columns;
