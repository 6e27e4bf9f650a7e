//! Writes an image as it arrives. Its first bytes go in last, so that until then the flash holds
//! nothing that could be taken for it.

use embedded_storage::nor_flash::NorFlash;

use super::layout::{Plan, Region, Side, TRAILER_LEN, trailer_write_len, whole_sectors};

const ERASED: u8 = 0xff;

/// Some drivers write from whole words only.
#[repr(align(4))]
struct Buffer<const LEN: usize>([u8; LEN]);

/// The bytes are written in *chunks*, of as many words of the flash as fit in `BUFFER` bytes.
pub(super) struct Upload<const BUFFER: usize> {
    pub(super) plan: Plan,
    pub(super) len: u32,
    pub(super) received: u32,
    /// The image's sectors up to here are erased.
    erased_end: u32,
    /// An old trailer would lead to an image that is stale, so it goes first.
    must_erase_trailer: bool,
    first_chunk: Buffer<BUFFER>,
    latest_chunk: Buffer<BUFFER>,
}

impl<const BUFFER: usize> Upload<BUFFER> {
    pub(super) const NONE: Self = Self::new(Plan { start: 0, kept: None }, 0);

    pub(super) const fn new(plan: Plan, len: u32) -> Self {
        Self {
            plan,
            len,
            received: 0,
            erased_end: plan.start,
            must_erase_trailer: !matches!(plan.kept, Some(Side::Back)),
            first_chunk: Buffer([ERASED; BUFFER]),
            latest_chunk: Buffer([ERASED; BUFFER]),
        }
    }

    const fn chunk_len<F: NorFlash>() -> usize {
        const {
            let len = BUFFER - BUFFER % F::WRITE_SIZE;
            assert!(len >= TRAILER_LEN, "this flash needs `Store::with_buffers` and a larger size");
            len
        }
    }

    /// Makes the next erase that the first `len` bytes need, and says whether there was one.
    pub(super) fn erase_towards<F: NorFlash>(
        &mut self,
        flash: &mut F,
        region: Region,
        len: u32,
    ) -> Result<bool, F::Error> {
        let trailer = region.key_sectors::<F>(Side::Back);
        let wanted_end = whole_sectors::<F>(self.plan.start + len).min(trailer.start);
        let sectors = if core::mem::take(&mut self.must_erase_trailer) {
            trailer
        } else if self.erased_end < wanted_end {
            core::mem::replace(&mut self.erased_end, wanted_end)..wanted_end
        } else {
            return Ok(false);
        };
        flash.erase(sectors.start, sectors.end).map(|()| true)
    }

    /// Takes the next bytes, whose sectors are erased.
    pub(super) fn take<F: NorFlash>(
        &mut self,
        flash: &mut F,
        bytes: &[u8],
    ) -> Result<(), F::Error> {
        let chunk_len = Self::chunk_len::<F>();
        for &byte in bytes {
            let at = self.received as usize;
            let chunk = if at < chunk_len { &mut self.first_chunk } else { &mut self.latest_chunk };
            if let Some(place) = chunk.0.get_mut(at % chunk_len) {
                *place = byte;
            }
            self.received += 1;
            if at >= chunk_len && at % chunk_len == chunk_len - 1 {
                self.write_latest(flash, chunk_len)?;
            }
        }
        Ok(())
    }

    /// Writes what is still in the buffers, and the trailer if there is to be one.
    pub(super) fn finish<F: NorFlash>(
        &mut self,
        flash: &mut F,
        region: Region,
    ) -> Result<(), F::Error> {
        let (len, chunk_len) = (self.len as usize, Self::chunk_len::<F>());
        if len > chunk_len && !len.is_multiple_of(chunk_len) {
            self.write_latest(flash, len % chunk_len)?;
        }
        if region.side_of(self.plan.start) == Side::Back {
            let len = trailer_write_len::<F>();
            let words = self.latest_chunk.0.get_mut(..len as usize).unwrap_or_default();
            if let Some(trailer) = words.last_chunk_mut() {
                *trailer = region.trailer_for(self.plan.start);
            }
            flash.write(region.end - len, words)?;
        }
        flash.write(self.plan.start, self.first_chunk.words::<F>(len.min(chunk_len)))
    }

    /// Writes the last `len` bytes that were received.
    fn write_latest<F: NorFlash>(&mut self, flash: &mut F, len: usize) -> Result<(), F::Error> {
        let offset = self.plan.start + self.received - len as u32;
        flash.write(offset, self.latest_chunk.words::<F>(len))?;
        self.latest_chunk.0.fill(ERASED);
        Ok(())
    }
}

impl<const LEN: usize> Buffer<LEN> {
    /// The words that the first `len` bytes lie in.
    fn words<F: NorFlash>(&self, len: usize) -> &[u8] {
        self.0.get(..len.next_multiple_of(F::WRITE_SIZE)).unwrap_or_default()
    }
}
