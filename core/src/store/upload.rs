//! Erases and writes one side of a region, as the bytes of an image arrive.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use super::error::FlashError;
use super::layout::{Geometry, Side};
use super::reader;
use crate::base::Progress;

const ERASED: u8 = 0xff;

/// Some drivers write only from aligned memory.
#[repr(align(4))]
struct Buffer<const LEN: usize>([u8; LEN]);

pub(super) struct Upload<const BUFFER: usize> {
    side: Side,
    start: u32,
    pub(super) len: u32,
    pub(super) received: u32,
    /// The sides whose claims are still to be erased, in this order.
    doomed: [Option<Side>; 2],
    /// The sectors between the claims are erased up to here.
    erased_end: u32,
    /// The latest bytes, until they fill as many of the flash's units as it holds.
    buffer: Buffer<BUFFER>,
    buffered: usize,
}

impl<const BUFFER: usize> Upload<BUFFER> {
    pub(super) fn new(side: Side, start: u32, len: u32, doomed: [Option<Side>; 2]) -> Self {
        let (buffer, erased_end) =
            (Buffer([ERASED; BUFFER]), if side == Side::Back { start } else { 0 });
        Self { side, start, len, received: 0, doomed, erased_end, buffer, buffered: 0 }
    }

    /// Bytes that come again must be the same, or they are of an image whose `begin` was missed.
    pub(super) fn check_repeated<F: NorFlash>(
        &self,
        flash: &mut F,
        offset: u32,
        bytes: &[u8],
    ) -> Result<(), FlashError> {
        let flushed = self.received - self.buffered as u32;
        let in_flash = flushed.saturating_sub(offset) as usize;
        let (early, late) = bytes.split_at_checked(in_flash).unwrap_or((bytes, &[]));
        let buffered = self.buffer.0.get(offset.saturating_sub(flushed) as usize..self.buffered);
        let is_same = (early.is_empty() || holds(flash, self.start + offset, early)?)
            && agree(buffered.unwrap_or_default(), late);
        if is_same { Ok(()) } else { Err(FlashError::OutOfTurn) }
    }

    /// Takes the next bytes, unless they first need an erase: then it makes only that one.
    pub(super) fn take<F: NorFlash>(
        &mut self,
        flash: &mut F,
        geometry: &Geometry,
        bytes: &[u8],
    ) -> Result<Progress, FlashError> {
        if let Some(sectors) = self.next_erase(geometry, self.received + bytes.len() as u32) {
            return erase(flash, sectors).map(|()| Progress::Pending);
        }
        let capacity = geometry.write.floor(BUFFER as u32) as usize;
        for &byte in bytes {
            if let Some(place) = self.buffer.0.get_mut(self.buffered) {
                *place = byte;
            }
            (self.received, self.buffered) = (self.received + 1, self.buffered + 1);
            if self.buffered == capacity || self.received == self.len {
                let len = core::mem::take(&mut self.buffered) as u32;
                self.flush(flash, self.start + self.received - len, geometry.write.ceil(len))?;
            }
        }
        Ok(Progress::Done)
    }

    fn next_erase(&mut self, geometry: &Geometry, len: u32) -> Option<Range<u32>> {
        if let Some(side) = self.doomed.iter_mut().find_map(Option::take) {
            return Some(geometry.claim_sectors(side));
        }
        let between =
            geometry.claim_sectors(Side::Front).end..geometry.claim_sectors(Side::Back).start;
        // At the back, the marks lie behind the image.
        let is_for_marks = self.side == Side::Back && len == self.len;
        let wanted_end = if is_for_marks { between.end } else { between.end.min(self.start + len) };
        let first = self.erased_end.max(between.start);
        (first < wanted_end).then(|| {
            self.erased_end = first + geometry.sector.0.get();
            first..self.erased_end
        })
    }

    /// Writes a part of the side's record, `depth` bytes in from the edge.
    pub(super) fn write_part<F: NorFlash>(
        &mut self,
        flash: &mut F,
        geometry: &Geometry,
        depth: u32,
        part: &[u8],
    ) -> Result<(), FlashError> {
        let len = geometry.write.ceil(part.len() as u32);
        let padding = if self.side == Side::Back { len as usize - part.len() } else { 0 };
        self.buffer.0.iter_mut().skip(padding).zip(part).for_each(|(to, &byte)| *to = byte);
        self.flush(flash, geometry.region.inwards(self.side, depth, len).start, len)
    }

    /// Writes from the buffer, and reads that back: a protected sector ignores it without a word.
    fn flush<F: NorFlash>(
        &mut self,
        flash: &mut F,
        start: u32,
        len: u32,
    ) -> Result<(), FlashError> {
        let written = self.buffer.0.get(..len as usize).unwrap_or_default();
        flash.write(start, written).map_err(|_| FlashError::Write)?;
        let is_kept = holds(flash, start, written)?;
        self.buffer.0.fill(ERASED);
        if is_kept { Ok(()) } else { Err(FlashError::NotKept) }
    }
}

fn holds<F: NorFlash>(flash: &mut F, start: u32, bytes: &[u8]) -> Result<bool, FlashError> {
    let (mut expected, mut is_same) = (bytes.iter(), true);
    reader::read(flash, start..start + bytes.len() as u32, &mut |found| {
        is_same &= agree(found, &mut expected);
    })?;
    Ok(is_same)
}

/// Whether the two are equal as far as both go.
fn agree<'a>(found: &[u8], expected: impl IntoIterator<Item = &'a u8>) -> bool {
    found.iter().zip(expected).all(|(found, wanted)| found == wanted)
}

pub(super) fn erase<F: NorFlash>(flash: &mut F, sectors: Range<u32>) -> Result<(), FlashError> {
    flash.erase(sectors.start, sectors.end).map_err(|_| FlashError::Erase)
}
