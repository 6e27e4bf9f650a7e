//! Finds each exit's position in the tour, by following many runs of it at once.
//!
//! Every [`STRIDE`]th exit begins a run, which ends where another begins or when it is full. An
//! exit first gets a *ticket*: its run times [`RUN_LEN`], plus the exits before it in that run.
//! Once the runs are put in order, tickets become positions. Each exit is on one run, so cores can
//! share the runs.

use super::onward::Onward;
use crate::base::{Cores, Counter, Extent, Id, SharedTable, Table, View, WorkQueue, carve, id};
use crate::maze::layout::{Exit, Position};

/// A prime, so that runs begin at all places of the lists, however regular those are.
const STRIDE: u32 = 509;
/// The most exits in a run. That makes about three tickets for each exit, which fit an [`Onward`].
const RUN_LEN: u32 = 1024;
/// How many a core follows side by side.
const RUNS_AT_ONCE: usize = 32;

id! {
    /// A run: first those that begin every [`STRIDE`] exits, then those that full ones go on in.
    RunId, from 0
}

/// An exit, and the ticket that it is to get.
#[derive(Clone, Copy, Default)]
struct Lane {
    exit: Exit,
    ticket: u32,
}

#[derive(Clone, Copy)]
struct Runs<'a> {
    /// The exit after a run's first, whose own word already holds a ticket.
    second_exits: SharedTable<'a, RunId, Exit>,
    lens: SharedTable<'a, RunId, u32>,
    next_runs: SharedTable<'a, RunId, RunId>,
}

fn first_ticket(run: RunId) -> u32 {
    run.0 * RUN_LEN
}

fn run_of(ticket: u32) -> RunId {
    RunId(ticket / RUN_LEN)
}

const fn most_runs(exits: u32) -> u32 {
    exits.div_ceil(STRIDE) + exits / RUN_LEN
}

/// The three tables of [`Runs`].
pub(super) const fn extent(exits: u32) -> Extent {
    Extent::of::<[u32; 3]>(most_runs(exits))
}

/// Replaces each paired exit's [`Onward`] with its position, if the tour from `first` passes them all.
pub(super) fn rank<'a>(
    words: &'a mut [u32],
    runs: &mut [u32],
    first: Exit,
    cores: Cores,
) -> Option<Table<'a, Exit, Position>> {
    let onward = SharedTable::<Exit, Onward>::new(words);
    let [second_exits, lens, next_runs] =
        carve(runs, [Extent::of::<u32>(most_runs(onward.len())); 3]);
    let (lens, next_runs) = (SharedTable::new(lens), SharedTable::new(next_runs));
    let (runs, mut first_overflow) =
        (Runs { second_exits: SharedTable::new(second_exits), lens, next_runs }, RunId(0));
    for exit in (first.0 % STRIDE..onward.len()).step_by(STRIDE as usize).map(Exit) {
        runs.second_exits.put(first_overflow, onward.at(exit).next_exit()?);
        onward.put(exit, Onward::with_ticket(first_ticket(first_overflow)));
        first_overflow = first_overflow + 1;
    }
    let (next_to_follow, next_overflow) = (Counter::new(0), Counter::new(first_overflow.0));
    let take_run = || Some(RunId(next_to_follow.add(1))).filter(|&run| run < first_overflow);
    cores.run(|| runs.follow(onward, take_run, &next_overflow));

    let (mut starts, mut position) = (Table::<RunId, Position>::new(second_exits), Position(0));
    // Paired exits make a permutation, so the runs come back to the first.
    let first_run = RunId(first.0 / STRIDE);
    let next = |&run: &RunId| Some(next_runs.at(run)).filter(|&run| run != first_run);
    for run in core::iter::successors(Some(first_run), next) {
        starts.put(run, position);
        position = position + lens.at(run);
    }
    if position.offset() != onward.len() {
        return None;
    }
    redeem_tickets(SharedTable::new(words), View::of(starts.records()), cores);
    Some(Table::new(words))
}

fn redeem_tickets(
    words: SharedTable<'_, u32, u32>,
    starts: View<'_, RunId, Position>,
    cores: Cores,
) {
    let queue = WorkQueue::of(words.len());
    cores.run(|| {
        let (words, starts) = (words, starts);
        for exits in &queue {
            for exit in exits {
                let ticket = words.at(exit);
                words.put(exit, (starts.at(run_of(ticket)) + ticket % RUN_LEN).0);
            }
        }
    });
}

impl Runs<'_> {
    /// Hands out tickets along the runs that it can take, and along those that they overflow into.
    #[inline(never)]
    fn follow(
        self,
        onward: SharedTable<'_, Exit, Onward>,
        take_run: impl Fn() -> Option<RunId>,
        next_overflow: &Counter,
    ) {
        let resume = |run| Lane { exit: self.second_exits.at(run), ticket: first_ticket(run) + 1 };
        let (mut lanes, mut len) = ([Lane::default(); RUNS_AT_ONCE], 0);
        for (lane, run) in lanes.iter_mut().zip(core::iter::from_fn(&take_run)) {
            (*lane, len) = (resume(run), len + 1);
        }
        let mut lanes = lanes.get_mut(..len).unwrap_or_default();

        while !lanes.is_empty() {
            let mut idle = None;
            for (number, lane) in lanes.iter_mut().enumerate() {
                let Lane { exit, mut ticket } = *lane;
                let word = onward.at(exit);
                let Some(next) = word.next_exit() else {
                    // This exit begins another run.
                    self.end(ticket - 1, run_of(word.ticket()));
                    match take_run() {
                        Some(run) => *lane = resume(run),
                        None => idle = Some(number),
                    }
                    continue;
                };
                if ticket.is_multiple_of(RUN_LEN) {
                    let overflow = RunId(next_overflow.add(1));
                    self.end(ticket - 1, overflow);
                    ticket = first_ticket(overflow);
                }
                onward.put(exit, Onward::with_ticket(ticket));
                *lane = Lane { exit: next, ticket: ticket + 1 };
                onward.prefetch(next);
            }
            // Until its turn to be dropped, an idle lane only ends the same run again.
            if let Some(number) = idle
                && let Some(&mut last) = lanes.split_off_last_mut()
                && let Some(lane) = lanes.get_mut(number)
            {
                *lane = last;
            }
        }
    }

    fn end(self, last_ticket: u32, next_run: RunId) {
        self.lens.put(run_of(last_ticket), last_ticket % RUN_LEN + 1);
        self.next_runs.put(run_of(last_ticket), next_run);
    }
}
