//! Work that several cores share: who runs it, the tables that all of them write, and the counters
//! by which they divide it.
//!
//! Only a workstation has such cores. Elsewhere the same code runs on one, with no atomics.

use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::Pod;

use super::cpu;
use super::id::Id;
use super::table::zeros;
pub(crate) use word::Cores;
use word::Word;

/// As a [`Table`](super::Table), for records of one word. A core is sure to see another's writes
/// only after the [`Cores::run`] in which they were made.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a, I, T> {
    words: &'a [Word],
    types: PhantomData<(I, T)>,
}

impl<'a, I: Id, T: Pod> Shared<'a, I, T> {
    #[inline]
    pub(crate) fn new(words: &'a mut [u32]) -> Self {
        Self { words: word::share(words), types: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn len(self) -> u32 {
        self.words.len() as u32
    }

    #[inline(always)]
    pub(crate) fn at(self, id: I) -> T {
        debug_assert!(id.offset() < self.len(), "a build read outside its table");
        bytemuck::must_cast(self.word(id).map_or_else(zeros, word::get))
    }

    /// The records from this one on, if there are that many.
    #[inline(always)]
    pub(crate) fn several<const LEN: usize>(self, first: I) -> Option<[T; LEN]> {
        let words: &[Word; LEN] = self.words.get(first.offset() as usize..)?.first_chunk()?;
        Some(words.each_ref().map(|word| bytemuck::must_cast(word::get(word))))
    }

    #[inline(always)]
    pub(crate) fn put(self, id: I, record: T) {
        debug_assert!(id.offset() < self.len(), "a build wrote outside its table");
        self.word(id).inspect(|word| word::set(word, bytemuck::must_cast(record)));
    }

    /// Starts loading a record that will be used soon. There need be no such record.
    #[inline(always)]
    pub(crate) fn prefetch(self, id: I) {
        self.word(id).map(cpu::prefetch);
    }

    #[inline(always)]
    fn word(self, id: I) -> Option<&'a Word> {
        self.words.get(id.offset() as usize)
    }
}

pub(crate) struct Counter(Word);

impl Counter {
    pub(crate) fn new(count: u32) -> Self {
        Self(Word::new(count))
    }

    /// Gives the count before.
    #[inline]
    pub(crate) fn add(&self, more: u32) -> u32 {
        word::add(&self.0, more)
    }

    pub(crate) fn get(&self) -> u32 {
        word::get(&self.0)
    }
}

/// Cuts `0..len` into ranges, and gives each to the first core that asks.
pub(crate) struct Pieces {
    taken: Counter,
    len: u32,
}

impl Pieces {
    /// Long enough that asking costs little, and short enough that the cores end together.
    const LEN: u32 = 4096;

    pub(crate) fn of(len: u32) -> Self {
        Self { taken: Counter::new(0), len }
    }
}

impl Iterator for &Pieces {
    type Item = Range<u32>;

    #[inline]
    fn next(&mut self) -> Option<Range<u32>> {
        let start = self.taken.add(Pieces::LEN);
        (start < self.len).then(|| start..self.len.min(start + Pieces::LEN))
    }
}

#[cfg(all(feature = "fast", not(target_os = "none"), target_has_atomic = "32"))]
mod word {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use zerocopy::{FromBytes, IntoBytes};

    pub(super) type Word = AtomicU32;

    /// Calls a function on each of some cores at the same time, and returns when all have ended.
    type OnEachCore = fn(&(dyn Fn() + Sync));

    /// The caller's core, and any others that it has offered.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Cores(Option<OnEachCore>);

    impl Cores {
        pub(crate) fn new(on_each_core: OnEachCore) -> Self {
            Self(Some(on_each_core))
        }

        /// Each call of `work` must do what no other call has begun, until nothing is left.
        pub(crate) fn run(self, work: impl Fn() + Sync) {
            self.0.inspect(|on_each_core| on_each_core(&work));
            // This finds nothing to do, unless no core has called it.
            (&work as &dyn Fn())();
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

/// The plain twin.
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
