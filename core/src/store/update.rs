//! The A/B update. A new image is written to the spare side of the region, and a commit record then
//! makes it the one that a boot finds. The old image is given up only after that.

use core::fmt;
use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use super::candidate::{Candidate, Found};
use super::error::FlashError;
use super::flash_image::FlashImage;
use super::layout::{CLAIM_LEN, Geometry, Side, Unit, depth_of_mark};
use super::record::{MARK, Record, UNCLAIMED_SERIAL};
use super::search::Search;
use super::upload::Upload;
use super::writer;
use crate::base::storage::Dynamic;
use crate::base::{IfFull, Progress, Space};
use crate::image::ImageError;
use crate::image::header::SHARED_LEN;
use crate::map::Index;

/// A [`FlashImage`] that can be replaced, by an A/B update.
///
/// If the power is cut at any moment, the next boot finds the old image or the new one. Until the
/// commit, the store answers from the old one. It writes at most `BUFFER` bytes at once.
///
/// Until an update is done, each of its calls may be repeated. Once an error has ended the update,
/// all its calls return that error until the next [`begin`](Self::begin).
///
/// ```
/// # mod mock { include!("example_chip.rs"); }
/// # let chip = mock::Chip::holding(0, b"code");
/// # let region = 0x3_0000..0x4_0000;
/// # let image = include_bytes!("../wire/example.image");
/// use farwalk_core::{IfFull, Kind, Store};
///
/// // The store erases within `region`, so that must lie outside the firmware.
/// let mut store = Store::new(chip, region)?;
/// while store.step(100).is_pending() {}
///
/// store.begin(image.len() as u32, IfFull::Refuse)?;
/// for packet in image.chunks(20) {
///     let offset = store.received()?;
///     while store.write(offset, packet)?.is_pending() {}
/// }
/// while store.finish(100, |index| index.kind() == Kind::Maze)?.is_pending() {}
///
/// assert_eq!(store.with_index(|index| index.room_after(4))??, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Store<F, const BUFFER: usize = 32> {
    /// The image that is served, with the driver.
    present: FlashImage<F>,
    write_unit: Unit,
    sector: Unit,
    /// The new image, as it is read back.
    new: Candidate,
    /// The new image, as it is written.
    upload: Upload<BUFFER>,
    /// Whether the present image stays until the commit, on the side opposite the new one.
    keeps_old: bool,
    stage: Stage,
}

/// How far an update has got. It passes through the stages in this order.
#[derive(Clone, Copy)]
enum Stage {
    /// The bytes are arriving, or being verified.
    Begun,
    Verified,
    /// The firmware has said yes to `finish`. A direct `commit` skips this stage.
    Accepted,
    /// The claim is written.
    Claimed,
    /// Mark 0 is written, and the new image is served.
    Committed,
    /// The old image's claim is erased.
    OldErased,
    /// Mark 1 is written.
    Done,
    /// The update has ended with this error, or none has begun.
    Failed(FlashError),
}

impl<F: NorFlash> Store<F> {
    /// A store in `region`, for a flash whose `WRITE_SIZE` is at most 32. It does not touch the
    /// flash before its first [`step`](Self::step).
    ///
    /// The region is whole sectors that nothing else uses, since an update may erase any of them.
    /// With most drivers of on-chip flash, address 0 is the running firmware.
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
        let write_unit = Unit::new(write_bytes).ok_or(FlashError::Geometry)?;
        let sector = Unit::new(sector_bytes).ok_or(FlashError::Geometry)?;
        let present = FlashImage::new(flash, region.clone());
        let geometry = Geometry { region: present.region, write_unit, sector };

