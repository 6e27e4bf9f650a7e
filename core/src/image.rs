//! An index with a header, to be borrowed in place from a file or from flash. `IMAGE.md` gives
//! the bytes.

use core::fmt;

use bytemuck::{Pod, Zeroable};

use crate::index::Sizes;
use crate::{Index, MAX_LINKS, table};

const LABEL: [u8; 8] = *b"farwalk\0";

/// CRC-32 as in zlib and Ethernet.
pub(crate) static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

/// Little-endian.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    label: [u8; 8],
    version: u32,
    /// Of everything behind it.
    checksum: u32,
    sizes: Sizes,
}

/// An opened image: an index that was built elsewhere, and needs no arena.
///
/// ```
/// use farwalk_core::{Image, include_image};
///
/// let image = Image::open(include_image!("../../tests/golden/maze-v1.image"))?;
/// image.verify()?;
/// assert_eq!(image.index().as_maze().map(|maze| maze.room_after(6)), Some(3));
/// # Ok::<(), farwalk_core::ImageError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Image<'a> {
    version: u32,
    checksum: u32,
    checked_bytes: &'a [u8],
    index: Index<'a>,
}

impl<'a> Image<'a> {
    /// The format version that [`pack`](Self::pack) writes, and the newest that opens.
    pub const VERSION: u32 = 1;

    /// The image of an index, as two pieces to store one after the other. The same map gives the
    /// same bytes on every platform.
    ///
    /// ```
    /// # use farwalk_core::{Image, Kind, text::MapParser};
    /// # let mut arena = [0; 64];
    /// # let mut parser = MapParser::new(Kind::Maze, &mut arena);
    /// # parser.push(b"1 0 1 1")?;
    /// # let (index, _) = parser.finish()?;
    /// let (header, body) = Image::pack(index);
    /// let bytes = [header.as_ref(), body].concat();
    /// assert!(bytes.starts_with(b"farwalk"));
    /// # Ok::<(), farwalk_core::text::TextError>(())
    /// ```
    pub fn pack<I: Into<Index<'a>>>(index: I) -> (impl AsRef<[u8]> + use<I>, &'a [u8]) {
        let index = index.into();
        let (sizes, words) = index.parts();
        let header = Header {
            label: LABEL,
            version: Self::VERSION.to_le(),
            checksum: checksum(&index).to_le(),
            sizes: little_endian(sizes),
        };
        (
            bytemuck::must_cast::<_, [u8; size_of::<Header>()]>(header),
            bytemuck::must_cast_slice(words),
        )
    }

    /// Borrows the image at the front of `bytes`, in constant time. Whatever follows is ignored.
    /// They must start at a multiple of 4, which a `Vec<u8>` does not promise and `[u32]` does.
    ///
    /// Only the header is checked. A damaged index gives wrong answers until
    /// [`verify`](Self::verify) finds it out, but never a panic or an endless loop.
    ///
    /// # Errors
    ///
    /// Every [`ImageError`] but [`Damaged`](ImageError::Damaged).
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImageError> {
        check_label(bytes)?;
        let cut =
            |needed_bytes| ImageError::Cut { needed_bytes, available_bytes: bytes.len() as u64 };
        let (&header, body) = bytes
            .split_first_chunk::<{ size_of::<Header>() }>()
            .ok_or(cut(size_of::<Header>() as u64))?;
        let header: Header = bytemuck::must_cast(header);
        let (version, sizes) = (u32::from_le(header.version), little_endian(header.sizes));
        if version > Self::VERSION {
            return Err(ImageError::NewerVersion { found: version, supported: Self::VERSION });
        }
        let possible = (1..=sizes.links).contains(&sizes.places) && sizes.links <= MAX_LINKS;
        if version == 0 || sizes.kind().is_none() || !possible {
            return Err(ImageError::BadHeader);
        }

        let body_len = sizes.len() * size_of::<u32>() as u64;
        let body = usize::try_from(body_len).ok().and_then(|len| body.get(..len));
        let body = body.ok_or(cut(size_of::<Header>() as u64 + body_len))?;
        let words = bytemuck::try_cast_slice(body).map_err(|_| ImageError::Misaligned)?;
        let checked = core::mem::offset_of!(Header, sizes)..size_of::<Header>() + body.len();
        Ok(Self {
            version,
            checksum: u32::from_le(header.checksum),
            checked_bytes: bytes.get(checked).unwrap_or_default(),
            index: Index::view(sizes, words).ok_or(ImageError::BadHeader)?,
        })
    }

    /// Reads the whole image and compares its checksum. This links in a table of 1 KiB.
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`].
    pub fn verify(&self) -> Result<(), ImageError> {
        self.verify_with(|bytes| CRC.checksum(bytes))
    }

    /// [`verify`](Self::verify) with the caller's CRC-32 (ISO-HDLC, as in zlib), such as a
    /// chip's CRC unit.
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`].
    pub fn verify_with(&self, crc32: impl FnOnce(&[u8]) -> u32) -> Result<(), ImageError> {
        let (stored, computed) = (self.checksum, crc32(self.checked_bytes));
        if stored == computed { Ok(()) } else { Err(ImageError::Damaged { stored, computed }) }
    }

    /// The index, to query.
    pub fn index(&self) -> Index<'a> {
        self.index
    }

    /// The format version that it was written in.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The CRC-32 in its header, which a device also uses to name the map.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Its length, header included.
    pub fn size_in_bytes(&self) -> usize {
        size_of::<Header>() + self.index.size_in_bytes()
    }
}

