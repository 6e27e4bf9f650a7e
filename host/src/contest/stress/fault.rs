//! The ways in which a solution fails.

use std::mem;
use std::process::ExitStatus;
use std::time::Duration;

use super::case::Case;
use super::excerpt::Excerpt;
use crate::contest::judge::Mistake;

pub enum Fault {
    WrongAnswer(Mistake),
    NoOutput,
    TooMuchOutput,
    Crash { status: ExitStatus, stderr: Excerpt },
    TimeOut(Overrun),
}

/// The limit that a solution has run into.
pub enum Overrun {
    CpuTime(Duration),
    /// The longer limit on the clock, for a solution that waits.
    Waiting(Duration),
    /// The clock stands in for CPU time, on a system that cannot tell that.
    Clock(Duration),
}

impl Fault {
    pub fn name(&self) -> &'static str {
        match self {
            Self::WrongAnswer(_) => "a wrong answer",
            Self::NoOutput => "no output",
            Self::TooMuchOutput => "too much output",
            Self::Crash { .. } => "a crash",
            Self::TimeOut(_) => "a time-out",
        }
    }

    pub fn is_time_out(&self) -> bool {
        matches!(self, Self::TimeOut(_))
    }

    /// Whether two faults may well come from one bug. Crashes need the same signal or status.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Crash { status, .. }, Self::Crash { status: other, .. }) => status == other,
            _ => mem::discriminant(self) == mem::discriminant(other),
        }
    }
}

/// A case, and how a solution has failed on it.
pub struct FailedCase {
    pub case: Case,
    pub fault: Fault,
}

impl FailedCase {
    /// The index of the first query that got a wrong answer.
    pub fn wrong_query(&self) -> Option<usize> {
        let Fault::WrongAnswer(mistake) = &self.fault else { return None };
        mistake.query.map(|query| query as usize)
    }
}
