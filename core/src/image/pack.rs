//! Writes an index as an image. The same map gives the same bytes on every platform.

use super::checksum::Checksum;
use super::crc32::crc32;
use super::header::{Body, CHECKED_FROM, COMPACT, COMPACT_LEN, Header, SHARED_LEN};
use super::open::{AnyImage, Image};
use crate::base::arena::{self, saturate};
use crate::base::{Arena, Budget, Error, view};
use crate::map::Index;

impl<'a> Image<'a> {
    /// The plain image of an index, as two pieces to write one after the other.
    pub fn pack<I: Into<Index<'a>>>(index: I) -> (impl AsRef<[u8]> + use<I>, &'a [u8]) {
        let index = index.into();
        let mut checksum = Checksum::of_layout(index.layout());
        let id = loop {
            if let Some(id) = checksum.words_step(index.words(), Budget::UNLIMITED) {
                break id;
            }
        };
        let header = Header::plain(index.layout().with_id(id));
        (header.shared_bytes(), bytemuck::must_cast_slice(index.words()))
    }
}

impl<'a> AnyImage<'a> {
    /// Writes the compact image of an index at the front of `arena`, and returns its bytes. It is
    /// at most 4 bytes longer than the plain image.
    ///
    /// # Errors
    ///
    /// [`Error::ArenaTooSmall`] or [`Error::OutOfMemory`].
    pub fn pack_compact<'i>(
        index: impl Into<Index<'i>>,
        arena: &'a mut (impl Arena + ?Sized),
    ) -> Result<&'a [u8], Error> {
        let index = index.into();
        let time_bits = match index {
            Index::Portals(portals) => portals.day_bits(),
            Index::Maze(maze) => maze.time_bits(),
        };
        let layout = index.layout();
        let mut header = Header { version: COMPACT, layout, time_bits: time_bits.into() };
        let body = header.body().unwrap_or_default();
        let words = arena::reserve(arena, saturate(COMPACT_LEN as u64 / 4 + body.words))?;
        words.fill(0);
        pack_tables(index, &body, words.get_mut(COMPACT_LEN / 4..).unwrap_or_default());

        // The checksum covers most of the header and is also stored in it, so the header is
        // written twice.
        let bytes: &mut [u8] = bytemuck::must_cast_slice_mut(words);
        put(bytes, 0, &header.shared_bytes());
        put(bytes, SHARED_LEN, &header.time_bits.to_le_bytes());
        header.layout = layout.with_id(crc32(bytes.get(CHECKED_FROM..).unwrap_or_default()));
        put(bytes, 0, &header.shared_bytes());
        Ok(bytes)
    }
}

/// Bit-packs each table of `index` into the zeroed `words`, where `body` says.
fn pack_tables(index: Index<'_>, body: &Body, words: &mut [u32]) {
    let extents = index.layout().tables();
    let plain_tables = view(index.words(), extents).into_iter().zip(extents);
    for ((plain, extent), (first_word, encoding)) in plain_tables.zip(body.tables) {
        let table = words.get_mut(first_word as usize..).unwrap_or_default();
        // `max(1)` rules out the panic of `chunks(0)`.
        let records = plain.chunks(extent.fields.max(1) as usize);
        for (number, record) in (0..).zip(records) {
            encoding.write(table, number, record.iter().copied().map(u32::from_le));
        }
    }
}

/// Copies `bytes` into the image at `offset`. Unlike `copy_from_slice`, this cannot panic.
fn put(image: &mut [u8], offset: usize, bytes: &[u8]) {
    for (place, &byte) in image.iter_mut().skip(offset).zip(bytes) {
        *place = byte;
    }
}
