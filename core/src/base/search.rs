//! Binary search, with a branchless variant for workstations.

use super::id::Id;
use super::lanes::select;

/// Finds the last id of `first..=last` that `passes`. `first` must pass, and all that pass must
/// come before all that fail. If tests `are_cheap`, the search makes a few more of them and no
/// branches.
#[inline(always)]
pub(crate) fn last_passing<I: Id>(
    first: I,
    last: I,
    are_cheap: bool,
    passes: impl Fn(I) -> bool,
) -> I {
    let (mut passed, mut last) = (first.offset(), last.offset());
    if are_cheap {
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
