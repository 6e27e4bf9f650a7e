//! Finds each exit's position in the tour, by following many runs of it at once.
//!
//! Every [`STRIDE`]th exit begins a run, which ends where another begins or when it is full. An
//! exit first gets a *ticket*: its run times [`RUN_LEN`], plus the exits before it in that run.
//! Once the runs are put in order, tickets become positions.

use bytemuck::{Pod, Zeroable};

use super::onward::Onward;
use crate::ground::{Extent, Id, Table, id};
use crate::maze::layout::{Exit, Position};

/// A prime, so that runs begin at all places of the lists, however regular those are.
const STRIDE: u32 = 509;
/// The most exits in a run. That makes about three tickets for each exit, which fit an [`Onward`].
const RUN_LEN: u32 = 1024;
/// The runs that are followed at once.
const LANES: usize = 32;

id! {
    /// A run: first those that begin every [`STRIDE`] exits, then those that full ones go on in.
    RunId, from 0
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Run {
    /// The exit after its first, whose own word already holds a ticket.
    second: Exit,
    len: u32,
    next_run: RunId,
}

/// What takes the place of a [`Run`] once they are in order.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct PlacedRun {
    start: Position,
    unused: [u32; 2],
}

type Runs<'a> = Table<'a, RunId, Run>;

/// An exit, and the ticket that it is to get.
#[derive(Clone, Copy, Default)]
struct Lane {
    exit: Exit,
    ticket: u32,
}

fn first_ticket(run: RunId) -> u32 {
    run.0 * RUN_LEN
}

fn run_of(ticket: u32) -> RunId {
    RunId(ticket / RUN_LEN)
}

pub(super) const fn extent(exits: u32) -> Extent {
    Extent::of::<Run>(exits.div_ceil(STRIDE) + exits / RUN_LEN)
}

/// Replaces each paired exit's word with its position, if the tour from `first` passes them all.
pub(super) fn rank<'a>(
    mut onward: Table<'a, Exit, Onward>,
    runs: &mut [u32],
    first: Exit,
) -> Option<Table<'a, Exit, Position>> {
    let (mut runs, mut begun) = (Runs::new(runs), RunId(0));
    for exit in (first.0 % STRIDE..onward.len()).step_by(STRIDE as usize).map(Exit) {
        let second = onward.replace(exit, Onward::with_ticket(first_ticket(begun))).next_exit()?;
        runs.edit(begun, |run| run.second = second);
        begun = begun + 1;
    }
    follow(&mut onward, &mut runs, begun)?;
    if put_in_order(&mut runs, RunId(first.0 / STRIDE)) != onward.len() {
        return None;
    }

    let (runs, words) = (Table::<RunId, PlacedRun>::new(runs.into_words()), onward.into_words());
    for word in &mut *words {
        let ticket = *word;
        *word = (runs.at(run_of(ticket)).start + ticket % RUN_LEN).0;
    }
    Some(Table::new(words))
}

/// Gives each run on the tour from `first` its start, and says how long that tour is. Paired exits
/// make a permutation, so the runs come back to the first.
fn put_in_order(runs: &mut Runs<'_>, first: RunId) -> u32 {
    let (mut id, mut position) = (first, Position(0));
    loop {
        let placed = PlacedRun { start: position, ..PlacedRun::default() };
        let Run { len, next_run, .. } = runs.replace(id, bytemuck::must_cast(placed));
        (position, id) = (position + len, next_run);
        if id == first {
            return position.offset();
        }
    }
}

/// Hands out tickets along the runs before `unused`, and along those that they overflow into.
fn follow(
    onward: &mut Table<'_, Exit, Onward>,
    runs: &mut Runs<'_>,
    mut unused: RunId,
) -> Option<()> {
    let resume =
        |runs: &Runs<'_>, id| Lane { exit: runs.at(id).second, ticket: first_ticket(id) + 1 };
    let end = |runs: &mut Runs<'_>, last_ticket: u32, next_run| {
        let len = last_ticket % RUN_LEN + 1;
        runs.edit(run_of(last_ticket), |run| (run.len, run.next_run) = (len, next_run));
    };
    let (mut lanes, mut waiting) = ([Lane::default(); LANES], (0..unused.0).map(RunId));
    let mut lanes = lanes.get_mut(..LANES.min(waiting.len()))?;
    lanes.iter_mut().zip(&mut waiting).for_each(|(lane, id)| *lane = resume(runs, id));

    while !lanes.is_empty() {
        let mut idle = None;
        for (number, lane) in lanes.iter_mut().enumerate() {
            let word = onward.records_mut().get_mut(lane.exit.offset() as usize)?;
            let Some(next) = word.next_exit() else {
                // This exit begins another run.
                end(runs, lane.ticket - 1, run_of(word.ticket()));
                match waiting.next() {
                    Some(id) => *lane = resume(runs, id),
                    None => idle = Some(number),
                }
                continue;
            };
            if lane.ticket.is_multiple_of(RUN_LEN) {
                end(runs, lane.ticket - 1, unused);
                (lane.ticket, unused) = (first_ticket(unused), unused + 1);
            }
            *word = Onward::with_ticket(lane.ticket);
            *lane = Lane { exit: next, ticket: lane.ticket + 1 };
            onward.prefetch(next);
        }
        // Until its turn to be dropped, an idle lane only ends the same run again.
        if let Some(number) = idle {
            *lanes.get_mut(number)? = *lanes.last()?;
            lanes.split_off_last_mut();
        }
    }
    Some(())
}
