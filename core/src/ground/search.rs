//! Binary search with no branch to mispredict.

use super::id::Id;
use super::lanes::select;
use super::limits::FAST;

/// The last of `first..=last` that passes a test which `first` is known to pass, and which
/// nothing passes after a failure.
#[inline]
pub(crate) fn last_passing<I: Id>(first: I, last: I, passes: impl Fn(I) -> bool) -> I {
    let (mut passed, last) = (first.offset(), last.offset());
    // Most searches are short, and rounds to spare cost less than a mispredicted end.
    let least_stride = if FAST { 8 } else { 1 };
    let mut stride = 1 << (last.saturating_sub(passed) | least_stride).ilog2();
    while stride > 0 {
        let probe = last.min(passed.wrapping_add(stride));
        passed = select(passes(I::at_offset(probe)), probe, passed);
        stride /= 2;
    }
    I::at_offset(passed)
}
