//! Standard output, buffered.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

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
