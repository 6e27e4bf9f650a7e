//! The CRC-32 of an image, computed in steps of bounded work.
//!
//! Images in memory, in flash and on a serial line all use this, and differ only in how they get
//! the bytes.

use core::ops::Range;

use super::crc32::{self, crc32};
use super::error::ImageError;
use super::header::{CHECKED_FROM, Header};
use crate::base::Progress;
use crate::map::Layout;

/// How many bytes one unit of a budget pays for.
const BYTES_PER_UNIT: usize = 4;

/// A checksum under way. It does not borrow the bytes, so its owner passes the same ones each time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Checksum {
    crc: u32,
    /// How many bytes have been added.
    done: usize,
}

impl Checksum {
    /// Begins the checksum of an index's plain image, with the header that `layout` gives.
    /// [`words_step`](Self::words_step) adds the rest.
    pub(crate) fn of_layout(layout: Layout) -> Self {
        let header = Header::plain(layout).shared_bytes();
        Self { crc: crc32(header.get(CHECKED_FROM..).unwrap_or_default()), done: 0 }
    }

    /// Adds as many of an index's `words` as the budget pays for. Returns the CRC once all
    /// have been added.
    pub(crate) fn words_step(&mut self, words: &[u32], budget: u32) -> Option<u32> {
        let bytes = bytemuck::must_cast_slice(words);
        self.step(bytes, budget);
        (self.done >= bytes.len()).then_some(self.crc)
    }

    /// Adds as many of `bytes` as the budget pays for, from where the last step stopped.
    pub(super) fn step(&mut self, bytes: &[u8], budget: u32) {
        let next = self.next_bytes(bytes.len(), budget);
        self.add(bytes.get(next).unwrap_or_default());
    }

    /// Which of `len` bytes a step with this budget should add.
    pub(crate) fn next_bytes(&self, len: usize, budget: u32) -> Range<usize> {
        let allowed = (budget.max(1) as usize).saturating_mul(BYTES_PER_UNIT);
        self.done..len.min(self.done.saturating_add(allowed))
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.crc = crc32::extend(self.crc, bytes);
        self.done = self.done.wrapping_add(bytes.len());
    }

    /// Returns `Pending` until all `len` bytes have been added. Then it compares the CRC with the
    /// `stored` one.
    pub(crate) fn verdict(&self, len: usize, stored: u32) -> Result<Progress, ImageError> {
        if self.done < len {
            return Ok(Progress::Pending);
        }
        compare(stored, self.crc)?;
        Ok(Progress::Done)
    }
}

/// Fails with [`ImageError::Damaged`] if two checksums differ.
pub(crate) fn compare(stored: u32, computed: u32) -> Result<(), ImageError> {
    if stored == computed { Ok(()) } else { Err(ImageError::Damaged { stored, computed }) }
}
