//! Reads and writes an image's header, and works out from it where each table lies.

use bytemuck::{Pod, Zeroable};

use super::error::ImageError;
use crate::base::storage::{AnyWidth, Encoding, TABLES, to_little_endian};
use crate::base::{Kind, MAX_LINKS};
use crate::map::{Index, Layout};

/// The magic number that every image begins with.
const LABEL: [u8; 8] = *b"farwalk\0";

/// The version number of the format with a word for each field.
pub(crate) const PLAIN: u32 = 1;
/// The version number of the format with only the bits that each field needs.
pub(crate) const COMPACT: u32 = 2;

/// The length in bytes of the part of the header that both formats share.
pub(crate) const SHARED_LEN: usize = size_of::<Fields>();
/// The length in bytes of a compact image's header, which has one more word, `time_bits`.
pub(crate) const COMPACT_LEN: usize = SHARED_LEN + size_of::<u32>();
/// The first byte that the checksum covers: the one after the checksum itself.
pub(crate) const CHECKED_FROM: usize = core::mem::offset_of!(Fields, kind);

/// The part of the header that both formats share, as it is stored.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Fields {
    label: [u32; 2],
    version: u32,
    checksum: u32,
    kind: u32,
    places: u32,
    links: u32,
    /// Each kind of map gives these words its own meaning. `IMAGE.md` lists them.
    details: [u32; 3],
}

impl Fields {
    /// Converts the numbers to or from little-endian. The label is bytes, and stays as it is.
    #[inline]
    fn swapped_if_big_endian(self) -> Self {
        let mut words: [u32; SHARED_LEN / 4] = bytemuck::must_cast(self);
        to_little_endian(&mut words);
        Self { label: self.label, ..bytemuck::must_cast(words) }
    }
}

/// A header that has been read, or is to be written.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub(crate) version: u32,
    /// The map's kind and sizes. The layout's id is the image's checksum.
    pub(crate) layout: Layout,
    /// In a compact image, the bits of a node's days or of a skip's time.
    pub(crate) time_bits: u32,
}

impl Header {
    /// The header of a plain image.
    pub(crate) const fn plain(layout: Layout) -> Self {
        Self { version: PLAIN, layout, time_bits: 0 }
    }

    /// Reads the header at the front of `bytes`. If they are too short for it, the image is cut.
    #[inline]
    pub(crate) fn read(bytes: &[u8], newest_version: u32) -> Result<Self, ImageError> {
        check_label(bytes)?;
        let available_bytes = bytes.len() as u64;
        let cut = |len: usize| ImageError::Cut { needed_bytes: len as u64, available_bytes };
        let (&shared, rest) = bytes.split_first_chunk::<SHARED_LEN>().ok_or(cut(SHARED_LEN))?;
        let Fields { version, checksum, kind, places, links, details, .. } =
            Fields::swapped_if_big_endian(bytemuck::must_cast(shared));
        if version > newest_version {
            return Err(ImageError::NewerVersion { found: version, supported: newest_version });
        }
        let kind = match kind {
            0 => Kind::Portals,
            1 => Kind::Maze,
            _ => return Err(ImageError::BadHeader),
        };
        if version == 0 || places == 0 || places > links || links > MAX_LINKS {
            return Err(ImageError::BadHeader);
        }
        let time_bits = match version {
            PLAIN => 0,
            _ => u32::from_le_bytes(*rest.first_chunk().ok_or(cut(COMPACT_LEN))?),
        };
        let layout = Layout::new(kind, places, links, details, checksum);
        Ok(Self { version, layout, time_bits })
    }

    /// The bytes to write for the part that both formats share.
    pub(crate) fn shared_bytes(&self) -> [u8; SHARED_LEN] {
        let fields = Fields {
            label: bytemuck::must_cast(LABEL),
            version: self.version,
            checksum: self.layout.id(),
            kind: self.layout.kind() as u32,
            places: self.layout.places(),
            links: self.layout.links(),
            details: self.layout.details(),
        };
        bytemuck::must_cast(fields.swapped_if_big_endian())
    }

    /// The header's length in bytes.
    pub(crate) fn len(&self) -> usize {
        if self.version == PLAIN { SHARED_LEN } else { COMPACT_LEN }
    }

    /// Where the tables lie after the header, or `None` if `time_bits` is out of range.
    pub(crate) fn body(&self) -> Option<Body> {
        let compact_encodings = match self.version {
            PLAIN => None,
            _ => Some(self.layout.encodings(self.time_bits)?),
        };
        let extents = self.layout.tables();
        let mut body = Body::default();
        for (number, (table, &extent)) in body.tables.iter_mut().zip(&extents).enumerate() {
            let compact = compact_encodings.as_ref().and_then(|encodings| encodings.get(number));
            let encoding = compact.copied().unwrap_or(Encoding::plain(extent));
            *table = (body.words as u32, encoding);
            body.words += encoding.words(extent.records);
        }
        Some(body)
    }

    /// The index in the words that follow this header.
    pub(super) fn index<'a>(&self, body: &'a [u32]) -> Index<'a, AnyWidth<'a>> {
        Index::new(self.layout, AnyWidth::new(body, self.body().unwrap_or_default().tables))
    }

    /// The length of an image whose tables have this many `words`. It fails if fewer bytes than
    /// that are `available`.
    #[inline]
    pub(crate) fn image_len(&self, words: u64, available: usize) -> Result<usize, ImageError> {
        let needed_bytes = self.len() as u64 + 4 * words;
        let available_bytes = available as u64;
        if needed_bytes > available_bytes {
            return Err(ImageError::Cut { needed_bytes, available_bytes });
        }
        Ok(needed_bytes as usize)
    }
}

/// Where the tables lie in the words after the header.
#[derive(Default)]
pub(crate) struct Body {
    /// Each table's first word and its encoding.
    pub(crate) tables: [(u32, Encoding); TABLES],
    /// The words of all tables together.
    pub(crate) words: u64,
}

/// Checks as much of the label as `bytes` hold, so that a short file of another kind is reported as
/// no image, and not as a cut one.
#[inline]
pub(crate) fn check_label(bytes: &[u8]) -> Result<(), ImageError> {
    let label = bytes.get(..LABEL.len()).unwrap_or(bytes);
    let filled_with = |filler| label.iter().all(|&byte| byte == filler);
    if label.iter().zip(LABEL).all(|(&byte, expected)| byte == expected) {
        Ok(())
    } else if filled_with(0xff) || filled_with(0) {
        Err(ImageError::Erased)
    } else {
        Err(ImageError::WrongLabel)
    }
}
