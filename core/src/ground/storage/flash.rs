//! An index that must be fetched a record at a time.

use core::fmt;

use super::dynamic::Records;
use super::packing::{Bit, Packing, mask};
use super::tables::{TABLES, Tables};

/// Fetches the words of an index. As a trait object, it lets all chips share one copy of the
/// queries.
pub(crate) trait ReadWords {
    /// Leaves those words alone that lie past the index, and all once a read has failed.
    fn read(&self, first_word: u32, words: &mut [u32]);

    fn has_failed(&self) -> bool;
}

/// The [`Storage`](super::Storage) of a [`FlashImage`](crate::FlashImage): either format, behind a
/// driver. Each record that a query looks at costs one read.
///
/// ```
/// use farwalk_core::{InFlash, Index};
///
/// /// To be given to `FlashImage::with_index`.
/// fn start_room(index: Index<'_, InFlash<'_>>) -> Option<u32> {
///     index.as_maze().map(|maze| maze.start())
/// }
/// ```
#[derive(Clone, Copy)]
pub struct InFlash<'a> {
    flash: &'a dyn ReadWords,
    tables: &'a [(u32, Packing); TABLES],
}

type Buffer = [u32; Packing::MOST_WORDS];

impl<'a> InFlash<'a> {
    /// Each table is given as its first word and its packing.
    pub(crate) fn new(flash: &'a dyn ReadWords, tables: &'a [(u32, Packing); TABLES]) -> Self {
        Self { flash, tables }
    }

    fn table(&self, table: usize) -> &(u32, Packing) {
        let [first, ..] = self.tables;
        self.tables.get(table).unwrap_or(first)
    }

    /// The words that hold `count` records from `offset` on, and where among them those start.
    fn fetch(&self, table: usize, offset: u32, count: u32) -> (Buffer, Bit) {
        let (first_word, packing) = self.table(table);
        let (Bit { word, within }, mut buffer) = (packing.start_of(offset), Buffer::default());
        let len = (within + count * packing.stride()).div_ceil(32);
        let words = buffer.get_mut(..len as usize).unwrap_or_default();
        self.flash.read(first_word.saturating_add(word), words);
        (buffer, Bit { word: 0, within })
    }
}

impl Records for InFlash<'_> {
    #[inline(never)] // One copy serves every table.
    fn fields(&self, table: usize, offset: u32) -> [u32; 4] {
        let (words, start) = self.fetch(table, offset, 1);
        self.table(table).1.fields(&words, start)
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

impl Tables for InFlash<'_> {
    #[inline(always)]
    fn record<const FIELDS: usize>(&self, table: usize, offset: u32) -> [u32; FIELDS] {
        self.fields(table, offset).first_chunk().copied().unwrap_or([0; FIELDS])
    }

    fn neighbours(&self, table: usize, offset: u32) -> [u32; 2] {
        let (words, start) = self.fetch(table, offset, 2);
        let [width, ..] = self.table(table).1.widths();
        let [first, next, ..] = Packing::new([width, width, 0, 0]).fields(&words, start);
        [first, next]
    }

    fn first_field_mask(&self, table: usize) -> u32 {
        let [width, ..] = self.table(table).1.widths();
        mask(width)
    }

    fn has_failed(&self) -> bool {
        self.flash.has_failed()
    }
}

impl fmt::Debug for InFlash<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InFlash").finish_non_exhaustive()
    }
}
