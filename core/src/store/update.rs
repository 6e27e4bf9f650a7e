//! Replaces the image in a region of flash. The old one is given up only once the new one is whole,
//! and the firmware has said yes.

use core::fmt;
use core::num::NonZeroU32;
use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use super::candidate::{Candidate, Found};
use super::error::FlashError;
use super::flash_image::{FlashImage, Search};
use super::layout::{CLAIM_LEN, Geometry, MARK, Side, Unit};
use super::record::{Marks, Record};
use super::upload::{self, Upload};
use crate::base::storage::Dynamic;
use crate::base::{IfFull, Progress, Space};
use crate::image::ImageError;
use crate::image::header::SHARED_LEN;
use crate::map::Index;

/// A [`FlashImage`] that can be replaced. If the power is cut at any moment, it comes up with the
/// old image or the new one, and until the commit it answers from the old one.
///
/// Until an update is done, each of its calls may be repeated. Once one has failed, all fail in the
/// same words until the next [`begin`](Self::begin). It writes at most `BUFFER` bytes at once.
pub struct Store<F, const BUFFER: usize = 32> {
    present: FlashImage<F>,
    geometry: Geometry,
    new: Candidate,
    upload: Upload<BUFFER>,
    /// Whether the present image stays until the commit, across from the new one.
    keeps_old: bool,
    stage: Stage,
}

/// What an update has come to.
#[derive(Clone, Copy)]
enum Stage {
    Begun,
    Verified,
    Accepted,
    Claimed,
    Committed,
    OldErased,
    Done,
    Failed(FlashError),
}

impl<F: NorFlash> Store<F> {
    /// A store in `region`, for a flash whose `WRITE_SIZE` is at most 32. It does not touch the
    /// flash before its first [`step`](Self::step).
    ///
    /// # Errors
    ///
    /// [`FlashError::Geometry`].
    pub fn new(flash: F, region: Range<u32>) -> Result<Self, FlashError> {
        const { assert!(F::WRITE_SIZE <= 32, "this flash needs `Store::with_geometry`") };
        Self::with_geometry(flash, region, F::WRITE_SIZE as u32, F::ERASE_SIZE as u32)
    }
}

impl<F: NorFlash, const BUFFER: usize> Store<F, BUFFER> {
    /// [`new`](Store::new), with the bytes that the flash writes and erases at once in place of the
    /// driver's constants. Larger writes need a larger buffer, as in `Store::<_, 512>`.
    ///
    /// # Errors
    ///
    /// [`FlashError::Geometry`].
    pub fn with_geometry(
        flash: F,
        region: Range<u32>,
        write_bytes: u32,
        sector_bytes: u32,
    ) -> Result<Self, FlashError> {
        let unit = |bytes| NonZeroU32::new(bytes).map(Unit).ok_or(FlashError::Geometry);
        let (write, sector) = (unit(write_bytes)?, unit(sector_bytes)?);
        let present = FlashImage::new(flash, region.clone());
        let geometry = Geometry { region: present.region, write, sector };
        let is_sound = present.region.end == region.end
            && (region.start % sector.0, region.end % sector.0, sector_bytes % write.0)
                == (0, 0, 0)
            && write.ceil(CLAIM_LEN as u32) as usize <= BUFFER
            && geometry.record_len() < present.region.len();
        let (new, upload) = (Candidate::none(), Upload::new(Side::Front, 0, 0, [None; 2]));
        let stage = Stage::Failed(FlashError::OutOfTurn);
        let store = Self { present, geometry, new, upload, keeps_old: true, stage };
        is_sound.then_some(store).ok_or(FlashError::Geometry)
    }

    /// [`FlashImage::step`]. A commit that fails begins the search again.
    pub fn step(&mut self, budget: u32) -> Progress {
        self.present.step(budget)
    }

    /// [`FlashImage::found`].
    ///
    /// # Errors
    ///
    /// Why there is no image.
    pub fn found(&self) -> Result<Found, FlashError> {
        self.present.found()
    }

    /// [`FlashImage::with_index`]. The index is only ever lent, so nothing outlives its image.
    ///
    /// # Errors
    ///
    /// Why there is no image, or [`FlashError::Read`].
    #[inline]
    pub fn with_index<T>(
        &mut self,
        ask: impl FnOnce(Index<'_, Dynamic<'_>>) -> T,
    ) -> Result<T, FlashError> {
        self.present.with_index(ask)
    }

    /// The driver, for the flash outside the region.
    pub fn flash_mut(&mut self) -> &mut F {
        &mut self.present.flash
    }

    /// How large an image it can take, once the search is done.
    pub fn space(&self) -> Space {
        let present = self.present.served().ok();
        self.geometry.space(present.map(|image| (image.record.side, image.addresses())))
    }

