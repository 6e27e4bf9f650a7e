//! Changes a flash: erases sectors, and turns a stream of bytes into writes that any driver takes.
//!
//! Each write is of whole units, comes from aligned memory, stays within a page, and is read back.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use super::error::FlashError;
use super::layout::Unit;
use super::reader;

/// The value of an erased byte. Padding has it too.
pub(super) const ERASED: u8 = 0xff;
/// The page of most SPI chips. A write that runs past a page's end wraps round to its start.
const PAGE_BYTES: u32 = 256;

/// Some drivers write only from aligned memory.
#[repr(align(4))]
struct Aligned<const LEN: usize>([u8; LEN]);

/// Gathers bytes for consecutive addresses, and writes at most `BUFFER` of them at once.
pub(super) struct Writer<const BUFFER: usize> {
    unit: Unit,
    /// Where the first byte of the buffer belongs. It is a multiple of the unit.
    address: u32,
    /// The bytes that wait, followed by [`ERASED`].
    buffer: Aligned<BUFFER>,
    /// How many bytes wait in the buffer.
    waiting: u32,
}

impl<const BUFFER: usize> Writer<BUFFER> {
    pub(super) fn new(address: u32, unit: Unit) -> Self {
        Self { unit, address, buffer: Aligned([ERASED; BUFFER]), waiting: 0 }
    }

    /// Moves on to another address. No bytes may be waiting.
    pub(super) fn seek(&mut self, address: u32) {
        self.address = address;
    }

    /// Adds the next bytes. It writes whenever the buffer is full or a page ends.
    pub(super) fn push<F: NorFlash>(
        &mut self,
        flash: &mut F,
        bytes: &[u8],
    ) -> Result<(), FlashError> {
        let capacity = self.unit.round_down(BUFFER as u32);
        for &byte in bytes {
            if let Some(place) = self.buffer.0.get_mut(self.waiting as usize) {
                *place = byte;
            }
            self.waiting += 1;
            let ends_page = (self.address + self.waiting).is_multiple_of(PAGE_BYTES);
            if self.waiting == capacity || (ends_page && self.unit.divides(self.waiting)) {
                self.flush(flash)?;
            }
        }
        Ok(())
    }

    /// Writes the bytes that wait, padded to whole units. It then reads them back, since a
    /// protected sector ignores a write and reports no fault.
    pub(super) fn flush<F: NorFlash>(&mut self, flash: &mut F) -> Result<(), FlashError> {
        if self.waiting == 0 {
            return Ok(());
        }
        let units = self.buffer.0.get(..self.unit.round_up(self.waiting) as usize);
        let units = units.unwrap_or_default();
        flash.write(self.address, units).map_err(|_| FlashError::Write)?;
        if !flash_holds(flash, self.address, units)? {
            return Err(FlashError::NotKept);
        }
        self.address += units.len() as u32;
        self.waiting = 0;
        self.buffer.0.fill(ERASED);
        Ok(())
    }

    /// Whether `bytes` equal those that were pushed, from `address` on. Some of those may be in
    /// the flash, and the rest still in the buffer.
    pub(super) fn has_taken<F: NorFlash>(
        &self,
        flash: &mut F,
        address: u32,
        bytes: &[u8],
    ) -> Result<bool, FlashError> {
        let written_len = self.address.saturating_sub(address) as usize;
        let (written, rest) = bytes.split_at_checked(written_len).unwrap_or((bytes, &[]));
        let waiting = self.buffer.0.iter().skip(address.saturating_sub(self.address) as usize);
        let rest_agrees = rest.iter().zip(waiting).all(|(given, kept)| given == kept);
        Ok(rest_agrees && flash_holds(flash, address, written)?)
    }
}

/// Whether the flash has these bytes from `start` on.
pub(super) fn flash_holds<F: NorFlash>(
    flash: &mut F,
    start: u32,
    bytes: &[u8],
) -> Result<bool, FlashError> {
    let mut expected = bytes.iter();
    let mut is_same = true;
    reader::read(flash, start..start + bytes.len() as u32, &mut |piece| {
        is_same &= piece.iter().zip(&mut expected).all(|(found, wanted)| found == wanted);
    })?;
    Ok(is_same)
}

pub(super) fn erase<F: NorFlash>(flash: &mut F, sectors: Range<u32>) -> Result<(), FlashError> {
    flash.erase(sectors.start, sectors.end).map_err(|_| FlashError::Erase)
}
