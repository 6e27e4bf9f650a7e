//! An index with a word for each field, as a build leaves it and as format 1 stores it.

use core::fmt;

use super::tables::{TABLES, Tables};
use crate::base::budget::Budget;
use crate::base::cpu;
use crate::base::limits::FAST;
use crate::base::table::{Extent, zeros};
use crate::base::view::view;

/// The [`Storage`](super::Storage) of an index that was built in an arena, or opened as an
/// [`Image`](crate::Image): a word for each field. It is the default, and the fastest.
#[derive(Clone, Copy)]
pub struct Plain<'a> {
    /// The whole index. It is little-endian on every target, so that the same bytes serve in RAM,
    /// in a file and in flash.
    words: &'a [u32],
    tables: [&'a [u32]; TABLES],
}

impl<'a> Plain<'a> {
    /// Borrows tables from the front of `words`. A table that `words` is too short for is left
    /// empty.
    #[inline(always)]
    pub(crate) fn new(words: &'a [u32], tables: [Extent; TABLES]) -> Self {
        let tables @ [first, second, third, fourth] = view(words, tables);
        let len = first.len() + second.len() + third.len() + fourth.len();
        Self { words: words.get(..len).unwrap_or_default(), tables }
    }

    pub(crate) fn words(&self) -> &'a [u32] {
        self.words
    }

    #[inline(always)]
    fn table(&self, table: usize) -> &'a [u32] {
        self.tables.get(table).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn find<const FIELDS: usize>(&self, table: usize, offset: u32) -> Option<&[u32; FIELDS]> {
        self.table(table).as_chunks().0.get(offset as usize)
    }
}

impl Tables for Plain<'_> {
    const HAS_CHEAP_READS: bool = FAST;

    #[inline(always)]
    fn record<const FIELDS: usize>(&self, table: usize, offset: u32) -> [u32; FIELDS] {
        let mut record = self.find(table, offset).copied().unwrap_or_else(zeros);
        to_little_endian(&mut record);
        record
    }

    #[inline(always)]
    fn neighbours(&self, table: usize, offset: u32) -> [u32; 2] {
        let pair = self
            .table(table)
            .get(offset as usize..(offset as usize).wrapping_add(2))
            .and_then(<[u32]>::first_chunk);
        let [first, second] = pair.copied().unwrap_or_else(zeros);
        [u32::from_le(first), u32::from_le(second)]
    }

    #[inline(always)]
    fn prefetch<const FIELDS: usize>(&self, table: usize, offset: u32) {
        self.find::<FIELDS>(table, offset).map(cpu::prefetch);
    }
}

impl fmt::Debug for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plain").finish_non_exhaustive()
    }
}

/// Converts words to little-endian order, or back.
#[inline(always)]
pub(crate) fn to_little_endian(words: &mut [u32]) {
    if cfg!(target_endian = "big") {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
}

/// The last pass of a build, which makes the `len` words of its index little-endian. `done` counts
/// the words so far, and the result says whether that is all of them.
#[inline(always)]
pub(crate) fn order_bytes_in_steps(
    words: &mut [u32],
    len: u32,
    done: &mut u32,
    budget: &mut Budget,
) -> bool {
    if cfg!(target_endian = "little") {
        return true;
    }
    let paid = budget.pay_for_range(done, len);
    to_little_endian(words.get_mut(paid.start as usize..paid.end as usize).unwrap_or_default());
    *done == len
}