    /// Drops any earlier update, and begins one with an image of `len` bytes. It erases nothing yet.
    ///
    /// # Errors
    ///
    /// [`FlashError::TooLarge`], [`FlashError::WouldOverwrite`] or [`FlashError::Searching`]. Or
    /// [`FlashError::Read`], if an image is there that could not be read, and may not be
    /// overwritten: the search then begins again.
    pub fn begin(&mut self, len: u32, if_full: IfFull) -> Result<(), FlashError> {
        let admitted = self.admit(len, if_full);
        self.end_on_fault(admitted, false)?;
        let old = self.present.served().ok().map(|old| old.record);
        self.keeps_old = old.is_some() && len <= self.space().free_bytes;
        // An earlier image may still be whole on the spare side, so that claim must go first.
        let spare = old.map_or(Side::Back, |old| old.side.other());
        let doomed = [Some(spare), (!self.keeps_old).then(|| spare.other())];
        let side = if self.keeps_old { spare } else { Side::Front };
        let (start, serial) = (self.geometry.start_on(side, len), old.map_or(0, |old| old.serial));
        let record =
            Record { side, start, id: None, serial: serial.wrapping_add(1), marks: Marks::Alone };
        self.new = Candidate::new(record, start + len);
        (self.upload, self.stage) = (Upload::new(side, start, len, doomed), Stage::Begun);
        Ok(())
    }

    fn admit(&mut self, len: u32, if_full: IfFull) -> Result<(), FlashError> {
        let Space { total_bytes, free_bytes, .. } = self.space();
        let FlashImage { flash, region, search, .. } = &mut self.present;
        let must_keep = if_full == IfFull::Refuse;
        Err(match *search {
            Search::Missing(FlashError::Read)
                if must_keep && Search::begin(flash, *region).is_ok() =>
            {
                *search = Search::Start;
                FlashError::Read
            }
            _ if !search.has_ended() => FlashError::Searching,
            _ if len == 0 => {
                ImageError::Cut { needed_bytes: SHARED_LEN as u64, available_bytes: 0 }.into()
            }
            _ if len > total_bytes => FlashError::TooLarge { needed_bytes: len, total_bytes },
            _ if len > free_bytes && must_keep => {
                FlashError::WouldOverwrite { needed_bytes: len, free_bytes }
            }
            _ => return Ok(()),
        })
    }

    /// Takes the bytes of the new image from `offset` on, and skips those that it has already.
    /// While it is pending it has only erased a sector, so call it again with the same.
    ///
    /// # Errors
    ///
    /// A fault of the flash. [`FlashError::OutOfTurn`] if a `begin` has been missed: the update is
    /// done, or has other bytes there. After [`FlashError::OutOfOrder`] or [`FlashError::PastEnd`],
    /// the update can go on.
    pub fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<Progress, FlashError> {
        let in_turn = match self.stage()? {
            Stage::Done => Err(FlashError::OutOfTurn),
            _ => self.upload.check_repeated(&mut self.present.flash, offset, bytes),
        };
        self.end_on_fault(in_turn, false)?;
        let Upload { len, received, .. } = self.upload;
        let known = received.checked_sub(offset).ok_or(FlashError::OutOfOrder { received })?;
        let bytes = bytes.get(known as usize..).unwrap_or_default();
        if bytes.is_empty() {
            return Ok(Progress::Done);
        } else if bytes.len() > (len - received) as usize {
            return Err(FlashError::PastEnd);
        } else if !self.keeps_old {
            self.present.search = Search::Missing(ImageError::Erased.into());
        }
        let outcome = self.upload.take(&mut self.present.flash, &self.geometry, bytes);
        self.end_on_fault(outcome, !self.keeps_old)
    }

    /// How many bytes of the new image have arrived. The next [`write`](Self::write) goes on from
    /// that offset.
    ///
    /// # Errors
    ///
    /// The fault that ended the update, or [`FlashError::OutOfTurn`] if none has begun.
    pub fn received(&self) -> Result<u32, FlashError> {
        self.stage().map(|_| self.upload.received)
    }

    /// Takes a step of finishing an update whose bytes have all been written: it verifies the new
    /// image, asks `accept` once whether the firmware can use it, and commits it.
    ///
    /// # Errors
    ///
    /// [`FlashError::Refused`] if `accept` said no. Otherwise as [`verify`](Self::verify) and
    /// [`commit`](Self::commit).
    pub fn finish(
        &mut self,
        budget: u32,
        accept: impl FnOnce(&Index<'_, Dynamic<'_>>) -> bool,
    ) -> Result<Progress, FlashError> {
        match self.stage()? {
            Stage::Begun => self.verify(budget).map(|_| Progress::Pending),
            Stage::Verified if self.with_new_index(|index| accept(&index))? => {
                self.stage = Stage::Accepted;
                Ok(Progress::Pending)
            }
            Stage::Verified => self.refuse().and(Err(FlashError::Refused)),
            _ => self.commit(),
        }
    }

