//! An index in memory whose fields may have any number of bits.

use core::fmt;

use super::dynamic::Records;
use super::packing::Packing;
use super::tables::{TABLES, Tables};
use crate::ground::cpu;

/// The [`Storage`](super::Storage) of an [`AnyImage`](crate::AnyImage): fields of any width, in
/// memory. So it reads both formats, with one copy of each query's code.
///
/// ```
/// use farwalk_core::{AnyImage, Index, Packed};
///
/// fn open(bytes: &[u8]) -> Option<Index<'_, Packed<'_>>> {
///     AnyImage::open(bytes).ok().map(|image| image.index())
/// }
/// assert!(open(b"no image").is_none());
/// ```
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    /// Each table's words run on to the end of the index.
    tables: [(&'a [u32], Packing); TABLES],
}

impl<'a> Packed<'a> {
    /// Each table is given as its first word and its packing.
    pub(crate) fn new(words: &'a [u32], tables: &[(u32, Packing); TABLES]) -> Self {
        let mut this = Self { tables: Default::default() };
        for (table, &(first_word, packing)) in this.tables.iter_mut().zip(tables) {
            *table = (words.get(first_word as usize..).unwrap_or_default(), packing);
        }
        this
    }

    #[inline(always)]
    fn table(&self, table: usize) -> &(&'a [u32], Packing) {
        let [first, ..] = &self.tables;
        self.tables.get(table).unwrap_or(first)
    }
}

impl Tables for Packed<'_> {
    #[inline(always)]
    fn record<const FIELDS: usize>(&self, table: usize, offset: u32) -> [u32; FIELDS] {
        let (words, packing) = self.table(table);
        packing.record(words, packing.start_of(offset))
    }

    #[inline(always)]
    fn neighbours(&self, table: usize, offset: u32) -> [u32; 2] {
        let (words, packing) = self.table(table);
        packing.neighbours(words, packing.start_of(offset))
    }

    #[inline(always)]
    fn first_field_mask(&self, table: usize) -> u32 {
        self.table(table).1.first_field_mask()
    }

    #[inline(always)]
    fn prefetch<const FIELDS: usize>(&self, table: usize, offset: u32) {
        let (words, packing) = self.table(table);
        words.get(packing.start_of(offset).word as usize).map(cpu::prefetch);
    }
}

impl Records for Packed<'_> {
    fn fields(&self, table: usize, offset: u32) -> [u32; 4] {
        let (words, packing) = self.table(table);
        packing.fields(words, packing.start_of(offset))
    }

    fn field_and_next(&self, table: usize, offset: u32) -> [u32; 2] {
        self.neighbours(table, offset)
    }

    fn mask(&self, table: usize) -> u32 {
        self.first_field_mask(table)
    }

    fn is_void(&self) -> bool {
        self.has_failed()
    }
}

impl fmt::Debug for Packed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packed").finish_non_exhaustive()
    }
}
