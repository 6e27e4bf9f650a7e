//! Fork-join parallelism without locks: [`Cores`] runs one closure on several threads, a
//! [`WorkQueue`] deals the work out, and the results go into a [`SharedTable`].
//!
//! No two threads write the same record, so relaxed atomics are enough. Without the `fast` feature,
//! or on bare metal, the same code runs on one core, with `Cell`s in place of atomics.

use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::Pod;

use super::cpu;
use super::id::Id;
use super::table::zeros;
pub(crate) use word::Cores;
use word::Word;

/// A [`Table`](super::Table) that several cores may write at once. A record has `WORDS` words.
///
/// A core is sure to see another's writes only after the [`Cores::run`] that made them has ended.
#[derive(Clone, Copy)]
pub(crate) struct SharedTable<'a, I, T, const WORDS: usize = 1> {
    records: &'a [[Word; WORDS]],
    types: PhantomData<(I, T)>,
}

impl<'a, I: Id, T: Pod, const WORDS: usize> SharedTable<'a, I, T, WORDS> {
    #[inline]
    pub(crate) fn new(words: &'a mut [u32]) -> Self {
        Self { records: word::share(words).as_chunks().0, types: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn len(self) -> u32 {
        self.records.len() as u32
    }

    #[inline(always)]
    pub(crate) fn at(self, id: I) -> T {
        debug_assert!(id.offset() < self.len(), "a build read outside its table");
        self.record(id).map_or_else(zeros, Self::load)
    }

    /// The `LEN` records from `first` on, if the table has that many.
    #[inline(always)]
    pub(crate) fn several<const LEN: usize>(self, first: I) -> Option<[T; LEN]> {
        let records = self.records.get(first.offset() as usize..)?.first_chunk::<LEN>()?;
        Some(records.each_ref().map(Self::load))
    }

    #[inline(always)]
    pub(crate) fn put(self, id: I, value: T) {
        debug_assert!(id.offset() < self.len(), "a build wrote outside its table");
        if let Some(record) = self.record(id) {
            let values: [u32; WORDS] = bytemuck::must_cast(value);
            record.iter().zip(values).for_each(|(word, value)| word::set(word, value));
        }
    }

    /// Starts loading a record that will be used soon. An id outside the table is ignored.
    #[inline(always)]
    pub(crate) fn prefetch(self, id: I) {
        self.record(id).map(cpu::prefetch);
    }

    #[inline(always)]
    fn record(self, id: I) -> Option<&'a [Word; WORDS]> {
        self.records.get(id.offset() as usize)
    }

    #[inline(always)]
    fn load(record: &[Word; WORDS]) -> T {
        bytemuck::must_cast(record.each_ref().map(word::get))
    }
}

/// A number that several cores may add to.
pub(crate) struct Counter(Word);

impl Counter {
    pub(crate) fn new(count: u32) -> Self {
        Self(Word::new(count))
    }

    /// Adds to the count, and returns what it was before.
    #[inline]
    pub(crate) fn add(&self, more: u32) -> u32 {
        word::add(&self.0, more)
    }

    pub(crate) fn get(&self) -> u32 {
        word::get(&self.0)
    }
}

/// Cuts `0..len` into ranges, and gives each to the first core that asks.
pub(crate) struct WorkQueue {
    taken: Counter,
    len: u32,
}

impl WorkQueue {
    /// A range is long enough that asking costs little, and short enough that cores end together.
    const RANGE_LEN: u32 = 4096;

    pub(crate) fn of(len: u32) -> Self {
        Self { taken: Counter::new(0), len }
    }
}

impl Iterator for &WorkQueue {
    type Item = Range<u32>;

    #[inline]
    fn next(&mut self) -> Option<Range<u32>> {
        let start = self.taken.add(WorkQueue::RANGE_LEN);
        (start < self.len).then(|| start..self.len.min(start + WorkQueue::RANGE_LEN))
    }
}

/// The shared word and [`Cores`] of a workstation, where a word is an atomic.
#[cfg(all(feature = "fast", not(target_os = "none"), target_has_atomic = "32"))]
mod word {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use zerocopy::{FromBytes, IntoBytes};

    pub(super) type Word = AtomicU32;

    /// Calls a function on each of some cores at the same time, and returns when all have ended.
    type OnEachCore = fn(&(dyn Fn() + Sync));

    /// The caller's core, and any others that it has offered. The default is the caller's alone.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Cores(Option<OnEachCore>);

    impl Cores {
        pub(crate) fn new(on_each_core: OnEachCore) -> Self {
            Self(Some(on_each_core))
        }

        /// Runs `work` on each core. Each call must take tasks from a queue until that is empty.
        pub(crate) fn run(self, work: impl Fn() + Sync) {
            let work: &(dyn Fn() + Sync) = &work;
            if let Some(on_each_core) = self.0 {
                on_each_core(work);
            }
            // `on_each_core` need not have called `work`. If it has, this finds the queue empty.
            work();
        }
    }

    pub(super) fn share(words: &mut [u32]) -> &[Word] {
        <[Word]>::mut_from_bytes(words.as_mut_bytes()).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn get(word: &Word) -> u32 {
        word.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn set(word: &Word, value: u32) {
        word.store(value, Relaxed);
    }

    #[inline(always)]
    pub(super) fn add(word: &Word, more: u32) -> u32 {
        word.fetch_add(more, Relaxed)
    }
}

/// The same interface for a single core, with no atomics.
#[cfg(not(all(feature = "fast", not(target_os = "none"), target_has_atomic = "32")))]
mod word {
    use core::cell::Cell;

    pub(super) type Word = Cell<u32>;

    #[derive(Clone, Copy, Default)]
    pub(crate) struct Cores(());

    impl Cores {
        pub(crate) fn new(_: fn(&(dyn Fn() + Sync))) -> Self {
            Self(())
        }

        pub(crate) fn run(self, work: impl Fn()) {
            work();
        }
    }

    pub(super) fn share(words: &mut [u32]) -> &[Word] {
        Cell::from_mut(words).as_slice_of_cells()
    }

    pub(super) fn get(word: &Word) -> u32 {
        word.get()
    }

    pub(super) fn set(word: &Word, value: u32) {
        word.set(value);
    }

    pub(super) fn add(word: &Word, more: u32) -> u32 {
        word.replace(word.get().wrapping_add(more))
    }
}
