//! Advances a batch of independent jobs a turn at a time.
//!
//! A turn that has no branch lets the processor work on many jobs at once, so their cache misses
//! overlap, and no job's last turn is mispredicted.

use core::hint::select_unpredictable;
use core::mem;

use super::limits::FAST;

/// How many jobs make a batch. A microcontroller has no cache to wait for, and little stack.
pub(crate) const LANES: usize = if FAST { 256 } else { 1 };
/// How many of them share a word of [`Busy`].
const GROUP: usize = if FAST { usize::BITS as usize } else { 1 };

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

/// The jobs of a batch that are not finished, a bit each.
#[derive(Clone, Copy)]
pub(crate) struct Busy([usize; LANES / GROUP]);

impl Busy {
    /// The first `len` jobs.
    #[inline(always)]
    pub(crate) fn first(len: usize) -> Self {
        let idle = |group| usize::MAX.unbounded_shl(len.saturating_sub(group * GROUP) as u32);
        Self(core::array::from_fn(|group| !idle(group)))
    }

    #[inline(always)]
    pub(crate) fn len(self) -> u32 {
        self.0.into_iter().map(usize::count_ones).sum()
    }

    #[inline(always)]
    pub(crate) fn for_each<T>(mut self, jobs: &mut [T; LANES], mut turn: impl FnMut(&mut T)) {
        self.retain(jobs, |job| {
            turn(job);
            false
        });
    }

    /// Takes a turn of each job, which says whether the job goes on. Says whether any does.
    #[inline(always)]
    pub(crate) fn retain<T>(
        &mut self,
        jobs: &mut [T; LANES],
        mut turn: impl FnMut(&mut T) -> bool,
    ) -> bool {
        for (kept, jobs) in self.0.iter_mut().zip(jobs.as_chunks_mut::<GROUP>().0) {
            let mut waiting = mem::take(kept);
            while waiting != 0 {
                let lane = waiting.trailing_zeros() as usize;
                waiting &= waiting - 1;
                *kept |= usize::from(jobs.get_mut(lane).is_some_and(&mut turn)) << lane;
            }
        }
        self.0 != [0; _]
    }
}
