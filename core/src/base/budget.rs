//! Cooperative work: each step gets a budget, and returns when that is spent.

use core::ops::Range;

/// Whether work that is done in steps has ended.
///
/// Each step gets a *budget*, in units of at most about 100 instructions, and does at least one. So
/// a budget of 100 stays within 20,000 instructions, and with `u32::MAX` a build runs to its end.
/// Only a step that erases flash takes as long as that does. Every budget gives the same result,
/// and the work may be dropped after any step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "the work may need more steps"]
#[repr(u32)] // A Cortex-M0 copies whole words in less code than bytes.
pub enum Progress {
    /// The work needs another step.
    Pending,
    /// The work has ended, and further steps do nothing.
    Done,
}

impl Progress {
    /// Whether the work needs another step.
    pub fn is_pending(self) -> bool {
        self == Self::Pending
    }

    /// Whether the work has ended.
    pub fn is_done(self) -> bool {
        self == Self::Done
    }

    pub(crate) fn done_if(is_done: bool) -> Self {
        if is_done { Self::Done } else { Self::Pending }
    }
}

/// Whether a build has to be able to stop halfway. If not, a workstation picks methods that are
/// faster but cannot stop: the maze's tree build, and batches on several cores for portals.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    InSteps,
    AllAtOnce,
}

impl Pace {
    /// The pace that a caller asks for with this budget.
    pub(crate) fn of(budget: u32) -> Self {
        if budget == Budget::UNLIMITED { Self::AllAtOnce } else { Self::InSteps }
    }
}

/// The units of work that a step has left.
#[derive(Clone, Copy)]
pub(crate) struct Budget(u32);

impl Budget {
    /// The budget by which a caller asks for all of the work in one step.
    pub(crate) const UNLIMITED: u32 = u32::MAX;

    /// A budget of 0 is taken for 1, so that a loop of steps always ends.
    pub(crate) fn new(units: u32) -> Self {
        Self(units.max(1))
    }

    #[inline(always)]
    pub(crate) fn is_spent(self) -> bool {
        self.0 == 0
    }

    /// Pays for work that is already done.
    #[inline(always)]
    pub(crate) fn spend(&mut self, units: u32) {
        self.0 = self.0.saturating_sub(units);
    }

    /// Pays for one unit of work that is still to be done, and says whether the budget had it.
    #[inline(always)]
    pub(crate) fn try_spend_one(&mut self) -> bool {
        let Some(left) = self.0.checked_sub(1) else { return false };
        self.0 = left;
        true
    }

    /// For a loop over `0..len` that has got to `done`: pays a unit each for as many more turns as
    /// the budget allows, advances `done` past them, and returns their range.
    #[inline]
    pub(crate) fn pay_for_range(&mut self, done: &mut u32, len: u32) -> Range<u32> {
        let start = *done;
        let units = self.0.min(len.saturating_sub(start));
        self.0 -= units;
        *done += units;
        start..*done
    }
}
