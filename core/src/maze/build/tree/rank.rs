//! List ranking by sublists: finds each exit's position in the tour, in O(exits).
//!
//! Following the tour from its start would wait for a cache miss at each exit. So the tour is cut
//! into sublists, or *runs*, and many are followed at once.
//!
//! Every [`STRIDE`]th exit begins a run, which ends where another begins or when it is full. An
//! exit first gets a *ticket*: its run times [`RUN_LEN`], plus the exits before it in that run.
//! Once the runs are put in order, tickets become positions. Each exit is on one run, so cores can
//! share the runs.

use super::tour_link::TourLink;
use crate::base::{Cores, Counter, Extent, Id, SharedTable, Table, View, WorkQueue, carve, id};
use crate::maze::layout::{Exit, Position};

/// The distance between the exits that begin runs. It is a prime, so that those exits are spread
/// over the tour however regular the lists are.
const STRIDE: u32 = 509;
/// The most exits in a run. Each run reserves this many tickets, full or not. That makes about
/// three tickets for each exit, so a ticket still fits a [`TourLink`].
const RUN_LEN: u32 = 1024;
/// How many runs a core follows side by side.
const RUNS_AT_ONCE: usize = 32;

id! {
    /// A run. Those that begin every [`STRIDE`] exits come first, and then the *overflow* runs, in
    /// which full runs go on.
    RunId, from 0
}

/// A run that is being followed: its next exit, and the ticket for that.
#[derive(Clone, Copy, Default)]
struct Lane {
    exit: Exit,
    ticket: u32,
}

/// What is known of each run.
#[derive(Clone, Copy)]
struct Runs<'a> {
    /// The exit after a run's first. It is kept here since the first's link holds a ticket.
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

/// The size of the three tables of [`Runs`].
pub(super) const fn extent(exits: u32) -> Extent {
    Extent::of::<[u32; 3]>(most_runs(exits))
}

/// Replaces the [`TourLink`]s in `words` with the exits' positions. Returns `None` unless the tour
/// from `first` passes all exits.
pub(super) fn rank<'a>(
    words: &'a mut [u32],
    runs: &mut [u32],
    first: Exit,
    cores: Cores,
) -> Option<Table<'a, Exit, Position>> {
    let links = SharedTable::<Exit, TourLink>::new(words);
    let [second_exits, lens, next_runs] =
        carve(runs, [Extent::of::<u32>(most_runs(links.len())); 3]);
    let lens = SharedTable::new(lens);
    let next_runs = SharedTable::new(next_runs);
    let runs = Runs { second_exits: SharedTable::new(second_exits), lens, next_runs };

    // The first exit here is chosen so that `first` begins a run.
    let mut run = RunId(0);
    for exit in (first.0 % STRIDE..links.len()).step_by(STRIDE as usize).map(Exit) {
        runs.second_exits.put(run, links.at(exit).next_exit()?);
        links.put(exit, TourLink::with_ticket(first_ticket(run)));
        run = run + 1;
    }
    let first_overflow = run;

    let next_to_follow = Counter::new(0);
    let next_overflow = Counter::new(first_overflow.0);
    let take_run = || Some(RunId(next_to_follow.add(1))).filter(|&run| run < first_overflow);
    cores.run(|| runs.follow(links, take_run, &next_overflow));

    let mut starts = Table::<RunId, Position>::new(second_exits);
    let mut position = Position(0);
    // Paired exits make a permutation, so the runs come back to the first.
    let first_run = RunId(first.0 / STRIDE);
    let next = |&run: &RunId| Some(next_runs.at(run)).filter(|&run| run != first_run);
    for run in core::iter::successors(Some(first_run), next) {
        starts.put(run, position);
        position = position + lens.at(run);
    }
    if position.offset() != links.len() {
        return None;
    }
    redeem_tickets(SharedTable::new(words), View::of(starts.records()), cores);
    Some(Table::new(words))
}

/// Replaces each exit's ticket with its position, given where each run `starts`.
fn redeem_tickets(
    words: SharedTable<'_, u32, u32>,
    starts: View<'_, RunId, Position>,
    cores: Cores,
) {
    let queue = WorkQueue::of(words.len());
    cores.run(|| {
        // Local copies stay in registers.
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
    /// Hands out tickets along each run that `take_run` gives, and along its overflow runs.
    fn follow(
        self,
        links: SharedTable<'_, Exit, TourLink>,
        take_run: impl Fn() -> Option<RunId>,
        next_overflow: &Counter,
    ) {
        let resume = |run| Lane { exit: self.second_exits.at(run), ticket: first_ticket(run) + 1 };
        let mut lanes = [Lane::default(); RUNS_AT_ONCE];
        let mut len = 0;
        for (lane, run) in lanes.iter_mut().zip(core::iter::from_fn(&take_run)) {
            *lane = resume(run);
            len += 1;
        }
        let mut lanes = lanes.get_mut(..len).unwrap_or_default();

        while !lanes.is_empty() {
            let mut idle = None;
            for (number, lane) in lanes.iter_mut().enumerate() {
                let Lane { exit, mut ticket } = *lane;
                let word = links.at(exit);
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
                    // The run is full.
                    let overflow = RunId(next_overflow.add(1));
                    self.end(ticket - 1, overflow);
                    ticket = first_ticket(overflow);
                }
                links.put(exit, TourLink::with_ticket(ticket));
                *lane = Lane { exit: next, ticket: ticket + 1 };
                links.prefetch(next);
            }
            // Each round drops one idle lane. Other idle lanes stay, and end their runs once more,
            // which changes nothing.
            if let Some(number) = idle
                && let Some(&mut last) = lanes.split_off_last_mut()
                && let Some(lane) = lanes.get_mut(number)
            {
                *lane = last;
            }
        }
    }

    /// Records the length of the run that ends with `last_ticket`, and the run that follows it.
    fn end(self, last_ticket: u32, next_run: RunId) {
        self.lens.put(run_of(last_ticket), last_ticket % RUN_LEN + 1);
        self.next_runs.put(run_of(last_ticket), next_run);
    }
}
