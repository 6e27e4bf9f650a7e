//! Standard output, buffered.

use std::io::{self, BufWriter, StdoutLock, Write};

use farwalk_core::Fate;
use farwalk_core::text::write_decimal;

use crate::failure::{Failure, Outcome};

/// Of a `u64`.
const MOST_DIGITS: usize = 20;

pub type Output = BufWriter<StdoutLock<'static>>;

/// Runs something that only prints, and flushes.
pub fn print(write: impl FnOnce(&mut Output) -> io::Result<()>) -> Outcome {
    let mut output = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    write(&mut output).and_then(|()| output.flush()).map_err(Failure::of_output)
}

/// Prints at once. `io::stdout` would first search the bytes for the end of a line.
pub fn write(bytes: &[u8]) -> Outcome {
    let output = same_file::Handle::stdout();
    output.and_then(|output| output.as_file().write_all(bytes)).map_err(Failure::of_output)
}

/// Text that is mostly numbers, which `fmt` would write several times slower.
#[derive(Default)]
pub struct Text {
    /// Longer than the text, so that digits can be stored eight at a time.
    buffer: Vec<u8>,
    len: usize,
}

impl Text {
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends a line for each place or count.
    #[inline]
    pub fn numbers(&mut self, numbers: &[impl Copy + Into<u64>]) {
        self.extend(numbers.iter().map(|&number| (number.into(), b'\n')));
    }

    pub fn untils(&mut self, untils: &[Option<u64>]) {
        const NEVER: &[u8] = b"never\n";
        for until in untils {
            if let Some(steps) = *until {
                self.numbers(&[steps]);
            } else {
                self.free(NEVER.len()).copy_from_slice(NEVER);
                self.len += NEVER.len();
            }
        }
    }

    pub fn fate(&mut self, Fate { lead, cycle }: Fate) {
        self.extend([(lead, b' '), (cycle, b'\n')]);
    }

    /// Appends numbers, each with the byte that ends it.
    #[inline(always)]
    pub fn extend<I>(&mut self, numbers: I)
    where
        I: IntoIterator<Item = (u64, u8), IntoIter: ExactSizeIterator>,
    {
        let numbers = numbers.into_iter();
        let (free, mut len) = (self.free(numbers.len() * (MOST_DIGITS + 1)), 0);
        for (number, end) in numbers {
            let next = &mut free[len..][..MOST_DIGITS + 1];
            let digits = write_decimal(number, next.first_chunk_mut().expect("the digits fit"));
            next[digits] = end;
            len += digits + 1;
        }
        self.len += len;
    }

    /// Turns the byte that ends the last number into a line feed.
    pub fn end_line(&mut self) {
        self.buffer[self.len - 1] = b'\n';
    }

    /// This many bytes after the text.
    #[inline]
    fn free(&mut self, len: usize) -> &mut [u8] {
        if self.buffer.len() < self.len + len {
            self.buffer.resize(self.len + len, 0);
        }
        &mut self.buffer[self.len..][..len]
    }
}
