//! The checksum of an image, in as many steps as it takes.

use core::fmt;
use core::ops::Range;

use super::crc32;
use super::error::ImageError;
use super::header::{CHECKED_FROM, Header};
use crate::ground::Progress;
use crate::map::{Index, Layout};

/// The bytes for each unit of a budget.
const UNIT_LEN: usize = 4;

/// A checksum under way: that of an index, or that of an image which is being verified.
///
/// It borrows nothing, so it can wait in a task's state. Use it for one index or image only.
///
/// ```
/// use farwalk_core::{Checksum, Holder, Image, Kind};
///
/// let mut holder = Holder::new([0; 10]);
/// holder.begin(Kind::Maze, 2).and_then(|()| holder.push(&[1, 2, 1, 1]))?;
/// holder.finish()?;
/// let (index, mut checksum) = (holder.index().unwrap(), Checksum::new());
/// while index.checksum_step(&mut checksum, 2).is_pending() {}
/// assert_eq!(checksum.value(), index.checksum());
/// # Ok::<(), farwalk_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Checksum {
    crc: u32,
    /// The bytes that it has been through.
    done: usize,
}

impl Checksum {
    /// One that has not begun.
    pub const fn new() -> Self {
        Self { crc: 0, done: 0 }
    }

    /// The CRC-32 of the bytes so far.
    pub fn value(&self) -> u32 {
        self.crc
    }

    /// Which of `len` bytes come next, for this budget.
    pub(super) fn next_bytes(&self, len: usize, budget: u32) -> Range<usize> {
        let allowed = (budget.max(1) as usize).saturating_mul(UNIT_LEN);
        self.done..len.min(self.done.saturating_add(allowed))
    }

    pub(super) fn add(&mut self, bytes: &[u8]) {
        self.crc = crc32::extend(self.crc, bytes);
        self.done = self.done.wrapping_add(bytes.len());
    }

    /// Takes a step over the `words` of an index, and the header that it would have.
    pub(crate) fn index_step(&mut self, layout: &Layout, words: &[u32], budget: u32) -> Progress {
        if self.done == 0 {
            let header = Header::plain(*layout, 0).shared_bytes();
            self.crc = crc32::extend(self.crc, header.get(CHECKED_FROM..).unwrap_or_default());
        }
        let bytes: &[u8] = bytemuck::must_cast_slice(words);
        self.add(bytes.get(self.next_bytes(bytes.len(), budget)).unwrap_or_default());
        Progress::done_if(self.done >= bytes.len())
    }

    /// Takes a step of the verification of `bytes`.
    pub(super) fn verify_step(
        &mut self,
        bytes: &[u8],
        stored: u32,
        budget: u32,
    ) -> Result<Progress, ImageError> {
        self.add(bytes.get(self.next_bytes(bytes.len(), budget)).unwrap_or_default());
        self.verdict(bytes.len(), stored)
    }

    /// Compares it with the `stored` one, if it has been through all `len` bytes.
    pub(super) fn verdict(&self, len: usize, stored: u32) -> Result<Progress, ImageError> {
        if self.done < len {
            return Ok(Progress::Pending);
        }
        compare(stored, self.value()).map(|()| Progress::Done)
    }
}

pub(super) fn compare(stored: u32, computed: u32) -> Result<(), ImageError> {
    if stored == computed { Ok(()) } else { Err(ImageError::Damaged { stored, computed }) }
}

impl Index<'_> {
    /// The checksum of the image that [`Image::pack`](crate::Image::pack) makes of this index,
    /// which a device uses to name the map.
    pub fn checksum(&self) -> u32 {
        let mut checksum = Checksum::new();
        while self.checksum_step(&mut checksum, u32::MAX).is_pending() {}
        checksum.value()
    }

    /// Takes a step of [`checksum`](Self::checksum), as [`Progress`] describes.
    pub fn checksum_step(&self, checksum: &mut Checksum, budget: u32) -> Progress {
        checksum.index_step(&self.layout(), self.words(), budget)
    }
}

impl Default for Checksum {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checksum").field("done", &self.done).finish_non_exhaustive()
    }
}
