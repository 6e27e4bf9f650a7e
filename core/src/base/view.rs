//! Read-only tables, for a finished index or tally.

use core::marker::PhantomData;

use bytemuck::Pod;

use super::cpu;
use super::id::Id;
use super::table::{Extent, zeros};

/// Cuts tables off the front of `words`. A table that `words` is too short for is left empty.
#[inline(always)]
pub(crate) fn view(mut words: &[u32], [first, second, third, fourth]: [Extent; 4]) -> [&[u32]; 4] {
    let mut next = |Extent { records, fields }| {
        words.split_off(..(records as usize).wrapping_mul(fields as usize)).unwrap_or_default()
    };
    [next(first), next(second), next(third), next(fourth)]
}

/// A read-only [`Table`](super::Table). Its ids may come from a corrupt image, so a read out of
/// range is no bug here, and gives zeros.
#[derive(Clone, Copy)]
pub(crate) struct View<'a, I, T> {
    records: &'a [T],
    id: PhantomData<I>,
}

impl<'a, I: Id, T: Pod> View<'a, I, T> {
    #[inline(always)]
    pub(crate) fn new(words: &'a [u32]) -> Self {
        Self::of(bytemuck::try_cast_slice(words).unwrap_or_default())
    }

    #[inline(always)]
    pub(crate) fn of(records: &'a [T]) -> Self {
        Self { records, id: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn at(&self, id: I) -> T {
        self.records.get(id.offset() as usize).copied().unwrap_or_else(zeros)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: I) {
        self.records.get(id.offset() as usize).map(cpu::prefetch);
    }
}
