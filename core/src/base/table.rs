//! Typed tables that a build cuts from its arena. Their indexing cannot panic.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::cpu;
use super::id::Id;

/// The size of a table: how many records it has, and how many one-word fields each record has.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) records: u32,
    pub(crate) fields: u32,
}

impl Extent {
    /// The size of a table that an engine does not have.
    pub(crate) const NONE: Self = Self::of::<u32>(0);

    pub(crate) const fn of<Record>(records: u32) -> Self {
        Self { records, fields: (size_of::<Record>() / size_of::<u32>()) as u32 }
    }

    pub(crate) const fn words(self) -> u64 {
        self.records as u64 * self.fields as u64
    }

    /// The words that all these tables take together.
    #[inline]
    pub(crate) const fn total(mut tables: &[Self]) -> u64 {
        let mut words = 0;
        while let [table, rest @ ..] = tables {
            (words, tables) = (words + table.words(), rest);
        }
        words
    }
}

/// Cuts tables off the front of `words`, which the caller has reserved for them.
#[inline]
pub(crate) fn carve<const N: usize>(words: &mut [u32], tables: [Extent; N]) -> [&mut [u32]; N] {
    let mut carved: [&mut [u32]; N] = core::array::from_fn(|_| Default::default());
    cut(words, &tables, &mut carved);
    carved
}

/// The loop of [`carve`]. It is not generic, so that firmware needs only one copy of it.
#[inline(never)] // Inlined, it makes each step of a build longer on a Cortex-M.
fn cut<'a>(mut words: &'a mut [u32], tables: &[Extent], carved: &mut [&'a mut [u32]]) {
    for (table, &Extent { records, fields }) in carved.iter_mut().zip(tables) {
        let front = words.split_off_mut(..(records as usize).wrapping_mul(fields as usize));
        debug_assert!(front.is_some(), "the arena's length and its layout disagree");
        *table = front.unwrap_or_default();
    }
}

/// A `u64` as two words, for a record in an arena, which is aligned only for `u32`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SplitU64 {
    pub(crate) low: u32,
    pub(crate) high: u32,
}

impl SplitU64 {
    #[inline(always)]
    pub(crate) const fn new(value: u64) -> Self {
        Self { low: value as u32, high: (value >> 32) as u32 }
    }

    #[inline(always)]
    pub(crate) const fn get(self) -> u64 {
        (self.high as u64) << 32 | self.low as u64
    }
}

/// A slice of records of type `T` that is indexed by ids of type `I`.
///
/// An id out of range is a bug, which debug builds assert. Other builds must not panic, so there a
/// read gives zeros and a write does nothing.
pub(crate) struct Table<'a, I, T> {
    records: &'a mut [T],
    id: PhantomData<I>,
}

impl<'a, I: Id, T: Pod> Table<'a, I, T> {
    /// A table of as many records as `words` holds.
    #[inline]
    pub(crate) fn new(words: &'a mut [u32]) -> Self {
        let records = bytemuck::try_cast_slice_mut(words);
        debug_assert!(records.is_ok(), "a table ends within a record");
        Self { records: records.unwrap_or_default(), id: PhantomData }
    }

    /// The table's memory, as words.
    pub(crate) fn words_mut(&mut self) -> &mut [u32] {
        bytemuck::try_cast_slice_mut(self.records).unwrap_or_default()
    }

    /// Gives the memory back, for a table with another meaning.
    pub(crate) fn into_words(self) -> &'a mut [u32] {
        bytemuck::try_cast_slice_mut(self.records).unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> u32 {
        self.records.len() as u32
    }

    #[inline(always)]
    pub(crate) fn records(&self) -> &[T] {
        self.records
    }

    #[inline(always)]
    pub(crate) fn records_mut(&mut self) -> &mut [T] {
        self.records
    }

    /// Like [`at`](Self::at), for the few callers that read past the end on purpose.
    #[inline(always)]
    pub(crate) fn at_or_zero(&self, id: I) -> T {
        self.records.get(id.offset() as usize).copied().unwrap_or_else(zeros)
    }

    #[inline(always)]
    pub(crate) fn at(&self, id: I) -> T {
        debug_assert!(id.offset() < self.len(), "a build read outside its table");
        self.at_or_zero(id)
    }

    #[inline(always)]
    pub(crate) fn edit(&mut self, id: I, change: impl FnOnce(&mut T)) {
        debug_assert!(id.offset() < self.len(), "a build wrote outside its table");
        self.records.get_mut(id.offset() as usize).map(change);
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, id: I, record: T) {
        self.edit(id, |old| *old = record);
    }

    /// Starts loading a record that will be read soon. An id outside the table is ignored.
    #[inline(always)]
    pub(crate) fn prefetch(&self, id: I) {
        self.records.get(id.offset() as usize).map(cpu::prefetch);
    }
}

/// The result of a read out of range. `cold` makes the range check a branch that is never taken,
/// which is cheaper than a conditional move.
#[cold]
#[inline]
pub(super) fn zeros<T: Zeroable>() -> T {
    T::zeroed()
}
