//! Advances a batch of independent jobs a turn at a time.
//!
//! A turn that has no branch lets the processor work on many jobs at once, so their cache misses
//! overlap, and no job's last turn is mispredicted.

use core::cell::Cell;
use core::hint::select_unpredictable;

use super::limits::FAST;

/// How many jobs make a batch. A microcontroller has no cache to wait for, and little stack.
pub(crate) const LANES: usize = if FAST { 256 } else { 1 };
const _: () = assert!(LANES - 1 <= u8::MAX as usize, "a lane's number is a byte");

/// One of two values, by a condition that is as good as random. A workstation must not branch on
/// that, while a microcontroller has no prediction to lose, and is better off with a branch.
#[inline(always)]
pub(crate) fn select<T>(condition: bool, if_true: T, if_false: T) -> T {
    match (FAST, condition) {
        (true, _) => select_unpredictable(condition, if_true, if_false),
        (false, true) => if_true,
        (false, false) => if_false,
    }
}

/// The jobs of a batch that are not finished.
#[derive(Clone)]
pub(crate) struct Busy {
    lanes: [u8; LANES],
    len: usize,
}

impl Busy {
    /// The first `len` jobs.
    #[inline(always)]
    pub(crate) fn first(len: usize) -> Self {
        Self { lanes: core::array::from_fn(|lane| lane as u8), len }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn for_each<T>(&self, jobs: &mut [T; LANES], mut turn: impl FnMut(&mut T)) {
        for &lane in self.lanes.get(..self.len).unwrap_or_default() {
            jobs.get_mut(usize::from(lane)).map(&mut turn);
        }
    }

    /// Takes a turn of each job, which says whether the job goes on. Says whether any does.
    #[inline(always)]
    pub(crate) fn retain<T>(
        &mut self,
        jobs: &mut [T; LANES],
        mut turn: impl FnMut(&mut T) -> bool,
    ) -> bool {
        let lanes = Cell::from_mut(self.lanes.as_mut_slice()).as_slice_of_cells();
        let mut kept = 0;
        // Every lane is written behind those kept, and then counted or not: that needs no branch.
        for lane in lanes.get(..self.len).unwrap_or_default().iter().map(Cell::get) {
            // The remainder changes nothing, but lets the compiler drop the bounds check.
            #[allow(clippy::modulo_one, reason = "only a microcontroller has one lane")]
            lanes.get(kept % LANES).inspect(|next| next.set(lane));
            kept += usize::from(jobs.get_mut(usize::from(lane)).is_some_and(&mut turn));
        }
        self.len = kept;
        kept != 0
    }
}
