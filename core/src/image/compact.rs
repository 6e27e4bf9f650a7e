//! Writes an index as a compact image: the same tables, with narrower fields.

use super::crc32::crc32;
use super::header::{CHECKED_FROM, COMPACT, COMPACT_LEN, Header, SHARED_LEN};
use crate::ground::arena::{self, saturate};
use crate::ground::{Arena, Error, view};
use crate::map::Index;

pub(super) fn write<'a>(
    index: &Index<'_>,
    arena: &'a mut (impl Arena + ?Sized),
) -> Result<&'a [u8], Error> {
    let time_bits = match index {
        Index::Portals(portals) => portals.day_bits(),
        Index::Maze(maze) => maze.time_bits(),
    };
    let layout = index.layout();
    let mut header = Header { version: COMPACT, checksum: 0, layout, time_bits: time_bits.into() };
    let body = header.body().unwrap_or_default();
    let words = arena::reserve(arena, saturate(COMPACT_LEN as u64 / 4 + body.words))?;
    words.fill(0);

    let plain_tables = view(index.words(), layout.tables()).into_iter().zip(layout.tables());
    for ((plain, extent), (first_word, packing)) in plain_tables.zip(body.tables) {
        let table = words.get_mut(COMPACT_LEN / 4 + first_word as usize..).unwrap_or_default();
        for (offset, record) in (0..).zip(plain.chunks(extent.fields.max(1) as usize)) {
            packing.write(table, offset, record.iter().copied().map(u32::from_le));
        }
    }

    let bytes: &mut [u8] = bytemuck::must_cast_slice_mut(words);
    put(bytes, 0, &header.shared_bytes());
    put(bytes, SHARED_LEN, &header.time_bits.to_le_bytes());
    header.checksum = crc32(bytes.get(CHECKED_FROM..).unwrap_or_default());
    put(bytes, 0, &header.shared_bytes());
    Ok(bytes)
}

fn put(image: &mut [u8], offset: usize, bytes: &[u8]) {
    image.iter_mut().skip(offset).zip(bytes).for_each(|(to, &byte)| *to = byte);
}
