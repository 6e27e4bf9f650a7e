//! Binary search, with a branchless variant for workstations.

use super::id::Id;
use super::lanes::select;
use super::limits::FAST;

/// What a binary search should save.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Probing {
    /// It makes no more tests than it must, which suits slow reads and very short ranges.
    Fewest,
    /// It makes a few more tests, and no branch depends on them.
    Branchless,
}

impl Probing {
    /// The better way for a table in memory, on this target.
    pub(crate) const USUAL: Self = if FAST { Self::Branchless } else { Self::Fewest };
}

/// Finds the last id of `first..=last` that `passes`. `first` must pass, and all that pass must
/// come before all that fail.
#[inline(always)]
pub(crate) fn last_passing<I: Id>(
    first: I,
    last: I,
    probing: Probing,
    passes: impl Fn(I) -> bool,
) -> I {
    let mut passed = first.offset();
    let mut last = last.offset();
    if probing == Probing::Branchless {
        // Most searches are short, so all take at least four rounds: the loop's end is then
        // predicted, which saves more than the spare rounds cost.
        let mut stride = 1 << (last.saturating_sub(passed) | 8).ilog2();
        while stride > 0 {
            let probe = last.min(passed.wrapping_add(stride));
            passed = select(passes(I::at_offset(probe)), probe, passed);
            stride /= 2;
        }
    } else {
        while passed < last {
            let probe = last - (last - passed) / 2;
            if passes(I::at_offset(probe)) { passed = probe } else { last = probe - 1 }
        }
    }
    I::at_offset(passed)
}
