//! A bit-packed index in memory.
//!
//! There are two ways to read a field. The *slow path* is [`field`], which reads any. The *fast
//! path* is for fields of up to 25 bits, which nearly all are: such a field lies within four bytes,
//! so it takes one unaligned load, a shift and a mask.

use core::fmt;

use super::dynamic::Dynamic;
use super::encoding::{Bit, Encoding, NARROW_BITS, field, mask};
use super::tables::{TABLES, Tables};
use crate::base::cpu;
use crate::base::limits::FAST;

/// The [`Storage`](super::Storage) of an [`AnyImage`](crate::AnyImage): fields of any width, in
/// memory. So it reads both formats, with one copy of each query's code.
#[derive(Clone, Copy)]
pub struct AnyWidth<'a> {
    words: &'a [u32],
    /// The same memory, for the fast path. It is empty if some table needs the slow path.
    bytes: &'a [u8],
    tables: [Table; TABLES],
    /// The mask of each table's first field.
    first_masks: [u32; TABLES],
    /// The masks of the other fields. Only one table of an index has several.
    later_masks: [u32; 3],
}

/// A table's first word, and its encoding.
type Table = (u32, Encoding);

impl<'a> AnyWidth<'a> {
    pub(crate) fn new(words: &'a [u32], tables: [Table; TABLES]) -> Self {
        let bytes = bytemuck::must_cast_slice(words);
        let mut this = Self { words, bytes, tables, first_masks: [0; TABLES], later_masks: [0; 3] };
        for (first_mask, (_, encoding)) in this.first_masks.iter_mut().zip(&tables) {
            let [first, later @ ..] = encoding.widths();
            *first_mask = mask(first);
            for (later_mask, width) in this.later_masks.iter_mut().zip(later) {
                *later_mask |= mask(width);
            }
            // The fast path counts bits in a `usize`.
            if !encoding.has_narrow_fields() || size_of_val(words) > usize::MAX / 8 {
                this.bytes = &[];
            }
        }
        this
    }

    pub(crate) fn as_dynamic(&self) -> Dynamic<'_> {
        Dynamic::new(&self.words, &self.tables)
    }

    #[inline(always)]
    fn table(&self, table: usize) -> &Table {
        let [first, ..] = &self.tables;
        self.tables.get(table).unwrap_or(first)
    }

    /// The `LEN` bytes from a record's first on, or `None` if the record needs the slow path.
    #[inline(always)]
    fn window<const LEN: usize>(
        &self,
        (first_word, encoding): &Table,
        offset: u32,
    ) -> Option<Window<'a, LEN>> {
        let before = (offset as usize).wrapping_mul(encoding.stride() as usize);
        let bit = before.wrapping_add((*first_word as usize).wrapping_mul(32));
        let bytes = self.bytes.get(bit / 8..bit / 8 + LEN)?.first_chunk()?;
        Some(Window { bytes, bit: bit as u32 % 8 })
    }

    /// Reads a record of one field. The other three values are zeros.
    #[inline(always)]
    fn one_field(&self, table_number: usize, offset: u32) -> [u32; 4] {
        let table @ (_, encoding) = self.table(table_number);
        let first_mask = self.first_field_mask(table_number);
        match self.window::<4>(table, offset) {
            Some(window) => [window.narrow() & first_mask, 0, 0, 0],
            None => [self.any_field(table, offset, 0, encoding.stride() as u8), 0, 0, 0],
        }
    }

    /// Reads a record that lies within `LEN` bytes. The compiler drops the fields that go unused.
    #[inline(always)]
    fn several_fields<const LEN: usize>(&self, table_number: usize, offset: u32) -> [u32; 4] {
        let table @ (_, encoding) = self.table(table_number);
        let first_mask = self.first_field_mask(table_number);
        let [first, second, third, fourth] = encoding.widths();
        let Some(mut window) = self.window::<LEN>(table, offset) else {
            let before_second = u32::from(first);
            let before_third = before_second + u32::from(second);
            let before_fourth = before_third + u32::from(third);
            return [
                self.any_field(table, offset, 0, first),
                self.any_field(table, offset, before_second, second),
                self.any_field(table, offset, before_third, third),
                encoding.unrotated(self.any_field(table, offset, before_fourth, fourth)),
            ];
        };
        let [second_mask, third_mask, fourth_mask] = self.later_masks;
        let is_narrow = first <= NARROW_BITS;
        [
            (if is_narrow { window.narrow() } else { window.wide() }) & first_mask,
            window.skip(first).narrow() & second_mask,
            window.skip(second).narrow() & third_mask,
            encoding.unrotated(window.skip(third).narrow() & fourth_mask),
        ]
    }

    /// The slow path: reads the field of `width` bits that has `before` bits before it in its
    /// record.
    #[cold]
    #[inline(never)] // Inlined, it adds instructions to the fast path on a Cortex-M.
    fn any_field(
        &self,
        (first_word, encoding): &Table,
        offset: u32,
        before: u32,
        width: u8,
    ) -> u32 {
        let Bit { word, within } = encoding.start_of(offset);
        field(
            self.words,
            Bit { word: first_word.wrapping_add(word), within: within + before },
            width,
        )
    }
}

