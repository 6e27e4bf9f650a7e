//! Bit-packed records: each field has any number of bits, with no gap between fields or records.
//!
//! A table is a string of bits, from the lowest of its first word on. Fields of 32 bits each make
//! a plain table, so this describes both formats of an image.

use crate::base::table::Extent;

/// A field of this many bits lies within four bytes, wherever in the first it begins.
pub(super) const NARROW_BITS: u8 = 25;

/// The bits that it takes to hold `largest`.
pub(crate) fn bits_for(largest: impl Into<u64>) -> u8 {
    (u64::BITS - largest.into().leading_zeros()) as u8
}

/// How the records of one table are encoded.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(crate) struct Encoding {
    /// The bits of each field, from 0 to 32.
    widths: [u8; 4],
    /// The bits of a record.
    stride: u8,
    /// How far the fourth field is rotated left when stored, which brings a flag down from its
    /// top bit.
    rotation: u8,
}

/// The position of a bit in a table: a word, and a bit `within` it.
#[derive(Clone, Copy)]
pub(super) struct Bit {
    pub(super) word: u32,
    pub(super) within: u32,
}

impl Encoding {
    /// The most words that a record or two neighbours lie across.
    pub(super) const MOST_WORDS: usize = 5;

    pub(crate) fn new(widths: [u8; 4]) -> Self {
        let [first, second, third, fourth] = widths;
        Self { widths, stride: first + second + third + fourth, rotation: 0 }
    }

    /// The encoding of records that have one field.
    pub(crate) fn single(width: u8) -> Self {
        Self::new([width, 0, 0, 0])
    }

    /// Says that the fourth field's top bit is a flag. It is stored as the field's lowest bit.
    pub(crate) fn with_flag(self) -> Self {
        Self { rotation: 1, ..self }
    }

    /// The encoding that gives each field a whole word.
    pub(crate) fn plain(table: Extent) -> Self {
        let width = |field| if field < table.fields { 32 } else { 0 };
        Self::new([width(0), width(1), width(2), width(3)])
    }

    /// The bits of each field. Returned by value, all four take one load.
    #[inline(always)]
    pub(super) fn widths(&self) -> [u8; 4] {
        self.widths
    }

    #[inline(always)]
    pub(super) fn stride(&self) -> u32 {
        self.stride.into()
    }

    /// Whether each field lies within the four bytes from its first on, except that the first of
    /// several may reach a fifth.
    pub(super) fn has_narrow_fields(&self) -> bool {
        let [first, second, third, fourth] = self.widths;
        let are_whole_bytes = (first | second | third | fourth) % 8 == 0;
        let has_one_field = first == self.stride;
        let widest = if has_one_field { first } else { second.max(third).max(fourth) };
        are_whole_bytes || widest <= NARROW_BITS
    }

    /// Moves a flag in the stored fourth field back to its top bit.
    #[inline(always)]
    pub(super) fn unrotated(&self, fourth_field: u32) -> u32 {
        fourth_field.rotate_right(self.rotation.into())
    }

    /// How many words a table of this many records takes.
    pub(crate) fn words(&self, records: u32) -> u64 {
        (u64::from(records) * u64::from(self.stride)).div_ceil(32)
    }

    /// Where a record starts. It counts in groups of 32 records, which fill whole words, so that no
    /// product needs more than 32 bits.
    #[inline(always)]
    pub(super) fn start_of(&self, offset: u32) -> Bit {
        let stride = u32::from(self.stride);
        let words = (offset / 32).wrapping_mul(stride);
        let bits = offset % 32 * stride;
        Bit { word: words.wrapping_add(bits / 32), within: bits % 32 }
    }

    /// The record that begins at bit `within` of `words`, with zeros after its last field.
    pub(super) fn fields(&self, words: &[u32], mut within: u32) -> [u32; 4] {
        let mut fields = [0; 4];
        for (to, &width) in fields.iter_mut().zip(&self.widths) {
            *to = field(words, Bit { word: 0, within }, width);
            within += u32::from(width);
        }
        let [first, second, third, fourth] = fields;
        [first, second, third, self.unrotated(fourth)]
    }

    /// Writes a record into a table that is all zeros there, dropping the bits that do not fit.
    pub(crate) fn write(&self, table: &mut [u32], offset: u32, record: impl Iterator<Item = u32>) {
        let Bit { word, mut within } = self.start_of(offset);
        let rotations = [0, 0, 0, self.rotation];
        for ((field, width), rotation) in record.zip(self.widths).zip(rotations) {
            let kept = u64::from(field.rotate_left(rotation.into())) & ((1 << width) - 1);
            let shifted = kept << (within % 32);
            let words = table.iter_mut().skip(word as usize + within as usize / 32);
            for (word, part) in words.zip([shifted as u32, (shifted >> 32) as u32]) {
                *word |= part.to_le();
            }
            within += u32::from(width);
        }
    }
}

/// Reads `width` bits from `start` on, where `start.within` may be 32 or more. Past the last word
/// it reads zeros.
#[inline(always)]
pub(super) fn field(words: &[u32], start: Bit, width: u8) -> u32 {
    let (low, high) = match words.get(start.word.wrapping_add(start.within / 32) as usize..) {
        Some(&[low, high, ..]) => (low, high),
        Some(&[low]) => (low, 0),
        _ => (0, 0),
    };
    let both = u64::from(u32::from_le(high)) << 32 | u64::from(u32::from_le(low));
    (both >> (start.within % 32)) as u32 & mask(width)
}

/// A mask of the lowest `width` bits, from 0 to 32.
#[inline(always)]
pub(super) fn mask(width: u8) -> u32 {
    !u32::MAX.unbounded_shl(width.into())
}
