//! Standard output. Every command writes it through here, so all report a failure alike.

use std::io::{self, BufWriter, Write};

use crate::failure::{Failure, Outcome};

const BUFFER_LEN: usize = 64 << 10;

/// Standard output with a buffer.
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
    /// Writes to the descriptor directly. `io::Stdout` would search the bytes for a line feed, and
    /// would report success if the descriptor is not open for writing.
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
