//! Records whose fields have any number of bits, with no gap between them.
//!
//! A table is a string of bits, from the lowest of its first word on. Fields of 32 bits each make
//! a plain table, so this describes both formats of an image.

use crate::ground::table::Extent;

/// The bits that it takes to hold `largest`.
pub(crate) fn bits_for(largest: impl Into<u64>) -> u8 {
    (u64::BITS - largest.into().leading_zeros()) as u8
}

/// How the records of one table are packed.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(crate) struct Packing {
    /// The bits of each field, from 0 to 32.
    widths: [u8; 4],
    /// The bits of a record.
    stride: u8,
    /// How far the last field is rotated left, which brings a flag down from its top bit.
    rotation: u8,
}

/// A bit of a table.
#[derive(Clone, Copy)]
pub(crate) struct Bit {
    pub(crate) word: u32,
    pub(crate) within: u32,
}

impl Packing {
    /// The most words that a record or two neighbours lie across.
    #[cfg(feature = "flash")]
    pub(super) const MOST_WORDS: usize = 5;

    pub(crate) fn new(widths: [u8; 4]) -> Self {
        let [first, second, third, fourth] = widths;
        Self { widths, stride: first + second + third + fourth, rotation: 0 }
    }

    pub(crate) fn single(width: u8) -> Self {
        Self::new([width, 0, 0, 0])
    }

    /// For a fourth field whose top bit is a flag, which is then stored as its lowest.
    pub(crate) fn with_flag(self) -> Self {
        Self { rotation: 1, ..self }
    }

    pub(crate) fn plain(table: Extent) -> Self {
        let width = |field| if field < table.fields { 32 } else { 0 };
        Self::new([width(0), width(1), width(2), width(3)])
    }

    #[cfg(feature = "flash")]
    pub(super) fn stride(&self) -> u32 {
        self.stride.into()
    }

    /// The words of a table of this many records.
    pub(crate) fn words(&self, records: u32) -> u64 {
        (u64::from(records) * u64::from(self.stride)).div_ceil(32)
    }

    #[inline(always)]
    pub(super) fn first_field_mask(&self) -> u32 {
        let [width, ..] = self.widths;
        mask(width)
    }

    /// Where a record starts. Every 32 records fill whole words, which keeps this within 32 bits.
    #[inline(always)]
    pub(crate) fn start_of(&self, offset: u32) -> Bit {
        let stride = u32::from(self.stride);
        let (words, bits) = ((offset / 32).wrapping_mul(stride), offset % 32 * stride);
        Bit { word: words.wrapping_add(bits / 32), within: bits % 32 }
    }

    /// The record that begins at bit `start` of `words`.
    #[inline(always)]
    pub(super) fn record<const FIELDS: usize>(&self, words: &[u32], start: Bit) -> [u32; FIELDS] {
        let [first, second, third, fourth] = self.widths;
        let mut bits = Bits { words, next: start };
        // Spelt out, so that a caller pays only for the fields that it uses.
        let fields = [
            bits.take(first),
            bits.take_any(second),
            bits.take(third),
            bits.take(fourth).rotate_right(self.rotation.into()),
        ];
        fields.first_chunk().copied().unwrap_or([0; FIELDS])
    }

    /// [`record`](Self::record) for any table, in the least code. Zeros follow the last field.
    #[inline(never)]
    pub(super) fn fields(&self, words: &[u32], start: Bit) -> [u32; 4] {
        let (mut bits, mut fields) = (Bits { words, next: start }, [0; 4]);
        for (field, &width) in fields.iter_mut().zip(&self.widths) {
            *field = bits.take_any(width);
        }
        let [first, second, third, fourth] = fields;
        [first, second, third, fourth.rotate_right(self.rotation.into())]
    }

    /// The record of one field that begins at bit `start` of `words`, and the next.
    #[inline(always)]
    pub(super) fn neighbours(&self, words: &[u32], start: Bit) -> [u32; 2] {
        let mut bits = Bits { words, next: start };
        [bits.take(self.stride), bits.take(self.stride)]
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

/// Reads fields one after another. Past the last word there are zeros.
struct Bits<'a> {
    words: &'a [u32],
    /// Its `within` may run on past its `word`.
    next: Bit,
}

impl Bits<'_> {
    /// For a width from 1 to 32.
    #[inline(always)]
    fn take(&mut self, width: u8) -> u32 {
        let Bit { word, within } = self.next;
        self.next.within += u32::from(width);
        let (low, high) = match self.words.get(word.wrapping_add(within / 32) as usize..) {
            Some(&[low, high, ..]) => (low, high),
            rest => (last_word(rest), 0),
        };
        let both = u64::from(u32::from_le(high)) << 32 | u64::from(u32::from_le(low));
        (both >> (within % 32)) as u32 & mask(width)
    }

    /// For a width that may be 0.
    #[inline(always)]
    fn take_any(&mut self, width: u8) -> u32 {
        if width == 0 { 0 } else { self.take(width) }
    }
}

#[cold]
#[inline]
fn last_word(rest: Option<&[u32]>) -> u32 {
    rest.and_then(<[u32]>::first).copied().unwrap_or(0)
}

/// The lowest 1 to 32 bits.
#[inline(always)]
fn mask(width: u8) -> u32 {
    u32::MAX.wrapping_shr(32_u32.wrapping_sub(width.into()))
}
