//! Where things lie in a region of flash: at each of its two sides a record, and next to that an
//! image.

use core::num::NonZeroU32;
use core::ops::Range;

use crate::base::Space;

/// The first part of a record, which says where its image is.
pub(super) const CLAIM_LEN: usize = 24;
/// What follows a claim twice, as an update gets on.
pub(super) const MARK: [u8; 4] = *b"mark";

/// One of the two places for an image in a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Side {
    /// At the lowest addresses.
    Front,
    /// At the highest.
    Back,
}

impl Side {
    pub(super) fn other(self) -> Self {
        if self == Self::Front { Self::Back } else { Self::Front }
    }
}

/// In the flash's own addresses.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Region {
    pub(super) fn len(self) -> u32 {
        self.end - self.start
    }

    /// The `len` bytes that lie `depth` bytes in from a side's edge, as far as the region has them.
    pub(super) fn inwards(self, side: Side, depth: u32, len: u32) -> Range<u32> {
        let (near, far) = (depth.min(self.len()), depth.saturating_add(len).min(self.len()));
        match side {
            Side::Front => self.start + near..self.start + far,
            Side::Back => self.end - far..self.end - near,
        }
    }
}

/// The bytes that a flash writes or erases at once.
#[derive(Clone, Copy)]
pub(super) struct Unit(pub(super) NonZeroU32);

impl Unit {
    pub(super) fn floor(self, bytes: u32) -> u32 {
        bytes - bytes % self.0
    }

    pub(super) fn ceil(self, bytes: u32) -> u32 {
        self.floor(bytes.saturating_add(self.0.get() - 1))
    }

    /// How deep a record's mark lies, in a flash that writes this much. Each part of a record has
    /// whole units to itself, since none may be written twice.
    pub(super) fn depth_of_mark(self, number: u32) -> u32 {
        let marks = self.ceil(MARK.len() as u32).saturating_mul(number);
        self.ceil(CLAIM_LEN as u32).saturating_add(marks)
    }
}

/// A region of whole sectors.
#[derive(Clone, Copy)]
pub(super) struct Geometry {
    pub(super) region: Region,
    pub(super) write: Unit,
    pub(super) sector: Unit,
}

impl Geometry {
    pub(super) fn record_len(&self) -> u32 {
        self.write.depth_of_mark(2)
    }

    /// The sectors without which a side has no image.
    pub(super) fn claim_sectors(&self, side: Side) -> Range<u32> {
        self.region.inwards(side, 0, self.sector.ceil(CLAIM_LEN as u32))
    }

    /// Where an image of `len` bytes starts on a side.
    pub(super) fn start_on(&self, side: Side, len: u32) -> u32 {
        match side {
            Side::Front => self.region.start + self.record_len(),
            Side::Back => self.region.end - self.sector.ceil(len + self.record_len()),
        }
    }

    /// `present` is where the image lies that is served.
    pub(super) fn space(&self, present: Option<(Side, Range<u32>)>) -> Space {
        let unused = match present {
            None => self.region.len(),
            Some((Side::Front, image)) => self.region.end - self.sector.ceil(image.end),
            Some((Side::Back, image)) => self.sector.floor(image.start) - self.region.start,
        };
        Space {
            total_bytes: self.region.len() - self.record_len(),
            free_bytes: unused.saturating_sub(self.record_len()),
            sector_bytes: self.sector.0.get(),
        }
    }
}
