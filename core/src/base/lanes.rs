//! Batches of independent jobs, to hide the latency of memory (also known as group prefetching).
//!
//! Each job has a *lane*, and all lanes take the same turn before any takes the next. If a turn has
//! no branch, the processor works on many lanes at once: their cache misses overlap, and the end of
//! a job is never mispredicted.

use core::hint::select_unpredictable;
use core::mem;

use super::limits::FAST;

/// How many jobs make a batch. A microcontroller has no cache to wait for, and little stack.
pub(crate) const LANES: usize = if FAST { 256 } else { 1 };
/// How many lanes share a word of [`ActiveLanes`].
const GROUP: usize = if FAST { usize::BITS as usize } else { 1 };

/// Picks one of two values by a condition that is as good as random. A workstation does so without
/// a branch, which it would mispredict. A microcontroller predicts nothing, so a branch is cheaper.
#[inline(always)]
pub(crate) fn select<T>(condition: bool, if_true: T, if_false: T) -> T {
    match (FAST, condition) {
        (true, _) => select_unpredictable(condition, if_true, if_false),
        (false, true) => if_true,
        (false, false) => if_false,
    }
}

/// The set of lanes whose jobs are not finished, as a bit for each lane.
#[derive(Clone, Copy)]
pub(crate) struct ActiveLanes([usize; LANES / GROUP]);

impl ActiveLanes {
    /// The first `len` lanes.
    #[inline(always)]
    pub(crate) fn first(len: usize) -> Self {
        let idle = |group| usize::MAX.unbounded_shl(len.saturating_sub(group * GROUP) as u32);
        Self(core::array::from_fn(|group| !idle(group)))
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == [0; _]
    }

    /// Takes a turn of each active job.
    #[inline(always)]
    pub(crate) fn for_each<T>(mut self, jobs: &mut [T; LANES], mut turn: impl FnMut(&mut T)) {
        self.retain(jobs, |job| {
            turn(job);
            false
        });
    }

    /// Takes a turn of each active job, and keeps those for which `turn` returns true. Says whether
    /// any is kept.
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
                waiting &= waiting - 1; // Clears that lane's bit.
                *kept |= usize::from(jobs.get_mut(lane).is_some_and(&mut turn)) << lane;
            }
        }
        !self.is_empty()
    }
}
