//! The record at each side of a region, which says where that side's image is and how new.

use embedded_storage::nor_flash::ReadNorFlash;

use super::error::FlashError;
use super::layout::{CLAIM_LEN, MARK, Region, Side, Unit};
use super::reader::read_into;
use crate::image::header::check_label;
use crate::image::{ImageError, checksum, crc32};

const CLAIM_LABEL: [u8; 4] = *b"fwc2";
/// In layout 1, the back has only its image's offset and this.
pub(super) const TRAILER_LABEL: [u8; 4] = *b"fwb1";

/// What a side says of its image.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Record {
    pub(super) side: Side,
    pub(super) start: u32,
    /// An image that was programmed, or stored in layout 1, has no claim to say this.
    pub(super) id: Option<u32>,
    /// One more than that of the image which it replaced, or 0 without a claim.
    pub(super) serial: u32,
    pub(super) marks: Marks,
}

/// How far the update got that wrote a record. Only a later write proves that one has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marks {
    /// The claim may be torn, and gone at the next reading.
    None,
    /// The claim is written to its end, so the old image may be given up.
    Committed,
    /// The old image has been erased too.
    Alone,
}

impl Record {
    /// Whether this record, at the back, was written after the one at the front.
    pub(super) fn is_newer_than(&self, front: &Self) -> bool {
        match front.id {
            Some(_) => self.serial.wrapping_sub(front.serial).cast_signed().is_positive(),
            // Once the back was alone, only a programmer can have put this at the front.
            None => self.marks != Marks::Alone,
        }
    }

    pub(super) fn read<F: ReadNorFlash>(
        flash: &mut F,
        region: Region,
        side: Side,
    ) -> Result<Self, FlashError> {
        // Some flash cannot be read where it is erased or torn. A second try tells that from chance.
        let mut read = |depth, bytes: &mut [u8]| {
            let addresses = region.inwards(side, depth, bytes.len() as u32);
            let first_try = read_into(flash, addresses.clone(), bytes);
            first_try.or_else(|_| read_into(flash, addresses, bytes))
        };
        let at = |offset: u32| region.start + offset.min(region.len());
        let unclaimed = |start| Self { side, start, id: None, serial: 0, marks: Marks::Alone };

        if side == Side::Back {
            let mut trailer = [[0; 4]; 2];
            read(0, trailer.as_flattened_mut())?;
            if let [offset, TRAILER_LABEL] = trailer {
                return Ok(unclaimed(at(u32::from_le_bytes(offset))));
            }
        }
        let mut claim = [0; CLAIM_LEN / 4];
        let bytes = bytemuck::must_cast_slice_mut(&mut claim);
        read(0, bytes)?;
        let image_label = check_label(bytes.get(..region.len() as usize).unwrap_or(bytes));
        if side == Side::Front && image_label.is_ok() {
            return Ok(unclaimed(region.start));
        }

        let [label, write, offset, id, serial, seal] = claim.map(u32::from_le);
        if !resembles(label, CLAIM_LABEL) {
            return Err(image_label.err().unwrap_or(ImageError::WrongLabel).into());
        }
        checksum::compare(seal, seal_of([label, write, offset, id, serial]))?;
        let write = Unit(write.try_into().map_err(|_| ImageError::BadHeader)?);
        let mut has_mark = |number| {
            let mut mark = [0; MARK.len()];
            read(write.depth_of_mark(number), &mut mark).is_ok()
                && resembles(u32::from_le_bytes(mark), MARK)
        };
        let marks = if has_mark(1) {
            Marks::Alone
        } else if has_mark(0) {
            Marks::Committed
        } else {
            Marks::None
        };
        Ok(Self { side, start: at(offset), id: Some(id), serial, marks })
    }

    /// The bytes of its claim, in a flash that writes this much at once.
    pub(super) fn claim(&self, region: Region, write: Unit) -> [u8; CLAIM_LEN] {
        let (offset, id) = (self.start - region.start, self.id.unwrap_or_default());
        let fields @ [label, write, offset, id, serial] =
            [u32::from_le_bytes(CLAIM_LABEL), write.0.get(), offset, id, self.serial];
        bytemuck::must_cast([label, write, offset, id, serial, seal_of(fields)].map(u32::to_le))
    }
}

/// It shows a write or an erase that was torn.
fn seal_of(fields: [u32; 5]) -> u32 {
    crc32(bytemuck::must_cast_slice(&fields.map(u32::to_le)))
}

/// A bit that flips must not bring back an older image unnoticed.
fn resembles(found: u32, label: [u8; 4]) -> bool {
    let flipped = found ^ u32::from_le_bytes(label);
    flipped == 0 || flipped.is_power_of_two()
}
