//! Lines of decimal numbers, written several times faster than `fmt` would write them.

use farwalk_core::Fate;
use farwalk_core::text::write_decimal;

/// The digits of the largest `u64`, and one separator.
const MAX_BYTES_PER_NUMBER: usize = 20 + 1;

/// A reusable buffer of output text.
#[derive(Default)]
pub struct Lines {
    /// The text, and then spare bytes, since `write_decimal` stores eight digits at a time.
    buffer: Vec<u8>,
    len: usize,
}

impl Lines {
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends a line for each place or count.
    #[inline]
    pub fn push_numbers(&mut self, numbers: &[impl Copy + Into<u64>]) {
        self.push_separated(numbers.iter().map(|&number| (number.into(), b'\n')));
    }

    /// Appends a line for each wait: its steps, or `never`.
    pub fn push_waits(&mut self, waits: &[Option<u64>]) {
        const NEVER: &[u8] = b"never\n";
        for wait in waits {
            if let Some(steps) = *wait {
                self.push_numbers(&[steps]);
            } else {
                self.spare(NEVER.len()).copy_from_slice(NEVER);
                self.len += NEVER.len();
            }
        }
    }

    /// Appends a line `LEAD CYCLE` for each fate.
    pub fn push_fates(&mut self, fates: &[Fate]) {
        for fate in fates {
            self.push_separated([(fate.lead, b' '), (fate.cycle, b'\n')]);
        }
    }

    /// Appends a part of a trail's line. The last part ends the line, and must not be empty.
    #[inline]
    pub fn push_trail(&mut self, places: &[u32], is_last_part: bool) {
        self.push_separated(places.iter().map(|&place| (place.into(), b' ')));
        if is_last_part {
            self.buffer[self.len - 1] = b'\n';
        }
    }

    /// Appends a row of a table, with tabs between its cells.
    #[inline]
    pub fn push_row(&mut self, cells: [u64; 4]) {
        self.push_separated(cells.into_iter().zip(*b"\t\t\t\n"));
    }

    /// Appends numbers, each with the byte that follows it.
    #[inline(always)]
    fn push_separated<I>(&mut self, numbers: I)
    where
        I: IntoIterator<Item = (u64, u8), IntoIter: ExactSizeIterator>,
    {
        let numbers = numbers.into_iter();
        let spare = self.spare(numbers.len() * MAX_BYTES_PER_NUMBER);
        let mut written = 0;
        for (number, separator) in numbers {
            let field = &mut spare[written..][..MAX_BYTES_PER_NUMBER];
            let digits = write_decimal(number, field.first_chunk_mut().expect("the digits fit"));
            field[digits] = separator;
            written += digits + 1;
        }
        self.len += written;
    }

    /// The next `len` bytes after the text. The buffer grows to hold them.
    #[inline]
    fn spare(&mut self, len: usize) -> &mut [u8] {
        if self.buffer.len() < self.len + len {
            self.buffer.resize(self.len + len, 0);
        }
        &mut self.buffer[self.len..][..len]
    }
}
