//! The addresses within a region of flash. Each of its two sides has a commit record at the edge,
//! and an image next to that.

use core::num::NonZeroU32;
use core::ops::Range;

use crate::base::Space;

/// The length of a claim: the first part of a commit record, which says where the image is.
pub(super) const CLAIM_LEN: u32 = 24;
/// The length of each of the two marks that follow a claim.
pub(super) const MARK_LEN: u32 = 4;

/// One of the two places for an image in a region: the A and B *slots* of an A/B update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Side {
    /// At the lowest addresses.
    Front,
    /// At the highest addresses.
    Back,
}

impl Side {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Front => Self::Back,
            Self::Back => Self::Front,
        }
    }
}

/// The part of a flash that holds images, in the addresses that its driver takes.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Region {
    pub(super) fn len(self) -> u32 {
        self.end - self.start
    }

    /// The address that is `offset` bytes into the region, or its end if it is shorter.
    pub(super) fn address_at(self, offset: u32) -> u32 {
        self.start + offset.min(self.len())
    }

    /// The `len` bytes that lie `depth` bytes in from a side's edge, as far as the region has them.
    pub(super) fn inwards(self, side: Side, depth: u32, len: u32) -> Range<u32> {
        let near = depth.min(self.len());
        let far = depth.saturating_add(len).min(self.len());
        match side {
            Side::Front => self.start + near..self.start + far,
            Side::Back => self.end - far..self.end - near,
        }
    }
}

/// How many bytes a flash writes, or erases, at once.
#[derive(Clone, Copy)]
pub(super) struct Unit(NonZeroU32);

impl Unit {
    pub(super) fn new(bytes: u32) -> Option<Self> {
        NonZeroU32::new(bytes).map(Self)
    }

    pub(super) fn bytes(self) -> u32 {
        self.0.get()
    }

    /// Whether `bytes` is a multiple of the unit.
    pub(super) fn divides(self, bytes: u32) -> bool {
        bytes % self.0 == 0
    }

    pub(super) fn round_down(self, bytes: u32) -> u32 {
        bytes - bytes % self.0
    }

    pub(super) fn round_up(self, bytes: u32) -> u32 {
        self.round_down(bytes.saturating_add(self.bytes() - 1))
    }
}

/// How far mark 0 or mark 1 lies from its side's edge. The claim and each mark have whole write
/// units to themselves, since no unit may be written twice.
pub(super) fn depth_of_mark(number: u32, write_unit: Unit) -> u32 {
    let earlier_marks = write_unit.round_up(MARK_LEN).saturating_mul(number);
    write_unit.round_up(CLAIM_LEN).saturating_add(earlier_marks)
}

/// A region, with the sizes that writing to it must respect.
#[derive(Clone, Copy)]
pub(super) struct Geometry {
    pub(super) region: Region,
    pub(super) write_unit: Unit,
    pub(super) sector: Unit,
}

impl Geometry {
    /// Whether the region is whole sectors of whole write units, with space beside a record.
    pub(super) fn is_sound(&self) -> bool {
        self.sector.divides(self.region.start)
            && self.sector.divides(self.region.end)
            && self.write_unit.divides(self.sector.bytes())
            && self.record_len() < self.region.len()
    }

    /// The length of a commit record, which ends where a third mark would begin.
    fn record_len(&self) -> u32 {
        depth_of_mark(2, self.write_unit)
    }

    /// The sectors that hold a side's claim. Once they are erased, that side has no image.
    pub(super) fn claim_sectors(&self, side: Side) -> Range<u32> {
        self.region.inwards(side, 0, self.sector.round_up(CLAIM_LEN))
    }

    /// Where an image of `len` bytes starts on a side.
    pub(super) fn image_start(&self, side: Side, len: u32) -> u32 {
        match side {
            Side::Front => self.region.start + self.record_len(),
            Side::Back => self.region.end - self.sector.round_up(len + self.record_len()),
        }
    }

    /// How large an image fits, given the side and the addresses of the `present` one.
    pub(super) fn space(&self, present: Option<(Side, Range<u32>)>) -> Space {
        let unused = match present {
            None => self.region.len(),
            Some((Side::Front, image)) => self.region.end - self.sector.round_up(image.end),
            Some((Side::Back, image)) => self.sector.round_down(image.start) - self.region.start,
        };
        Space {
            total_bytes: self.region.len() - self.record_len(),
            free_bytes: unused.saturating_sub(self.record_len()),
            sector_bytes: self.sector.bytes(),
        }
    }
}
