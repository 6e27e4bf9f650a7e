//! Where images lie in a region of flash: one at its front, and one at its back, which a trailer
//! points to.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use crate::wire::message::{Refusal, Space};

pub(super) const TRAILER_LEN: usize = 8;
const TRAILER_LABEL: [u8; 4] = *b"fwb1";

/// A region, in the flash's own offsets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub(super) start: u32,
    pub(super) end: u32,
}

/// One of the two places for an image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Front,
    Back,
}

/// Where a new image is to go.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) start: u32,
    /// The side of the old image, if that stays until the new one has been verified.
    pub(super) kept: Option<Side>,
}

impl Region {
    pub(super) fn side_of(self, image_start: u32) -> Side {
        if image_start == self.start { Side::Front } else { Side::Back }
    }

    /// The region's last bytes, while an image at the back begins at `image_start`.
    pub(super) fn trailer_for(self, image_start: u32) -> [u8; TRAILER_LEN] {
        bytemuck::must_cast([(image_start - self.start).to_le_bytes(), TRAILER_LABEL])
    }

    /// Where the image at the back begins, if these are the bytes of a trailer.
    pub(super) fn follow(self, trailer: [u8; TRAILER_LEN]) -> Option<u32> {
        let [offset, label]: [[u8; 4]; 2] = bytemuck::must_cast(trailer);
        let start = self.start.checked_add(u32::from_le_bytes(offset))?;
        (label == TRAILER_LABEL && self.start < start && start < self.end).then_some(start)
    }

    /// The sectors without which there is no image on a side: those of the front's label, or of
    /// the trailer.
    pub(super) fn key_sectors<F: NorFlash>(self, side: Side) -> Range<u32> {
        let len = whole_sectors::<F>(TRAILER_LEN as u32);
        match side {
            Side::Front => self.start..self.start.saturating_add(len),
            Side::Back => self.end.saturating_sub(len)..self.end,
        }
    }

    /// `old` is where the image that is served lies.
    pub(super) fn space<F: NorFlash>(self, old: Option<&Range<u32>>) -> Space {
        let total_bytes = self.end - self.start;
        let free_bytes = match old {
            None => total_bytes,
            Some(old) if self.side_of(old.start) == Side::Front => {
                let behind = self.end.saturating_sub(whole_sectors::<F>(old.end));
                behind.saturating_sub(trailer_write_len::<F>())
            }
            Some(old) => old.start - old.start % F::ERASE_SIZE as u32 - self.start,
        };
        Space { total_bytes, free_bytes, sector_bytes: F::ERASE_SIZE as u32 }
    }

    /// Puts a new image across from the old one, or else at the front.
    pub(super) fn plan<F: NorFlash>(
        self,
        old: Option<&Range<u32>>,
        len: u32,
        may_overwrite: bool,
    ) -> Result<Plan, Refusal> {
        let Space { total_bytes, free_bytes, .. } = self.space::<F>(old);
        if len > total_bytes {
            return Err(Refusal::ImageTooLarge { needed_bytes: len, total_bytes });
        }
        if len > free_bytes && !may_overwrite {
            return Err(Refusal::WouldOverwrite { needed_bytes: len, free_bytes });
        }
        let kept = old.filter(|_| len <= free_bytes).map(|old| self.side_of(old.start));
        let start = match kept {
            Some(Side::Front) => self.end - whole_sectors::<F>(len + trailer_write_len::<F>()),
            Some(Side::Back) | None => self.start,
        };
        Ok(Plan { start, kept })
    }
}

pub(super) fn whole_sectors<F: NorFlash>(bytes: u32) -> u32 {
    bytes.next_multiple_of(F::ERASE_SIZE as u32)
}

/// The trailer, and what fills up its first word.
pub(super) fn trailer_write_len<F: NorFlash>() -> u32 {
    TRAILER_LEN.next_multiple_of(F::WRITE_SIZE) as u32
}
