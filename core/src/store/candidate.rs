//! An image that a commit record leads to. It is verified a step at a time, and can then lend its
//! index. The boot and an update both use it.

use core::ops::Range;

use embedded_storage::nor_flash::ReadNorFlash;

use super::error::FlashError;
use super::layout::{Region, Side};
use super::reader::{self, IndexReader};
use super::record::{Record, TRAILER_LABEL, UNCLAIMED_SERIAL};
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
    /// The CRC-32 in the image's header, which tells it from other images.
    pub id: u32,
    /// Which walk the image answers for.
    pub kind: Kind,
    /// The number of cities or rooms.
    pub places: u32,
    /// The number of slots or exits.
    pub links: u32,
    /// The format version that the image was written in.
    pub version: u32,
    /// The address of the image's first byte in the flash.
    pub start: u32,
    /// The image's length in bytes, with its header.
    pub len: u32,
    /// The side of the region that holds the image.
    pub side: Side,
    /// If the other side may hold a newer image, why that one is not served.
    pub fallback: Option<FlashError>,
}

/// The byte at which a claim has its image's offset. The image's id follows it.
const OFFSET_IN_CLAIM: u32 = 8;
/// The byte at which an image's header has its version. The image's id follows it.
const VERSION_IN_HEADER: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) record: Record,
    /// Where the image ends. Until the header is read, this is only the limit that it may reach.
    end: u32,
    /// `None` until the first step has read it.
    header: Option<Header>,
    checksum: Checksum,
}

impl Candidate {
    pub(super) fn new(record: Record, limit: u32) -> Self {
        Self { record, end: limit, header: None, checksum: Checksum::default() }
    }

    /// A placeholder, for a search or an update that has not begun.
    pub(super) fn none() -> Self {
        Self::new(Record::finished(Side::Front, 0, UNCLAIMED_SERIAL), 0)
    }

    pub(super) fn addresses(&self) -> Range<u32> {
        self.record.start..self.end
    }

    /// Reads the header, or verifies 4 bytes for each unit of the budget.
    pub(super) fn step<F: ReadNorFlash>(
        &mut self,
        flash: &mut F,
        budget: u32,
    ) -> Result<Progress, FlashError> {
        let Some(header) = &self.header else {
            self.read_header(flash)?;
            return Ok(Progress::Pending);
        };
        let checked_start = self.record.start + CHECKED_FROM as u32;
        let checked_len = (self.end - checked_start) as usize;
        let next = self.checksum.next_bytes(checked_len, budget);
        let addresses = checked_start + next.start as u32..checked_start + next.end as u32;
        reader::read(flash, addresses, &mut |piece| self.checksum.add(piece))?;
        Ok(self.checksum.verdict(checked_len, header.layout.id())?)
    }

    fn read_header<F: ReadNorFlash>(&mut self, flash: &mut F) -> Result<(), FlashError> {
        let available = self.addresses().len();
        let mut buffer = [0_u32; COMPACT_LEN / 4];
        let bytes = bytemuck::must_cast_slice_mut(&mut buffer);
        reader::read_into(flash, self.addresses(), bytes)?;
        let newest_format = COMPACT;
        let header = Header::read(bytes.get(..available).unwrap_or(bytes), newest_format)?;
        let len = header.image_len(header.body().ok_or(BadHeader)?.words, available)?;

        // If the flash ignored an erase, an old claim may point at a new image that was never
        // committed. So the ids must match, unless the image has no claim and so no id to match.
        let id = header.layout.id();
        checksum::compare(self.record.id.unwrap_or(id), id)?;
        self.record.id = Some(id);
        self.header = Some(header);
        self.end = self.record.start + len as u32;
        Ok(())
    }

    fn header(&self) -> Result<&Header, FlashError> {
        self.header.as_ref().ok_or(FlashError::Searching)
    }

    pub(super) fn describe(&self, fallback: Option<FlashError>) -> Result<Found, FlashError> {
        let Header { layout, version, .. } = self.header()?;
        Ok(Found {
            id: layout.id(),
            kind: layout.kind(),
            places: layout.places(),
            links: layout.links(),
            version: *version,
            start: self.record.start,
            len: self.end - self.record.start,
            side: self.record.side,
            fallback,
        })
    }

    /// Lends the index to `ask`, and passes on its result unless a read failed meanwhile.
    #[inline]
    pub(super) fn with_index<F: ReadNorFlash, T>(
        &self,
        flash: &mut F,
        ask: impl FnOnce(Index<'_, Dynamic<'_>>) -> T,
    ) -> Result<T, FlashError> {
        let header = self.header()?;
        let reader = IndexReader::new(flash, self.record.start + header.len() as u32..self.end);
        let Some(body) = &header.body() else { return Err(BadHeader.into()) };
        let answer = ask(Index::new(header.layout, Dynamic::new(&reader, &body.tables)));
        reader.finish()?;
        Ok(answer)
    }

    /// Whether the image is still in its place. An update first erases the sector at that side's
    /// end of the region, so it is enough to check two words there. `STORE.md` gives their bytes.
    pub(super) fn is_present<F: ReadNorFlash>(
        &self,
        flash: &mut F,
        region: Region,
    ) -> Result<bool, FlashError> {
        let Header { version, layout, .. } = self.header()?;
        let offset = self.record.start - region.start;
        let (depth, expected) = match self.record.side {
            _ if self.record.has_claim() => (OFFSET_IN_CLAIM, [offset, layout.id()]),
            // Layout 1 has no claims. Its front image begins the region, and its back image has a
            // trailer of two words at the region's very end.
            Side::Front => (VERSION_IN_HEADER, [*version, layout.id()]),
            Side::Back => (0, [offset, TRAILER_LABEL]),
        };
        let mut found = [0_u32; 2];
        let addresses = region.inwards(self.record.side, depth, size_of_val(&found) as u32);
        reader::read_into(flash, addresses, bytemuck::must_cast_slice_mut(&mut found))?;
        Ok(found.map(u32::from_le) == expected)
    }
}
