//! Queries for a server, which waits for its line: in the least code, and not the fastest.

use super::header::{Body, Header};
use crate::ground::Error;
use crate::ground::storage::{Dynamic, Packing, Records};
use crate::map::{Index, Queries};

impl Header {
    /// The index at the front of `words`, without what follows it.
    pub(crate) fn words_in<'a>(&self, words: &'a [u32]) -> &'a [u32] {
        self.body().ok().and_then(|body| words.get(..body.words as usize)).unwrap_or_default()
    }

    /// [`Index::answer`] from the index in the `words` that follow this header.
    #[inline(never)] // One copy for loaded maps and for images.
    pub(crate) fn answer(
        &self,
        words: &[u32],
        queries: Queries<'_>,
        answers: &mut [u32],
    ) -> Result<(), Error> {
        let body = self.body();
        let served = Served { words, body: body.as_ref().ok() };
        Index::new(self.layout, Dynamic(&served)).answer(queries, answers)
    }
}

/// Tables in memory, with none of what [`Packed`](crate::Packed) works out ahead to be fast.
struct Served<'a> {
    words: &'a [u32],
    /// There is one for every header that has been opened or built.
    body: Option<&'a Body>,
}

impl Served<'_> {
    fn table(&self, table: usize) -> Option<&(u32, Packing)> {
        self.body?.tables.get(table)
    }
}

impl Records for Served<'_> {
    #[inline(never)]
    fn fields(&self, table: usize, offset: u32) -> [u32; 4] {
        let Some((first_word, packing)) = self.table(table) else { return [0; 4] };
        let words = self.words.get(*first_word as usize..).unwrap_or_default();
        packing.fields(words, packing.start_of(offset))
    }

    fn field_and_next(&self, table: usize, offset: u32) -> [u32; 2] {
        [self.fields(table, offset)[0], self.fields(table, offset.wrapping_add(1))[0]]
    }

    /// The field of a record that is all ones.
    fn mask(&self, table: usize) -> u32 {
        let ones = |(_, packing): &(u32, Packing)| packing.fields(&[u32::MAX], packing.start_of(0));
        self.table(table).map_or(0, |table| ones(table)[0])
    }

    fn is_void(&self) -> bool {
        false
    }
}
