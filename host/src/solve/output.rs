//! Standard output, buffered.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use farwalk_core::text::write_decimal;

use crate::failure::{Failure, Outcome};

/// Of a `u64`.
const MOST_DIGITS: usize = 20;

pub type Output = BufWriter<StdoutLock<'static>>;

pub fn open() -> Output {
    BufWriter::with_capacity(64 << 10, io::stdout().lock())
}

/// Runs something that only prints, and flushes.
pub fn print(write: impl FnOnce(&mut Output) -> io::Result<()>) -> Outcome {
    let mut output = open();
    write(&mut output).and_then(|()| output.flush()).map_err(Failure::of_output)
}

/// Writes one line of items, with a space between them.
pub fn line(output: &mut Output, items: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
    let mut separator = "";
    for item in items {
        write!(output, "{separator}{item}")?;
        separator = " ";
    }
    writeln!(output)
}

/// Prints and flushes.
pub fn write(bytes: &[u8]) -> Outcome {
    let mut output = io::stdout().lock();
    output.write_all(bytes).and_then(|()| output.flush()).map_err(Failure::of_output)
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

    pub fn push(&mut self, bytes: &[u8]) {
        self.free(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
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
