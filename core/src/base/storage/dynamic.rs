//! An index that is fetched a record at a time, from wherever it lies.

use core::fmt;

use super::encoding::{Bit, Encoding, mask};
use super::tables::{TABLES, Tables};

/// Fetches the words of an index.
pub(crate) trait ReadWords {
    /// Fills `words` with the index's words from `first_word` on. It leaves alone those that lie
    /// past the index, and all of them once a read has failed.
    fn read(&self, first_word: u32, words: &mut [u32]);

    /// Whether any read has failed.
    fn has_failed(&self) -> bool {
        false
    }
}

impl ReadWords for &[u32] {
    fn read(&self, first_word: u32, words: &mut [u32]) {
        let from_first = self.get(first_word as usize..).unwrap_or_default();
        words.iter_mut().zip(from_first).for_each(|(to, &word)| *to = word);
    }
}

/// A [`Storage`](super::Storage) of either format, in memory or behind a flash driver. One copy of
/// each query serves them all, at the price of a read for each record that it looks at.
#[derive(Clone, Copy)]
pub struct Dynamic<'a> {
    words: &'a dyn ReadWords,
    tables: &'a [(u32, Encoding); TABLES],
}

impl<'a> Dynamic<'a> {
    /// Each table is given as its first word and its encoding.
    pub(crate) fn new(words: &'a dyn ReadWords, tables: &'a [(u32, Encoding); TABLES]) -> Self {
        Self { words, tables }
    }

    fn table(&self, table: usize) -> &(u32, Encoding) {
        let [first, ..] = self.tables;
        self.tables.get(table).unwrap_or(first)
    }

    /// Reads fields of the `wanted` widths, from the start of the record at `offset` on.
    fn fields(&self, table: usize, offset: u32, wanted: &Encoding) -> [u32; 4] {
        let (first_word, encoding) = self.table(table);
        let Bit { word, within } = encoding.start_of(offset);
        let mut buffer = [0; Encoding::MOST_WORDS];
        let words = buffer.get_mut(..(within + wanted.stride()).div_ceil(32) as usize);
        self.words.read(first_word.saturating_add(word), words.unwrap_or_default());
        wanted.fields(&buffer, within)
    }
}

impl Tables for Dynamic<'_> {
    const COST_OF_A_UNIT: u32 = 10;

    #[inline]
    fn record<const FIELDS: usize>(&self, table: usize, offset: u32) -> [u32; FIELDS] {
        let fields = self.fields(table, offset, &self.table(table).1);
        fields.first_chunk().copied().unwrap_or([0; FIELDS])
    }

    fn neighbours(&self, table: usize, offset: u32) -> [u32; 2] {
        let [width, ..] = self.table(table).1.widths();
        let [first, next, ..] = self.fields(table, offset, &Encoding::new([width, width, 0, 0]));
        [first, next]
    }

    fn first_field_mask(&self, table: usize) -> u32 {
        let [width, ..] = self.table(table).1.widths();
        mask(width)
    }

    fn has_failed(&self) -> bool {
        self.words.has_failed()
    }
}

impl fmt::Debug for Dynamic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dynamic").finish_non_exhaustive()
    }
}
