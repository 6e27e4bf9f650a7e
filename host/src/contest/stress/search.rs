//! Tries a solution on the planned inputs, and keeps a verdict for each subtask, as a judge does.

use std::time::Duration;

use farwalk_core::Kind;
use farwalk_core::contest::{self, Subtask};

use super::case::{Bounds, Case};
use super::fault::FailedCase;
use super::plan::Input;
use super::solution::Solution;
use crate::failure::Outcome;
use crate::progress::Progress;

/// The failure that is worth shrinking.
pub struct Found {
    pub failed: FailedCase,
    /// The input's number, and the command that generates it.
    pub input: String,
}

/// Tries the inputs in order, and skips those whose subtasks have all failed. Returns the first
/// failure that is not a time-out, since that shows a bug, and otherwise the first time-out.
pub fn search(
    inputs: &[Input],
    solution: &mut Solution<'_>,
    scoreboard: &mut Scoreboard,
) -> Outcome<Option<Found>> {
    let progress = Progress::new("trying", inputs.iter().map(weight).sum());
    let mut found: Option<Found> = None;
    for (number, input) in (1..).zip(inputs) {
        if scoreboard.needs(&Bounds::of(&input.recipe)) {
            let case = Case::generate(&input.recipe)?;
            let trial = solution.try_case(&case)?;
            if let Some(fault) = trial.fault {
                let is_better = found
                    .as_ref()
                    .is_none_or(|found| found.failed.fault.is_time_out() && !fault.is_time_out());
                let failed = FailedCase { case, fault };
                let input = format!("input {number}: farwalk {}", input.arguments);
                scoreboard.record_failure(&failed, &input);
                if is_better {
                    found = Some(Found { failed, input });
                }
            } else {
                scoreboard.record_pass(&case, trial.time);
            }
        }
        progress.advance(weight(input));
    }
    Ok(found)
}

/// An input's share of the progress bar. Starting a process counts as much as a size of 10,000.
fn weight(input: &Input) -> u64 {
    1 + u64::from(input.recipe.size) / 10_000
}

pub struct Scoreboard {
    pub scores: Vec<Score>,
}

pub struct Score {
    pub subtask: &'static Subtask,
    pub verdict: Verdict,
}

pub enum Verdict {
    Passing { inputs: usize, longest: Duration },
    Failed { how: String, is_time_out: bool },
}

impl Scoreboard {
    /// A scoreboard for one subtask, or for all.
    pub fn new(kind: Kind, only: Option<&Subtask>) -> Self {
        let scores = contest::subtasks(kind)
            .iter()
            .filter(|&subtask| only.is_none_or(|only| only == subtask))
            .map(|subtask| Score {
                subtask,
                verdict: Verdict::Passing { inputs: 0, longest: Duration::ZERO },
            });
        Self { scores: scores.collect() }
    }

    /// Fails each subtask that the case belongs to. A subtask keeps its first failure, except that
    /// any other fault replaces a time-out.
    pub fn record_failure(&mut self, FailedCase { case, fault }: &FailedCase, input: &str) {
        for verdict in self.verdicts_on(case) {
            let replaces_verdict = match verdict {
                Verdict::Passing { .. } => true,
                Verdict::Failed { is_time_out, .. } => *is_time_out && !fault.is_time_out(),
            };
            if replaces_verdict {
                let how = format!("{} on {input}", fault.name());
                *verdict = Verdict::Failed { how, is_time_out: fault.is_time_out() };
            }
        }
    }

    fn record_pass(&mut self, case: &Case, time: Duration) {
        for verdict in self.verdicts_on(case) {
            if let Verdict::Passing { inputs, longest } = verdict {
                *inputs += 1;
                *longest = time.max(*longest);
            }
        }
    }

    /// Whether an input within these bounds belongs to a subtask that may still pass.
    fn needs(&self, bounds: &Bounds) -> bool {
        self.scores.iter().any(|score| {
            matches!(score.verdict, Verdict::Passing { .. }) && bounds.are_within(score.subtask)
        })
    }

    fn verdicts_on(&mut self, case: &Case) -> impl Iterator<Item = &mut Verdict> {
        let bounds = case.bounds();
        self.scores
            .iter_mut()
            .filter(move |score| bounds.are_within(score.subtask))
            .map(|score| &mut score.verdict)
    }
}
