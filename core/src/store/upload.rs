//! Fills one side of a region as the bytes of a new image arrive. It erases each sector only when
//! the bytes reach it, and one sector a call, so that no call blocks for long.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use super::error::FlashError;
use super::layout::{Geometry, Side};
use super::writer::{self, ERASED, Writer};
use crate::base::Progress;

/// The writing of one image and of its commit record.
pub(super) struct Upload<const BUFFER: usize> {
    side: Side,
    /// The address of the image.
    start: u32,
    /// The length that the image was announced to have.
    len: u32,
    received: u32,
    /// The sides whose claims must be erased before anything else, in this order.
    claims_to_erase: [Option<Side>; 2],
    /// The sectors that the image needs are erased up to this address.
    erased_end: u32,
    writer: Writer<BUFFER>,
}

impl<const BUFFER: usize> Upload<BUFFER> {
    pub(super) fn new(
        geometry: &Geometry,
        side: Side,
        len: u32,
        claims_to_erase: [Option<Side>; 2],
    ) -> Self {
        let start = geometry.image_start(side, len);
        // At the front, the sectors of the marks come before the image.
        let erased_end = if side == Side::Front { geometry.region.start } else { start };
        let writer = Writer::new(start, geometry.write_unit);
        Self { side, start, len, received: 0, claims_to_erase, erased_end, writer }
    }

    pub(super) fn addresses(&self) -> Range<u32> {
        self.start..self.start + self.len
    }

    pub(super) fn received(&self) -> u32 {
        self.received
    }

    /// How many bytes of the image are still to come.
    pub(super) fn missing(&self) -> u32 {
        self.len - self.received
    }

    /// Checks that bytes which come a second time are the same. If they are not, they belong to
    /// another image, whose `begin` was lost.
    pub(super) fn check_repeated<F: NorFlash>(
        &self,
        flash: &mut F,
        offset: u32,
        repeated: &[u8],
    ) -> Result<(), FlashError> {
        let address = self.start + offset;
        let is_same = if self.missing() == 0 {
            // All of the image is in the flash, and the writer may have moved on to the record.
            writer::flash_holds(flash, address, repeated)?
        } else {
            self.writer.has_taken(flash, address, repeated)?
        };
        if is_same { Ok(()) } else { Err(FlashError::OutOfTurn) }
    }

    /// Takes the next bytes. If they need an erase first, it makes only that erase, and is pending.
    pub(super) fn take<F: NorFlash>(
        &mut self,
        flash: &mut F,
        geometry: &Geometry,
        bytes: &[u8],
    ) -> Result<Progress, FlashError> {
        let received = self.received + bytes.len() as u32;
        if let Some(sectors) = self.next_erase(geometry, received) {
            writer::erase(flash, sectors)?;
            return Ok(Progress::Pending);
        }
        self.writer.push(flash, bytes)?;
        self.received = received;
        if self.missing() == 0 {
            self.writer.flush(flash)?;
        }
        Ok(Progress::Done)
    }

    /// The next sector to erase so that the image's first `len` bytes can be written. It counts as
    /// erased from now on.
    fn next_erase(&mut self, geometry: &Geometry, len: u32) -> Option<Range<u32>> {
        if let Some(side) = self.claims_to_erase.iter_mut().find_map(Option::take) {
            return Some(geometry.claim_sectors(side));
        }
        // At the back, the marks come after the image, so its last byte needs their sectors too.
        let needs_marks = self.side == Side::Back && len == self.len;
        let needed_end = if needs_marks { geometry.region.end } else { self.start + len };

        // The sectors of both claims are left out. If the image needs any of them, that side was in
        // `claims_to_erase`.
        let start = self.erased_end.max(geometry.claim_sectors(Side::Front).end);
        let end = needed_end.min(geometry.claim_sectors(Side::Back).start);
        if start >= end {
            return None;
        }
        self.erased_end = start + geometry.sector.bytes();
        Some(start..self.erased_end)
    }

    /// Writes the claim or a mark, `depth` bytes in from the side's edge. The image is whole by
    /// then.
    pub(super) fn write_record_part<F: NorFlash>(
        &mut self,
        flash: &mut F,
        geometry: &Geometry,
        depth: u32,
        part: &[u8],
    ) -> Result<(), FlashError> {
        let padded_len = geometry.write_unit.round_up(part.len() as u32);
        let start = geometry.region.inwards(self.side, depth, padded_len).start;
        self.writer.seek(start);
        // The padding goes on the inner side, so at the back it comes first.
        if self.side == Side::Back {
            for _ in part.len()..padded_len as usize {
                self.writer.push(flash, &[ERASED])?;
            }
        }
        self.writer.push(flash, part)?;
        self.writer.flush(flash)
    }
}
