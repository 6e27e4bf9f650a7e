//! The boot's search for the image to serve. It only reads: both commit records, and then one
//! image, or both if the first fails to verify.
//!
//! | The records | First choice | `Found::fallback` is set if |
//! |---|---|---|
//! | Both are sound, and the newer has a mark | The newer | The newer image fails |
//! | Both are sound, and the newer has no mark | The older | A mark could not be read |
//! | Only one is sound | That one | The other is damaged, and was written later |
//! | Neither is sound | There is no image | |
//!
//! The second choice is always the other side.

use embedded_storage::nor_flash::ReadNorFlash;

use super::candidate::{Candidate, Found};
use super::error::FlashError;
use super::layout::{Region, Side};
use super::record::{Marks, Record};
use crate::base::Progress;
use crate::image::ImageError::Damaged;

/// A search under way, or what it came to.
#[derive(Clone, Copy)]
pub(super) struct Search {
    phase: Phase,
    /// The image that is being verified, or has been found.
    candidate: Candidate,
    /// Whether a claim or an image could not be read, so that a good image may have been missed.
    /// A mark does not count, since it changes only the order in which the sides are tried.
    has_unread_side: bool,
}

#[derive(Clone, Copy)]
#[repr(u32)] // A tag of one word takes less code to load and compare on a Cortex-M0.
enum Phase {
    Start,
    /// `is_newer` says that the candidate has the newer record, or the only sound one. `fallback`
    /// is what [`Found::fallback`] will say if the candidate verifies.
    FirstChoice {
        is_newer: bool,
        fallback: Option<FlashError>,
    },
    /// The first choice has failed with `first_fault`, and the candidate is now the other side.
    SecondChoice {
        is_older: bool,
        first_fault: FlashError,
    },
    Found {
        fallback: Option<FlashError>,
    },
    Missing(FlashError),
}

impl Search {
    pub(super) fn new() -> Self {
        Self { phase: Phase::Start, candidate: Candidate::none(), has_unread_side: false }
    }

    /// Reads the records, reads an image's header, or verifies a part of that image.
    pub(super) fn step<F: ReadNorFlash>(
        &mut self,
        flash: &mut F,
        region: Region,
        budget: u32,
    ) -> Progress {
        match self.phase {
            Phase::Start => self.choose(flash, region),
            Phase::FirstChoice { .. } | Phase::SecondChoice { .. } => {
                match self.candidate.step(flash, budget) {
                    Ok(Progress::Pending) => {}
                    Ok(Progress::Done) => self.take_candidate(),
                    Err(fault) => self.drop_candidate(flash, region, fault),
                }
            }
            Phase::Found { .. } | Phase::Missing(_) => {}
        }
        Progress::done_if(matches!(self.phase, Phase::Found { .. } | Phase::Missing(_)))
    }

    /// Makes the first choice, by the table at the top of this file.
    fn choose<F: ReadNorFlash>(&mut self, flash: &mut F, region: Region) {
        let front = self.read_record(flash, region, Side::Front);
        let back = self.read_record(flash, region, Side::Back);
        let (record, is_newer, fallback) = match (front, back) {
            (Ok(front), Ok(back)) => {
                let (newer, older) =
                    if back.is_newer_than(&front) { (back, front) } else { (front, back) };
                let is_committed = newer.marks != Marks::None;
                // A mark decides whether the newer claim counts, and whether the back is newer
                // than a front that has no claim.
                let is_in_doubt = newer.has_unread_mark && !(is_committed && front.has_claim());
                let first = if is_committed { newer } else { older };
                (first, is_committed, is_in_doubt.then_some(FlashError::Read))
            }
            (Ok(only), Err(fault)) | (Err(fault), Ok(only)) => {
                // Mark 1 proves that the other claim was erased, so a damaged claim there now has
                // been written since.
                let is_superseded = only.marks == Marks::Alone && is_damage(fault);
                let is_newer = true;
                (only, is_newer, is_superseded.then_some(fault))
            }
            (Err(front), Err(back)) => {
                return self.give_up(if is_damage(back) { back } else { front });
            }
        };
        self.candidate = Candidate::new(record, region.end);
        self.phase = Phase::FirstChoice { is_newer, fallback };
    }

