//! The commit record at each side of a region. Its *claim* says where that side's image is and how
//! new, and its two *marks* say how far the update got.
//!
//! Layout 1, the first format of a region, has no records. Its images, and those that a debug probe
//! programs, are given a record here as they are read, so that the search treats all images alike.

use embedded_storage::nor_flash::ReadNorFlash;

use super::error::FlashError;
use super::layout::{CLAIM_LEN, MARK_LEN, Region, Side, Unit, depth_of_mark};
use super::reader::read_into;
use crate::image::header::check_label;
use crate::image::{ImageError, checksum, crc32};

const CLAIM_LABEL: u32 = u32::from_le_bytes(*b"fwc2");
/// In layout 1, the region ends with a *trailer*: the back image's offset, and this label.
pub(super) const TRAILER_LABEL: u32 = u32::from_le_bytes(*b"fwb1");
/// The serial number of an image that has no claim.
pub(super) const UNCLAIMED_SERIAL: u32 = 0;
pub(super) const MARK: [u8; MARK_LEN as usize] = *b"mark";

/// What a side says of its image.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Record {
    pub(super) side: Side,
    /// The address of the image.
    pub(super) start: u32,
    /// The id that the image must have. Without a claim, any will do.
    pub(super) id: Option<u32>,
    /// One more than the serial number of the image that this one replaced, or 0 without a claim.
    pub(super) serial: u32,
    pub(super) marks: Marks,
    /// Whether a mark could not be read, so that the update may have got further than `marks` says.
    pub(super) has_unread_mark: bool,
}

/// How far the update got that wrote a record. A write that a power cut has left half done is
/// *torn*. It may read right for a while, so only a later write proves that it has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marks {
    /// The claim has no mark. It may be torn, and gone at the next reading.
    None,
    /// Mark 0 proves that the claim is whole, so the old image may be given up.
    Committed,
    /// Mark 1 proves that the old image's claim has been erased too.
    Alone,
}

impl Record {
    /// The record that a finished update leaves, but with no id yet.
    pub(super) fn finished(side: Side, start: u32, serial: u32) -> Self {
        Self { side, start, id: None, serial, marks: Marks::Alone, has_unread_mark: false }
    }

    /// Reads a side's record. It fails with [`FlashError::Image`] if that side has no sound one.
    pub(super) fn read<F: ReadNorFlash>(
        flash: &mut F,
        region: Region,
        side: Side,
    ) -> Result<Self, FlashError> {
        let mut edge = Edge { flash, region, side };
        if side == Side::Back
            && let [offset, TRAILER_LABEL] = edge.read_words(0)?.map(u32::from_le)
        {
            return Ok(Self::finished(side, region.address_at(offset), UNCLAIMED_SERIAL));
        }

        let claim: [u32; CLAIM_LEN as usize / 4] = edge.read_words(0)?;
        let bytes: &[u8] = bytemuck::must_cast_slice(&claim);
        let image_label = check_label(bytes.get(..region.len() as usize).unwrap_or(bytes));
        // A front with no record may begin with the image itself.
        if side == Side::Front && image_label.is_ok() {
            return Ok(Self::finished(side, region.start, UNCLAIMED_SERIAL));
        }

        let [label, write_bytes, offset, id, serial, crc] = claim.map(u32::from_le);
        if !differ_by_a_bit_at_most(label, CLAIM_LABEL) {
            // The check of the image's label tells erased flash from other contents.
            return Err(image_label.err().unwrap_or(ImageError::WrongLabel).into());
        }
        checksum::compare(crc, crc_of([label, write_bytes, offset, id, serial]))?;
        let write_unit = Unit::new(write_bytes).ok_or(ImageError::BadHeader)?;
        let (marks, has_unread_mark) = edge.read_marks(write_unit);
        let start = region.address_at(offset);
        Ok(Self { side, start, id: Some(id), serial, marks, has_unread_mark })
    }

    /// Whether this record, at the back, was written after the one at the front.
    pub(super) fn is_newer_than(&self, front: &Self) -> bool {
        if front.has_claim() {
            // Serial numbers wrap around, so the sign of their difference decides.
            self.serial.wrapping_sub(front.serial).cast_signed().is_positive()
        } else {
            // If the back has mark 1, the front was erased. So an image there came later, from a
            // debug probe.
            self.marks != Marks::Alone
        }
    }

    pub(super) fn has_claim(&self) -> bool {
        self.serial != UNCLAIMED_SERIAL
    }

    /// The bytes of the claim, to write to the flash.
    pub(super) fn claim(&self, region: Region, write_unit: Unit) -> [u8; CLAIM_LEN as usize] {
        let offset = self.start - region.start;
        let id = self.id.unwrap_or_default();
        let crc = crc_of([CLAIM_LABEL, write_unit.bytes(), offset, id, self.serial]);
        let words = [CLAIM_LABEL, write_unit.bytes(), offset, id, self.serial, crc];
        bytemuck::must_cast(words.map(u32::to_le))
    }
}

/// Reads the parts of a record, by their depth from a side's edge.
struct Edge<'a, F> {
    flash: &'a mut F,
    region: Region,
    side: Side,
}

impl<F: ReadNorFlash> Edge<'_, F> {
    /// Reads with a second try. Some flash cannot be read where it is erased or torn, and one stray
    /// failure must not be mistaken for that.
    fn read(&mut self, depth: u32, bytes: &mut [u8]) -> Result<(), FlashError> {
        let addresses = self.region.inwards(self.side, depth, bytes.len() as u32);
        let first_try = read_into(self.flash, addresses.clone(), bytes);
        first_try.or_else(|_| read_into(self.flash, addresses, bytes))
    }

    fn read_words<const LEN: usize>(&mut self, depth: u32) -> Result<[u32; LEN], FlashError> {
        let mut words = [0; LEN];
        self.read(depth, bytemuck::must_cast_slice_mut(&mut words))?;
        Ok(words)
    }

    /// The latest mark that is there, and whether a later one could not be read.
    fn read_marks(&mut self, write_unit: Unit) -> (Marks, bool) {
        let mut has_unread_mark = false;
        for (number, marks) in [(1, Marks::Alone), (0, Marks::Committed)] {
            match self.read_words(depth_of_mark(number, write_unit)) {
                Ok([word]) if differ_by_a_bit_at_most(word, u32::from_ne_bytes(MARK)) => {
                    return (marks, has_unread_mark);
                }
                Ok(_) => {}
                Err(_) => has_unread_mark = true,
            }
        }
        (Marks::None, has_unread_mark)
    }
}

/// The CRC-32 that ends a claim, and shows whether its write or its erase was torn.
fn crc_of(fields: [u32; 5]) -> u32 {
    crc32(bytemuck::must_cast_slice(&fields.map(u32::to_le)))
}

/// A label or a mark with one flipped bit still counts. If it did not, that bit would bring an
/// older image back with no report.
fn differ_by_a_bit_at_most(found: u32, expected: u32) -> bool {
    let flipped = found ^ expected;
    flipped == 0 || flipped.is_power_of_two()
}
