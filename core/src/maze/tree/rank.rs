//! Finds each exit's position in the tour, by following many runs of it at once.
//!
//! Every [`STRIDE`]th exit begins a run, which ends where another begins or when it is full. An
//! exit first gets a *ticket*, its run and its place in that. Once the runs are put in order,
//! tickets become positions.

use bytemuck::{Pod, Zeroable};

use super::PAIRED;
use crate::arena::carve;
use crate::table::Table;

/// A prime, so that runs begin at all places of the lists, however regular those are.
const STRIDE: u32 = 509;
/// The most exits in a run. Tickets stay below [`PAIRED`]: there are about three for each exit.
const RUN_LEN: u32 = 1024;
const LANES: usize = 32;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Run {
    /// At first the exit that follows its own first, at last its position.
    start: u32,
    len: u32,
    next_run: u32,
}

/// An exit, and the ticket that it is to get.
#[derive(Clone, Copy, Default)]
struct Lane {
    exit: u32,
    ticket: u32,
}

const fn run_count(exits: u64) -> u64 {
    exits.div_ceil(STRIDE as u64) + exits / RUN_LEN as u64
}

pub(super) const fn arena_len(exits: u64) -> u64 {
    run_count(exits) * (size_of::<Run>() / size_of::<u32>()) as u64
}

/// Replaces paired exits with their positions, if the tour from `first` passes them all.
pub(super) fn rank(rest: &mut &mut [u32], work: &mut [u32], first: u32) -> Option<()> {
    let runs: &mut [Run] = carve(rest, run_count(work.len() as u64) as u32);
    let beginnings = work.iter_mut().skip((first % STRIDE) as usize).step_by(STRIDE as usize);
    let mut begun = 0;
    for (word, run) in beginnings.zip(&mut *runs) {
        (run.start, *word) = (*word - PAIRED, begun * RUN_LEN);
        begun += 1;
    }
    follow(work, runs, begun)?;

    // Paired exits make a permutation, so the runs come back to the first.
    let (mut run, mut position) = (first / STRIDE, 0);
    while position == 0 || run != first / STRIDE {
        let Run { start, len, next_run } = runs.get_mut(run as usize)?;
        (*start, position, run) = (position, position + *len, *next_run);
    }
    (position as usize == work.len()).then(|| {
        for ticket in work {
            *ticket = runs.at(*ticket / RUN_LEN).start + *ticket % RUN_LEN;
        }
    })
}

/// Hands out tickets along the first `begun` runs, and those that they overflow into.
fn follow(work: &mut [u32], runs: &mut [Run], begun: u32) -> Option<()> {
    let resume = |runs: &[Run], run| Lane { exit: runs.at(run).start, ticket: run * RUN_LEN + 1 };
    let end = |runs: &mut [Run], last_ticket: u32, next_run| {
        let ended = (last_ticket % RUN_LEN + 1, next_run);
        runs.edit(last_ticket / RUN_LEN, |run| (run.len, run.next_run) = ended);
    };
    let mut lanes: [Lane; LANES] = core::array::from_fn(|run| resume(runs, run as u32));
    let mut lanes = lanes.get_mut(..LANES.min(begun as usize))?;
    let (mut waiting, mut free_run) = (lanes.len() as u32..begun, begun);
    while !lanes.is_empty() {
        let mut idle = None;
        for (number, lane) in lanes.iter_mut().enumerate() {
            let word = work.get_mut(lane.exit as usize)?;
            let Some(next) = word.checked_sub(PAIRED) else {
                end(runs, lane.ticket - 1, *word / RUN_LEN);
                match waiting.next() {
                    Some(run) => *lane = resume(runs, run),
                    None => idle = Some(number),
                }
                continue;
            };
            if lane.ticket.is_multiple_of(RUN_LEN) {
                end(runs, lane.ticket - 1, free_run);
                (lane.ticket, free_run) = (free_run * RUN_LEN, free_run + 1);
            }
            *word = lane.ticket;
            *lane = Lane { exit: next, ticket: lane.ticket + 1 };
            work.prefetch(next);
        }
        // Until its turn to be dropped, an idle lane only ends the same run again.
        if let Some(number) = idle {
            *lanes.get_mut(number)? = *lanes.last()?;
            lanes.split_off_last_mut();
        }
    }
    Some(())
}