/// Reads the fields of a record one after another.
struct Window<'a, const LEN: usize> {
    bytes: &'a [u8; LEN],
    bit: u32,
}

impl<const LEN: usize> Window<'_, LEN> {
    /// A word whose lowest [`NARROW_BITS`] bits are the next ones of the record.
    #[inline(always)]
    fn narrow(&self) -> u32 {
        // `LEN - 3` is a power of two. The remainder changes no value, but lets the compiler drop
        // the bounds check.
        let from_first = self.bytes.get(self.bit as usize / 8 % (LEN - 3)..);
        let word = from_first.and_then(<[u8]>::first_chunk).copied().unwrap_or_default();
        u32::from_le_bytes(word) >> (self.bit % 8)
    }

    /// The first 32 bits of the record.
    #[inline(always)]
    fn wide(&self) -> u32 {
        let fifth_byte = self.bytes.get(4).copied().unwrap_or(0);
        // The shift is split in two, since one shift by all 32 bits would overflow.
        self.narrow() | u32::from(fifth_byte) << 24 << (8 - self.bit % 8)
    }

    /// Moves on past a field.
    #[inline(always)]
    fn skip(&mut self, width: u8) -> &Self {
        self.bit += u32::from(width);
        self
    }
}

impl Tables for AnyWidth<'_> {
    const HAS_CHEAP_READS: bool = FAST;

    #[inline(always)]
    fn record<const FIELDS: usize>(&self, table_number: usize, offset: u32) -> [u32; FIELDS] {
        // The last field begins within 8 or 16 bytes, and its load takes up to 3 bytes more.
        let fields = match FIELDS {
            1 => self.one_field(table_number, offset),
            2 => self.several_fields::<11>(table_number, offset),
            _ => self.several_fields::<19>(table_number, offset),
        };
        fields.first_chunk().copied().unwrap_or([0; FIELDS])
    }

    #[inline(always)]
    fn neighbours(&self, table_number: usize, offset: u32) -> [u32; 2] {
        let table @ (_, encoding) = self.table(table_number);
        let first_mask = self.first_field_mask(table_number);
        let [width, ..] = encoding.widths();
        let Some(mut window) = self.window::<11>(table, offset) else {
            return [
                self.any_field(table, offset, 0, width),
                self.any_field(table, offset, width.into(), width),
            ];
        };
        [window.narrow() & first_mask, window.skip(width).narrow() & first_mask]
    }

    #[inline(always)]
    fn first_field_mask(&self, table: usize) -> u32 {
        self.first_masks.get(table).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn prefetch<const FIELDS: usize>(&self, table: usize, offset: u32) {
        if let Some(window) = self.window::<4>(self.table(table), offset) {
            cpu::prefetch(window.bytes);
        }
    }
}

impl fmt::Debug for AnyWidth<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyWidth").finish_non_exhaustive()
    }
}