    /// Ends the search with the candidate, which has verified.
    fn take_candidate(&mut self) {
        let fallback = match self.phase {
            Phase::FirstChoice { fallback, .. } => fallback,
            Phase::SecondChoice { is_older: true, first_fault } => Some(first_fault),
            _ => None,
        };
        self.phase = Phase::Found { fallback };
    }

    /// Goes on to the other side after a `fault` of the candidate, unless both have been tried.
    fn drop_candidate<F: ReadNorFlash>(
        &mut self,
        flash: &mut F,
        region: Region,
        fault: FlashError,
    ) {
        self.has_unread_side |= matches!(fault, FlashError::Read);
        match self.phase {
            Phase::FirstChoice { is_newer, .. } => {
                let other_side = self.candidate.record.side.other();
                let Ok(record) = self.read_record(flash, region, other_side) else {
                    return self.give_up(fault);
                };
                self.candidate = Candidate::new(record, region.end);
                self.phase = Phase::SecondChoice { is_older: is_newer, first_fault: fault };
            }
            Phase::SecondChoice { first_fault, .. } => self.give_up(first_fault),
            _ => {}
        }
    }

    /// Ends the search with no image. A failed read outranks `fault`, since it may hide an image.
    fn give_up(&mut self, fault: FlashError) {
        self.phase = Phase::Missing(if self.has_unread_side { FlashError::Read } else { fault });
    }

    fn read_record<F: ReadNorFlash>(
        &mut self,
        flash: &mut F,
        region: Region,
        side: Side,
    ) -> Result<Record, FlashError> {
        let record = Record::read(flash, region, side);
        self.has_unread_side |= matches!(record, Err(FlashError::Read));
        record
    }

    /// The image that was found, or why there is none.
    pub(super) fn served(&self) -> Result<&Candidate, FlashError> {
        match self.phase {
            Phase::Found { .. } => Ok(&self.candidate),
            Phase::Missing(fault) => Err(fault),
            _ => Err(FlashError::Searching),
        }
    }

    pub(super) fn found(&self) -> Result<Found, FlashError> {
        let fallback = if let Phase::Found { fallback } = self.phase { fallback } else { None };
        self.served()?.describe(fallback)
    }

    /// Whether a side that could not be read may hold the only image that will last. The claim of
    /// an image that has no mark may be torn, so such an image is no safe substitute.
    pub(super) fn may_have_missed_the_only_image(&self) -> bool {
        let serves_committed = self.served().is_ok_and(|image| image.record.marks != Marks::None);
        self.has_unread_side && !serves_committed
    }

    /// Forgets the outcome, so that the next step begins a new search.
    pub(super) fn restart(&mut self) {
        self.phase = Phase::Start;
        self.has_unread_side = false;
    }

    /// Serves an image that an update has just committed.
    pub(super) fn serve(&mut self, image: &Candidate) {
        self.candidate = *image;
        self.phase = Phase::Found { fallback: None };
    }

    /// Stops serving the image. From now on, `served` and `found` fail with `reason`.
    pub(super) fn lose_image(&mut self, reason: FlashError) {
        self.phase = Phase::Missing(reason);
        self.has_unread_side = false;
    }

    /// Checks that a boot would now try `record` first, as the last step of an update.
    pub(super) fn check_first_choice<F: ReadNorFlash>(
        flash: &mut F,
        region: Region,
        record: Record,
    ) -> Result<(), FlashError> {
        let mut boot = Self::new();
        boot.choose(flash, region);
        let chosen = boot.candidate.record;
        if chosen == record {
            Ok(())
        } else if boot.has_unread_side || chosen.has_unread_mark {
            Err(FlashError::Read)
        } else {
            Err(FlashError::NotKept)
        }
    }
}

fn is_damage(fault: FlashError) -> bool {
    matches!(fault, FlashError::Image(Damaged { .. }))
}
