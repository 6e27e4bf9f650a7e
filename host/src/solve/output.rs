//! Standard output. Every command writes it through here, so all report a failure alike.

use std::io::{self, BufWriter, Write};

use farwalk_core::Fate;
use farwalk_core::text::write_decimal;

use crate::failure::{Failure, Outcome};

const BUFFER_LEN: usize = 64 << 10;

/// Standard output behind a buffer.
pub type Output = BufWriter<Stdout>;

/// Lends `contents` a buffered standard output, and then flushes it.
pub fn print(contents: impl FnOnce(&mut Output) -> io::Result<()>) -> Outcome {
    let mut output = BufWriter::with_capacity(BUFFER_LEN, Stdout);
    contents(&mut output).and_then(|()| output.flush()).map_err(Failure::of_output)
}

/// Writes the bytes at once, with no buffer.
pub fn write(bytes: &[u8]) -> Outcome {
    Stdout.write_all(bytes).map_err(Failure::of_output)
}

/// Standard output with no buffer.
pub struct Stdout;

impl Write for Stdout {
    /// `io::Stdout` would search the bytes for a line feed, and would report success if the
    /// descriptor is not open for writing.
    #[cfg(unix)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(io::stdout(), bytes)?)
    }

    /// A Windows console needs UTF-16, which `io::Stdout` gives it.
    #[cfg(not(unix))]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(bytes)?;
        stdout.flush()?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The digits of the largest `u64`.
const MOST_DIGITS: usize = 20;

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