        let is_within_flash = present.region.end == region.end;
        let claim_fits_buffer = write_unit.round_up(CLAIM_LEN) as usize <= BUFFER;
        if !(is_within_flash && claim_fits_buffer && geometry.is_sound()) {
            return Err(FlashError::Geometry);
        }
        Ok(Self {
            present,
            write_unit,
            sector,
            new: Candidate::none(),
            // The upload is a placeholder too, until `begin` replaces it.
            upload: Upload::new(&geometry, Side::Front, 0, [None; 2]),
            keeps_old: true,
            stage: Stage::Failed(FlashError::OutOfTurn),
        })
    }

    /// Takes a step of the search for the present image, as [`FlashImage::step`] does. Call it
    /// after a failed update too, which may have begun the search again.
    pub fn step(&mut self, budget: u32) -> Progress {
        self.present.step(budget)
    }

    /// Describes the image that is served.
    ///
    /// # Errors
    ///
    /// As [`FlashImage::found`].
    pub fn found(&self) -> Result<Found, FlashError> {
        self.present.found()
    }

    /// Lends the index of the served image to `ask`. It is only lent, so it cannot outlive the
    /// image.
    ///
    /// # Errors
    ///
    /// As [`FlashImage::with_index`].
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

    /// How large an image the store can take, once the search is done.
    pub fn space(&self) -> Space {
        let present = self.present.search.served().ok();
        self.geometry().space(present.map(|image| (image.record.side, image.addresses())))
    }

    /// Drops any earlier update, and begins one with an image of `len` bytes. It erases nothing
    /// yet.
    ///
    /// # Errors
    ///
    /// [`FlashError::TooLarge`], [`FlashError::WouldOverwrite`] or [`FlashError::Searching`].
    ///
    /// Two other errors begin the search again, so call [`step`](Self::step) and try once more.
    /// [`FlashError::Gone`] says that other code has changed the region. [`FlashError::Read`], only
    /// under [`IfFull::Refuse`], says that a failed read may have hidden the only image.
    pub fn begin(&mut self, len: u32, if_full: IfFull) -> Result<(), FlashError> {
        self.check_search(if_full).map_err(|fault| self.fail(fault))?;
        let fits_beside = self.check_len(len, if_full).map_err(|fault| self.fail(fault))?;

        let old = self.present.search.served().ok().map(|old| old.record);
        self.keeps_old = old.is_some() && fits_beside;
        // An earlier image may still be whole on the spare side. Its claim goes first, so that a
        // power cut cannot bring it back.
        let spare = old.map_or(Side::Back, |old| old.side.other());
        let (side, claims_to_erase) = if self.keeps_old {
            (spare, [Some(spare), None])
        } else {
            (Side::Front, [Some(spare), Some(spare.other())])
        };
        self.upload = Upload::new(&self.geometry(), side, len, claims_to_erase);

        // A serial number that wraps around skips 0, which is kept for images with no claim.
        let serial = old.map_or(UNCLAIMED_SERIAL, |old| old.serial).wrapping_add(1).max(1);
        let Range { start, end } = self.upload.addresses();
        self.new = Candidate::new(Record::finished(side, start, serial), end);
        self.stage = Stage::Begun;
        Ok(())
    }

    /// Checks that the search's outcome can be trusted to decide what is erased. If it cannot, the
    /// search begins again.
    fn check_search(&mut self, if_full: IfFull) -> Result<(), FlashError> {
        let may_lose_image =
            if_full == IfFull::Refuse && self.present.search.may_have_missed_the_only_image();
        let fault = match self.present.check_presence() {
            Err(FlashError::Searching) => return Err(FlashError::Searching),
            Err(FlashError::Gone) => FlashError::Gone,
            _ if may_lose_image => FlashError::Read,
            _ => return Ok(()),
        };
        self.present.search.restart();
        Err(fault)
    }

    /// Checks that an image of `len` bytes may be stored, and says if it fits beside the present
    /// one.
    fn check_len(&self, len: u32, if_full: IfFull) -> Result<bool, FlashError> {
        let Space { total_bytes, free_bytes, .. } = self.space();
        if len == 0 {
            Err(ImageError::Cut { needed_bytes: SHARED_LEN as u64, available_bytes: 0 }.into())
        } else if len > total_bytes {
            Err(FlashError::TooLarge { needed_bytes: len, total_bytes })
        } else if len > free_bytes && if_full == IfFull::Refuse {
            Err(FlashError::WouldOverwrite { needed_bytes: len, free_bytes })
        } else {
            Ok(len <= free_bytes)
        }
    }

    /// Takes the bytes of the new image from `offset` on, and skips those that it has already.
    /// If it is pending it has only erased a sector, so call it again with the same arguments.
    ///
    /// # Errors
    ///
    /// [`FlashError::OutOfOrder`] or [`FlashError::PastEnd`], after which the update can go on.
    ///
    /// A fault of the flash ends the update. So does [`FlashError::OutOfTurn`], which says that a
    /// `begin` has been missed: the last update is done, or has other bytes at this offset.
    pub fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<Progress, FlashError> {
        if let Stage::Done = self.stage()? {
            return Err(self.fail(FlashError::OutOfTurn));
        }
        let received = self.upload.received();
        let overlap = received.checked_sub(offset).ok_or(FlashError::OutOfOrder { received })?;
        let (repeated, fresh) = bytes.split_at_checked(overlap as usize).unwrap_or((bytes, &[]));
        let checked = self.upload.check_repeated(&mut self.present.flash, offset, repeated);
        checked.map_err(|fault| self.fail(fault))?;

        if fresh.is_empty() {
            return Ok(Progress::Done);
        }
        if fresh.len() > self.upload.missing() as usize {
            return Err(FlashError::PastEnd);
        }
        if !self.keeps_old {
            self.present.search.lose_image(ImageError::Erased.into());
        }
        let geometry = self.geometry();
        self.upload.take(&mut self.present.flash, &geometry, fresh).map_err(|fault| {
            if !self.keeps_old {
                // The old image may have outlasted a failed erase.
                self.present.search.restart();
            }
            self.fail(fault)
        })
    }

    /// How many bytes of the new image have arrived. The next [`write`](Self::write) goes on from
    /// that offset.
    ///
    /// # Errors
    ///
    /// The error that ended the update, or [`FlashError::OutOfTurn`] if none has begun.
    pub fn received(&self) -> Result<u32, FlashError> {
        self.stage()?;
        Ok(self.upload.received())
    }

    /// Takes a step of finishing an update whose bytes have all been written. The steps verify the
    /// new image, ask `accept` whether the firmware can use it, and commit it.
    ///
    /// `accept` should only look at the index. If a read fails meanwhile, its verdict is dropped,
    /// and the next step asks again.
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
            Stage::Verified => {
                if !self.with_new_index(|index| accept(&index))? {
                    return Err(self.fail(FlashError::Refused));
                }
                self.stage = Stage::Accepted;
                Ok(Progress::Pending)
            }
            _ => self.commit(),
        }
    }

    /// Takes a step of verifying the new image. A unit of the budget verifies 4 bytes.
    ///
    /// # Errors
    ///
    /// [`FlashError::Image`] or [`FlashError::Read`], which end the update. After
    /// [`FlashError::OutOfOrder`] it can go on.
    pub fn verify(&mut self, budget: u32) -> Result<Progress, FlashError> {
        let Stage::Begun = self.stage()? else { return Ok(Progress::Done) };
        if self.upload.missing() > 0 {
            return Err(FlashError::OutOfOrder { received: self.upload.received() });
        }
        let stepped = self.new.step(&mut self.present.flash, budget);
        let progress = stepped.map_err(|fault| self.fail(fault))?;
        if progress.is_done() {
            self.stage = Stage::Verified;
        }
        Ok(progress)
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

    /// Takes a step of putting the verified image in the old one's place. A step writes one part of
    /// the commit record, or erases the old claim. It is done only if a boot would find the new
    /// image.
    ///
    /// # Errors
    ///
    /// [`FlashError::OutOfTurn`], or a fault of the flash. The search then begins again, and says
    /// which image is left.
    pub fn commit(&mut self) -> Result<Progress, FlashError> {
        let next_stage = match self.stage()? {
            Stage::Begun | Stage::Failed(_) => return Err(FlashError::OutOfTurn),
            Stage::Verified | Stage::Accepted => self.write_claim(),
            Stage::Claimed => self.switch_images(),
            Stage::Committed => self.erase_old_claim(),
            Stage::OldErased => self.close_record(),
            Stage::Done => Ok(Stage::Done),
        };
        self.stage = next_stage.map_err(|fault| {
            // Only a new search can tell which image a boot would find now.
            self.present.search.restart();
            self.fail(fault)
        })?;
        Ok(Progress::done_if(matches!(self.stage, Stage::Done)))
    }

    fn write_claim(&mut self) -> Result<Stage, FlashError> {
        let claim = self.new.record.claim(self.present.region, self.write_unit);
        self.write_record_part(0, &claim)?;
        Ok(Stage::Claimed)
    }

    /// Writes mark 0. From then on, a boot prefers the new image.
    fn switch_images(&mut self) -> Result<Stage, FlashError> {
        self.write_mark(0)?;
        self.present.search.serve(&self.new);
        Ok(if self.keeps_old { Stage::Committed } else { Stage::OldErased })
    }

    fn erase_old_claim(&mut self) -> Result<Stage, FlashError> {
        let old_side = self.new.record.side.other();
        let sectors = self.geometry().claim_sectors(old_side);
        writer::erase(&mut self.present.flash, sectors)?;
        Ok(Stage::OldErased)
    }

    /// Writes mark 1, and checks the outcome as a boot would: an erase may have been ignored.
    fn close_record(&mut self) -> Result<Stage, FlashError> {
        self.write_mark(1)?;
        Search::check_first_choice(&mut self.present.flash, self.present.region, self.new.record)?;
        Ok(Stage::Done)
    }

    fn write_mark(&mut self, number: u32) -> Result<(), FlashError> {
        self.write_record_part(depth_of_mark(number, self.write_unit), &MARK)
    }

    fn write_record_part(&mut self, depth: u32, part: &[u8]) -> Result<(), FlashError> {
        let geometry = self.geometry();
        self.upload.write_record_part(&mut self.present.flash, &geometry, depth, part)
    }

    fn geometry(&self) -> Geometry {
        Geometry { region: self.present.region, write_unit: self.write_unit, sector: self.sector }
    }

    /// The update's stage, or the error that ended it.
    fn stage(&self) -> Result<Stage, FlashError> {
        match self.stage {
            Stage::Failed(fault) => Err(fault),
            stage => Ok(stage),
        }
    }

    /// Ends the update with `fault`, and returns `fault` for the caller to pass on.
    fn fail(&mut self, fault: FlashError) -> FlashError {
        self.stage = Stage::Failed(fault);
        fault
    }
}

impl<F: NorFlash, const BUFFER: usize> fmt::Debug for Store<F, BUFFER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Store").field(&self.found()).finish()
    }
}
