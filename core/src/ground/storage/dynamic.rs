//! An index whose storage is known only at run time.

use core::fmt;

use super::tables::Tables;

/// A storage that can stand behind a [`Dynamic`]. No other crate can name it.
pub trait Records {
    /// A record of the table with this number, and zeros behind its last field.
    fn fields(&self, table: usize, offset: u32) -> [u32; 4];

    /// [`Tables::neighbours`].
    fn field_and_next(&self, table: usize, offset: u32) -> [u32; 2];

    /// [`Tables::first_field_mask`].
    fn mask(&self, table: usize) -> u32;

    /// [`Tables::has_failed`].
    fn is_void(&self) -> bool;
}

/// The [`Storage`](super::Storage) that [`Index::as_dynamic`](crate::Index::as_dynamic) gives:
/// memory or flash, behind a trait object. One copy of each query then serves both, at the price
/// of a call for each record.
///
/// ```
/// use farwalk_core::{AnyImage, Dynamic, Index};
///
/// fn start_room(index: Index<'_, Dynamic<'_>>) -> Option<u32> {
///     index.as_maze().map(|maze| maze.start())
/// }
///
/// fn start_room_of(image: &AnyImage<'_>) -> Option<u32> {
///     start_room(image.index().as_dynamic())
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Dynamic<'a>(pub(crate) &'a dyn Records);

impl Tables for Dynamic<'_> {
    #[inline(always)]
    fn record<const FIELDS: usize>(&self, table: usize, offset: u32) -> [u32; FIELDS] {
        self.0.fields(table, offset).first_chunk().copied().unwrap_or([0; FIELDS])
    }

    #[inline(always)]
    fn neighbours(&self, table: usize, offset: u32) -> [u32; 2] {
        self.0.field_and_next(table, offset)
    }

    #[inline(always)]
    fn first_field_mask(&self, table: usize) -> u32 {
        self.0.mask(table)
    }

    #[inline(always)]
    fn has_failed(&self) -> bool {
        self.0.is_void()
    }
}

impl fmt::Debug for Dynamic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dynamic").finish_non_exhaustive()
    }
}
