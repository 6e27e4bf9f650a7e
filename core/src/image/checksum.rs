//! The checksum of an image, in as many steps as it takes.

use core::ops::Range;

use super::crc32::{self, crc32};
use super::error::ImageError;
use super::header::{CHECKED_FROM, Header};
use crate::base::Progress;
use crate::map::Layout;

/// Of a budget.
const BYTES_PER_UNIT: usize = 4;

/// A checksum under way. It lives in whatever it is the checksum of, and so serves nothing else.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Checksum {
    crc: u32,
    /// The bytes that it has been through.
    done: usize,
}

impl Checksum {
    /// That of the plain image of an index, once it has been through the header.
    pub(crate) fn of_layout(layout: Layout) -> Self {
        let header = Header::plain(layout).shared_bytes();
        Self { crc: crc32(header.get(CHECKED_FROM..).unwrap_or_default()), done: 0 }
    }

    /// Takes a step over the words of that index, and gives the checksum after the last.
    pub(crate) fn words_step(&mut self, words: &[u32], budget: u32) -> Option<u32> {
        let bytes = bytemuck::must_cast_slice(words);
        self.step(bytes, budget);
        (self.done >= bytes.len()).then_some(self.crc)
    }

    pub(super) fn step(&mut self, bytes: &[u8], budget: u32) {
        self.add(bytes.get(self.next_bytes(bytes.len(), budget)).unwrap_or_default());
    }

    /// Which of `len` bytes come next, for this budget.
    pub(crate) fn next_bytes(&self, len: usize, budget: u32) -> Range<usize> {
        let allowed = (budget.max(1) as usize).saturating_mul(BYTES_PER_UNIT);
        self.done..len.min(self.done.saturating_add(allowed))
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.crc = crc32::extend(self.crc, bytes);
        self.done = self.done.wrapping_add(bytes.len());
    }

    /// Compares it with the `stored` one, if it has been through all `len` bytes.
    pub(crate) fn verdict(&self, len: usize, stored: u32) -> Result<Progress, ImageError> {
        if self.done < len {
            return Ok(Progress::Pending);
        }
        compare(stored, self.crc).map(|()| Progress::Done)
    }
}

pub(crate) fn compare(stored: u32, computed: u32) -> Result<(), ImageError> {
    if stored == computed { Ok(()) } else { Err(ImageError::Damaged { stored, computed }) }
}
