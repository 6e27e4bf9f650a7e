//! The image that a record leads to: verifying it a step at a time, and then lending its index.

use core::ops::Range;

use embedded_storage::nor_flash::ReadNorFlash;

use super::error::FlashError;
use super::layout::{Region, Side};
use super::reader::{self, IndexReader};
use super::record::{Marks, Record, TRAILER_LABEL};
use crate::base::storage::Dynamic;
use crate::base::{Kind, Progress};
use crate::image::ImageError::BadHeader;
use crate::image::checksum::{self, Checksum};
use crate::image::header::{CHECKED_FROM, COMPACT, COMPACT_LEN, Header};
use crate::map::Index;

/// The image that a [`FlashImage`](crate::FlashImage) or a [`Store`](crate::Store) serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Found {
    /// What tells it from other images: the CRC-32 in its header.
    pub id: u32,
    /// Which walk it answers for.
    pub kind: Kind,
    /// Its cities or rooms.
    pub places: u32,
    /// Its slots or exits.
    pub links: u32,
    /// The format version that it was written in.
    pub version: u32,
    /// The address of its first byte in the flash.
    pub start: u32,
    /// Its bytes, header included.
    pub len: u32,
    /// Its side of the region.
    pub side: Side,
    /// If a newer image should have been served instead, what is wrong with it or with its claim.
    pub fallback: Option<FlashError>,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) record: Record,
    /// How far it may reach, and once the header is read, how far it does.
    end: u32,
    pub(super) header: Option<Header>,
    checksum: Checksum,
}

impl Candidate {
    pub(super) fn new(record: Record, end: u32) -> Self {
        Self { record, end, header: None, checksum: Checksum::default() }
    }

    pub(super) fn none() -> Self {
        Self::new(
            Record { side: Side::Front, start: 0, id: None, serial: 0, marks: Marks::None },
            0,
        )
    }

    pub(super) fn addresses(&self) -> Range<u32> {
        self.record.start..self.end
    }

    /// Reads the header, or verifies 4 bytes for each unit of the budget.
    #[inline(never)] // One copy for the boot and for an update.
    pub(super) fn step<F: ReadNorFlash>(
        &mut self,
        flash: &mut F,
        budget: u32,
    ) -> Result<Progress, FlashError> {
        let Some(header) = &self.header else {
            return self.read_header(flash).map(|()| Progress::Pending);
        };
        let first = self.record.start + CHECKED_FROM as u32;
        let len = (self.end - first) as usize;
        let Range { start, end } = self.checksum.next_bytes(len, budget);
        reader::read(flash, first + start as u32..first + end as u32, &mut |bytes| {
            self.checksum.add(bytes);
        })?;
        Ok(self.checksum.verdict(len, header.layout.id())?)
    }

    fn read_header<F: ReadNorFlash>(&mut self, flash: &mut F) -> Result<(), FlashError> {
        let (mut words, available) = ([0_u32; COMPACT_LEN / 4], self.addresses().len());
        let bytes = bytemuck::must_cast_slice_mut(&mut words);
        reader::read_into(flash, self.addresses(), bytes)?;
        let header = Header::read(bytes.get(..available).unwrap_or(bytes), COMPACT)?;
        let len = header.image_len(header.body().ok_or(BadHeader)?.words, available)?;
        // A claim that an erase has missed must not lead to an image that was never committed.
        checksum::compare(*self.record.id.get_or_insert(header.layout.id()), header.layout.id())?;
        (self.header, self.end) = (Some(header), self.record.start + len as u32);
        Ok(())
    }

    pub(super) fn found(&self, fallback: Option<FlashError>) -> Result<Found, FlashError> {
        let Header { layout, version, .. } = self.header.as_ref().ok_or(FlashError::Searching)?;
        let (kind, places, links) = (layout.kind(), layout.places(), layout.links());
        let Record { side, start, .. } = self.record;
        let (id, version, len) = (layout.id(), *version, self.end - start);
        Ok(Found { id, kind, places, links, version, start, len, side, fallback })
    }

    #[inline]
    pub(super) fn with_index<F: ReadNorFlash, T>(
        &self,
        flash: &mut F,
        ask: impl FnOnce(Index<'_, Dynamic<'_>>) -> T,
    ) -> Result<T, FlashError> {
        let header = self.header.as_ref().ok_or(FlashError::Searching)?;
        let reader = IndexReader::new(flash, self.record.start + header.len() as u32..self.end);
        let Some(body) = &header.body() else { return Err(BadHeader.into()) };
        let result = ask(Index::new(header.layout, Dynamic::new(&reader, &body.tables)));
        reader.finish().map(|()| result)
    }

    /// Fails once its side has been erased, which begins at the edge. It takes one short read.
    #[inline(never)] // One copy for all closures.
    pub(super) fn check_presence<F: ReadNorFlash>(
        &self,
        flash: &mut F,
        region: Region,
    ) -> Result<(), FlashError> {
        let Header { version, layout, .. } = self.header.as_ref().ok_or(FlashError::Searching)?;
        let Record { side, start, serial, .. } = self.record;
        let (depth, expected) = match (side, serial) {
            (Side::Back, 0) => (0, [start - region.start, u32::from_le_bytes(TRAILER_LABEL)]),
            (Side::Front, 0) => (8, [*version, layout.id()]),
            _ => (8, [start - region.start, layout.id()]),
        };
        let (addresses, mut found) = (region.inwards(side, depth, 8), [0; 2]);
        reader::read_into(flash, addresses, bytemuck::must_cast_slice_mut(&mut found))?;
        if found.map(u32::from_le) == expected { Ok(()) } else { Err(FlashError::Gone) }
    }
}
