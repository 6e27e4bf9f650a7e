//! The record at each side of a region, and which of the two a boot goes by.

use embedded_storage::nor_flash::ReadNorFlash;

use super::error::FlashError;
use super::layout::{CLAIM_LEN, MARK, Region, Side, Unit};
use super::reader::read_into;
use crate::image::header::{Header, check_label};
use crate::image::{ImageError, crc32};

const CLAIM_LABEL: u32 = u32::from_le_bytes(*b"fwc2");
/// In layout 1, the back has only its image's offset and this.
const TRAILER_LABEL: [u8; 4] = *b"fwb1";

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
    /// The side that a boot tries first, and whether its record is the newer one.
    pub(super) fn first_choice<F: ReadNorFlash>(
        flash: &mut F,
        region: Region,
    ) -> Result<(Self, bool), FlashError> {
        match (Self::read(flash, region, Side::Front), Self::read(flash, region, Side::Back)) {
            (Ok(front), Ok(back)) => {
                let is_back_newer = match front.id {
                    Some(_) => back.serial.wrapping_sub(front.serial).cast_signed() > 0,
                    // Once the back was alone, only a programmer can have put this at the front.
                    None => back.marks != Marks::Alone,
                };
                let (newer, older) = if is_back_newer { (back, front) } else { (front, back) };
                Ok(if newer.marks == Marks::None { (older, false) } else { (newer, true) })
            }
            (Ok(only), Err(_)) | (Err(_), Ok(only)) => Ok((only, true)),
            (Err(_), Err(fault @ FlashError::Read)) | (Err(fault), Err(_)) => Err(fault),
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
        let label = check_label(bytes.get(..region.len() as usize).unwrap_or(bytes));
        if side == Side::Front && label.is_ok() {
            return Ok(unclaimed(region.start));
        }

        let [_, write, offset, id, serial, _] = claim.map(u32::from_le);
        let write = write.try_into().ok().filter(|_| claim == sealed(write, offset, id, serial));
        let write = Unit(write.ok_or(label.err().unwrap_or(ImageError::WrongLabel))?);
        let mut has_mark = |number| {
            let mut mark = [0; MARK.len()];
            read(write.depth_of_mark(number), &mut mark).is_ok() && mark == MARK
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

    /// Fails once the side has been erased, which begins at its edge. It takes one short read.
    pub(super) fn check_presence<F: ReadNorFlash>(
        &self,
        flash: &mut F,
        region: Region,
        header: &Header,
    ) -> Result<(), FlashError> {
        let (offset, id, mut found) = (self.start - region.start, header.layout.id(), [0; 2]);
        let (depth, expected) = match (self.side, self.serial) {
            (Side::Back, 0) => (0, [offset, u32::from_le_bytes(TRAILER_LABEL)]),
            (Side::Front, 0) => (8, [header.version, id]),
            _ => (8, [offset, id]),
        };
        read_into(
            flash,
            region.inwards(self.side, depth, 8),
            bytemuck::must_cast_slice_mut(&mut found),
        )?;
        if found.map(u32::from_le) == expected { Ok(()) } else { Err(FlashError::Gone) }
    }

    /// The bytes of its claim, in a flash that writes this much at once.
    pub(super) fn claim(&self, region: Region, write: Unit) -> [u8; CLAIM_LEN] {
        let (offset, id) = (self.start - region.start, self.id.unwrap_or_default());
        bytemuck::must_cast(sealed(write.0.get(), offset, id, self.serial))
    }
}

/// A claim as it is stored. Its checksum shows a write or an erase that was torn.
fn sealed(write: u32, offset: u32, id: u32, serial: u32) -> [u32; CLAIM_LEN / 4] {
    let fields @ [label, write, offset, id, serial] =
        [CLAIM_LABEL, write, offset, id, serial].map(u32::to_le);
    [label, write, offset, id, serial, crc32(bytemuck::must_cast_slice(&fields)).to_le()]
}
