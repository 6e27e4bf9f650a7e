//! Binary search.

use super::id::Id;
use super::lanes::select;

/// The last of `first..=last` that passes a test which `first` is known to pass, and which
/// nothing passes after a failure. If tests `are_cheap`, it takes more of them to save branches.
#[inline(always)]
pub(crate) fn last_passing<I: Id>(
    first: I,
    last: I,
    are_cheap: bool,
    passes: impl Fn(I) -> bool,
) -> I {
    let (mut passed, mut last) = (first.offset(), last.offset());
    if are_cheap {
        // Most searches are short, and rounds to spare cost less than a mispredicted end.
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