impl fmt::Debug for Image<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("index", &self.index).finish_non_exhaustive()
    }
}

/// Goes by as much of the label as there is, so that a short file is named for what it is.
fn check_label(bytes: &[u8]) -> Result<(), ImageError> {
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

/// The checksum that the image of this index has.
pub(crate) fn checksum(index: &Index<'_>) -> u32 {
    let (sizes, words) = index.parts();
    let mut digest = CRC.digest();
    digest.update(bytemuck::must_cast_slice(&[little_endian(sizes)]));
    digest.update(bytemuck::must_cast_slice(words));
    digest.finalize()
}

fn little_endian(mut sizes: Sizes) -> Sizes {
    table::swap_if_big_endian(bytemuck::must_cast_slice_mut(core::slice::from_mut(&mut sizes)));
    sizes
}

/// Why an image does not open or verify.
// This is also a wire message: append variants, and never change one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum ImageError {
    /// Where the label should be, all bits are ones or all are zeros, as in erased flash.
    Erased,
    /// The bytes are something else than an image.
    WrongLabel,
    /// The version `found` is above the newest `supported`.
    NewerVersion { found: u32, supported: u32 },
    /// The image goes on past the end of the bytes.
    Cut { needed_bytes: u64, available_bytes: u64 },
    /// The bytes do not start at a multiple of 4. [`include_image!`](crate::include_image) sees
    /// to that.
    Misaligned,
    /// No map has the version, kind or sizes in the header.
    BadHeader,
    /// The checksum `stored` in the header is not the one `computed` from the bytes.
    Damaged { stored: u32, computed: u32 },
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Erased => f.write_str("there is no image, only erased memory"),
            Self::WrongLabel => f.write_str("this is not a farwalk image"),
            Self::NewerVersion { found, supported } => write!(
                f,
                "the image has format version {found}, but this farwalk reads only up to \
                 {supported}; upgrade it, or pack the map again",
            ),
            Self::Cut { needed_bytes, available_bytes } => write!(
                f,
                "the image is cut short: it needs {needed_bytes} bytes, but has {available_bytes}",
            ),
            Self::Misaligned => f.write_str("the image does not start at a multiple of 4 bytes"),
            Self::BadHeader => f.write_str("the image's header is damaged"),
            Self::Damaged { stored, computed } => write!(
                f,
                "the image is damaged: its checksum is {computed:08x}, but should be {stored:08x}",
            ),
        }
    }
}

impl core::error::Error for ImageError {}

/// `include_bytes!`, aligned for [`Image::open`]. It gives a `&'static [u8]`.
#[macro_export]
macro_rules! include_image {
    ($path:expr $(,)?) => {{
        #[repr(C, align(4))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        static IMAGE: &Aligned<[u8]> = &Aligned(*::core::include_bytes!($path));
        &IMAGE.0
    }};
}
