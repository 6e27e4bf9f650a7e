//! Indexing that cannot panic.
//!
//! A read out of range gives zeros. A build never depends on that, and debug builds assert so on
//! every write. A query does, because an image that was never verified may hold anything.

use core::hint::select_unpredictable;
use core::mem;

use bytemuck::Pod;

use crate::cpu;

/// A build's view of a slice.
pub(crate) trait Table<T: Pod> {
    fn at(&self, index: u32) -> T;

    fn edit<R: Default>(&mut self, index: u32, change: impl FnOnce(&mut T) -> R) -> R;

    /// Starts loading a record that will be read soon.
    fn prefetch(&self, index: u32);

    fn put(&mut self, index: u32, record: T) {
        self.edit(index, |old| *old = record);
    }

    fn replace(&mut self, index: u32, record: T) -> T
    where
        T: Default,
    {
        self.edit(index, |old| mem::replace(old, record))
    }
}

impl<T: Pod> Table<T> for [T] {
    fn at(&self, index: u32) -> T {
        self.get(index as usize).copied().unwrap_or_else(out_of_range)
    }

    fn edit<R: Default>(&mut self, index: u32, change: impl FnOnce(&mut T) -> R) -> R {
        debug_assert!((index as usize) < self.len(), "a build wrote outside its table");
        self.get_mut(index as usize).map(change).unwrap_or_default()
    }

    fn prefetch(&self, index: u32) {
        if let Some(record) = self.get(index as usize) {
            cpu::prefetch(record);
        }
    }
}

/// Being cold, this makes a range check a branch that is never taken, which is the cheapest kind.
#[cold]
fn out_of_range<T: Pod>() -> T {
    T::zeroed()
}

/// One table of a finished index. Its words are little-endian on every target, so that the same
/// bytes serve in RAM, in a file and in flash.
#[derive(Clone, Copy)]
pub(crate) struct Stored<'a, T>(&'a [T]);

impl<'a, T: Pod> Stored<'a, T> {
    #[cfg(feature = "alloc")]
    pub(crate) const EMPTY: Self = Self(&[]);

    /// Takes `len` records off the front of `rest`, if it has them.
    pub(crate) fn take(rest: &mut &'a [u32], len: u32) -> Option<Self> {
        let words = (len as usize).checked_mul(size_of::<T>() / size_of::<u32>())?;
        bytemuck::try_cast_slice(rest.split_off(..words)?).ok().map(Self)
    }

    pub(crate) fn len(self) -> u32 {
        self.0.len() as u32
    }

    pub(crate) fn at(self, index: u32) -> T {
        let mut record = [self.0.at(index)];
        swap_if_big_endian(bytemuck::try_cast_slice_mut(&mut record).unwrap_or_default());
        let [record] = record;
        record
    }

    pub(crate) fn prefetch(self, index: u32) {
        self.0.prefetch(index);
    }
}

/// Converts words to little-endian order, or back.
#[inline]
pub(crate) fn swap_if_big_endian(words: &mut [u32]) {
    if cfg!(target_endian = "big") {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
}

/// The last of `first..=last` that passes a test which `first` is known to pass, and which
/// nothing passes after a failure.
#[inline]
pub(crate) fn last_passing(mut first: u32, last: u32, passes: impl Fn(u32) -> bool) -> u32 {
    // Most searches are short, and rounds to spare cost less than a mispredicted end.
    let least = if cfg!(feature = "fast") { 8 } else { 1 };
    let mut stride = 1 << (last.saturating_sub(first) | least).ilog2();
    while stride > 0 {
        let probe = last.min(first.wrapping_add(stride));
        first = select_unpredictable(passes(probe), probe, first);
        stride /= 2;
    }
    first
}
