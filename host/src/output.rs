//! Standard output, buffered.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use farwalk_core::text::write_decimal;

use crate::failure::{Failure, Outcome};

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

    pub fn push<const N: usize>(&mut self, bytes: &[u8; N]) {
        *self.free_after(self.len) = *bytes;
        self.len += N;
    }

    /// Appends numbers, each with the byte that ends it.
    #[inline]
    pub fn extend(&mut self, numbers: impl IntoIterator<Item = (u64, u8)>) {
        // A local length stays in a register.
        let mut len = self.len;
        for (number, end) in numbers {
            let free = self.free_after::<21>(len);
            let digits = write_decimal(number, free.first_chunk_mut().expect("20 is below 21"));
            free[digits] = end;
            len += digits + 1;
        }
        self.len = len;
    }

    #[inline]
    fn free_after<const N: usize>(&mut self, len: usize) -> &mut [u8; N] {
        if self.buffer.len() < len + N {
            self.buffer.resize(len + 4096, 0);
        }
        self.buffer[len..].first_chunk_mut().expect("the buffer has just grown")
    }
}
