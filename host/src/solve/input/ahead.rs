//! A maze's queries, read on another core while the maze is built.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use farwalk_core::Queries;

use crate::failure::Outcome;
use crate::solve::cores;

/// With fewer queries, reading them is no part of a run to speak of.
pub const MANY_QUERIES: u64 = 100_000;
/// The most that wait, at 8 bytes each.
const MOST_WAITING: usize = 400_000;
/// They are handed on in pieces of about what one read holds.
const PIECE_LEN: usize = 8192;

#[derive(Default)]
pub struct Ahead {
    steps: Vec<u64>,
    handed_on: usize,
    /// What the last read gave, if that was the end or a fault.
    ending: Option<Outcome<bool>>,
}

/// Reads once, hands on the queries that this completes, and says whether more are to come.
pub type ReadOnce<'a> = dyn FnMut(&mut dyn FnMut(Queries<'_>)) -> Outcome<bool> + Send + 'a;

impl Ahead {
    /// Reads while `build` runs. This waits for the last read, so the input must be one that never
    /// blocks.
    pub fn during<T>(build: impl FnOnce() -> T, read_once: &mut ReadOnce<'_>) -> (T, Self) {
        // Growing would remap pages, and so interrupt the build.
        let steps = Vec::with_capacity(2 * MOST_WAITING);
        let (is_built, mut ahead) = (AtomicBool::new(false), Self { steps, ..Self::default() });
        let built = thread::scope(|scope| {
            cores::spawn(scope, || {
                while ahead.ending.is_none()
                    && ahead.steps.len() < MOST_WAITING
                    && !is_built.load(Relaxed)
                {
                    ahead.read(read_once);
                }
            });
            let built = build();
            is_built.store(true, Relaxed);
            built
        });
        (built, ahead)
    }

    fn read(&mut self, read_once: &mut ReadOnce<'_>) {
        let more = read_once(&mut |queries| {
            if let Queries::Maze(steps) = queries {
                self.steps.extend_from_slice(steps);
            }
        });
        self.ending = Some(more).filter(|more| !matches!(more, Ok(true)));
    }

    /// Stands in for a read, until all that was read ahead is handed on.
    pub fn hand_on(&mut self, take: &mut dyn FnMut(Queries<'_>)) -> Option<Outcome<bool>> {
        let Some(piece) = self.steps[self.handed_on..].chunks(PIECE_LEN).next() else {
            return self.ending.take();
        };
        self.handed_on += piece.len();
        take(Queries::Maze(piece));
        Some(Ok(true))
    }
}