    /// Takes a step of verifying the new image, as [`FlashImage::step`] does.
    ///
    /// # Errors
    ///
    /// [`FlashError::Image`] or [`FlashError::Read`]. After [`FlashError::OutOfOrder`], the update
    /// can go on.
    pub fn verify(&mut self, budget: u32) -> Result<Progress, FlashError> {
        let Stage::Begun = self.stage()? else { return Ok(Progress::Done) };
        if self.upload.received < self.upload.len {
            return Err(FlashError::OutOfOrder { received: self.upload.received });
        }
        let outcome = self.new.step(&mut self.present.flash, budget);
        if let Ok(Progress::Done) = outcome {
            self.stage = Stage::Verified;
        }
        self.end_on_fault(outcome, false)
    }

    /// Lends the index of the new image, once that is verified, to decide whether it will do.
    ///
    /// # Errors
    ///
    /// [`FlashError::OutOfTurn`] or [`FlashError::Read`].
    #[inline]
    pub fn with_new_index<T>(
        &mut self,
        ask: impl FnOnce(Index<'_, Dynamic<'_>>) -> T,
    ) -> Result<T, FlashError> {
        if let Stage::Begun = self.stage()? {
            return Err(FlashError::OutOfTurn);
        }
        self.new.with_index(&mut self.present.flash, ask)
    }

    /// Ends the update with [`FlashError::Refused`]. Nothing in the flash leads to the new image.
    ///
    /// # Errors
    ///
    /// [`FlashError::OutOfTurn`] once the commit has begun, which can then go on.
    pub fn refuse(&mut self) -> Result<(), FlashError> {
        let (Stage::Begun | Stage::Verified | Stage::Accepted) = self.stage()? else {
            return Err(FlashError::OutOfTurn);
        };
        self.stage = Stage::Failed(FlashError::Refused);
        Ok(())
    }

    /// Puts the verified image in the old one's place, with one write or erase a call. It is done
    /// only if a boot would find the new image.
    ///
    /// # Errors
    ///
    /// [`FlashError::OutOfTurn`], or a fault of the flash: the search then says which image is left.
    pub fn commit(&mut self) -> Result<Progress, FlashError> {
        let (Geometry { region, write, .. }, record) = (self.geometry, self.new.record);
        let outcome = match self.stage()? {
            Stage::Begun | Stage::Failed(_) => return Err(FlashError::OutOfTurn),
            Stage::Verified | Stage::Accepted => {
                self.put(0, &record.claim(region, write)).map(|()| Stage::Claimed)
            }
            Stage::Claimed => self.put(write.depth_of_mark(0), &MARK).map(|()| {
                self.present.candidate = self.new;
                self.present.search = Search::Found { fallback: None };
                if self.keeps_old { Stage::Committed } else { Stage::OldErased }
            }),
            Stage::Committed => {
                let sectors = self.geometry.claim_sectors(record.side.other());
                upload::erase(&mut self.present.flash, sectors).map(|()| Stage::OldErased)
            }
            Stage::OldErased => self.put(write.depth_of_mark(1), &MARK).and_then(|()| {
                let (booted, _) = Search::begin(&mut self.present.flash, region)?;
                if booted == record { Ok(Stage::Done) } else { Err(FlashError::NotKept) }
            }),
            Stage::Done => Ok(Stage::Done),
        };
        self.stage = self.end_on_fault(outcome, true)?;
        Ok(Progress::done_if(matches!(self.stage, Stage::Done)))
    }

    fn put(&mut self, depth: u32, part: &[u8]) -> Result<(), FlashError> {
        self.upload.write_part(&mut self.present.flash, &self.geometry, depth, part)
    }

    fn stage(&self) -> Result<Stage, FlashError> {
        if let Stage::Failed(fault) = self.stage { Err(fault) } else { Ok(self.stage) }
    }

    /// If the fault leaves it `in_doubt` what a boot would find, this looks again as a boot does.
    fn end_on_fault<T>(
        &mut self,
        outcome: Result<T, FlashError>,
        in_doubt: bool,
    ) -> Result<T, FlashError> {
        outcome.inspect_err(|&fault| {
            self.stage = Stage::Failed(fault);
            if in_doubt {
                self.present.search = Search::Start;
            }
        })
    }
}

impl<F: NorFlash, const BUFFER: usize> fmt::Debug for Store<F, BUFFER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Store").field(&self.found()).finish()
    }
}
