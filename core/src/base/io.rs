//! Helpers for `embedded-io`, whose own `write_all` can panic and does not retry.

use embedded_io::{Error, ErrorKind, Write};

/// `Write::write_all`, except that a writer which takes nothing gives `Ok(false)`, and one that is
/// interrupted is asked again.
pub(crate) fn write_all<W: Write>(output: &mut W, mut bytes: &[u8]) -> Result<bool, W::Error> {
    while !bytes.is_empty() {
        match uninterrupted(|| output.write(bytes))? {
            0 => return Ok(false),
            written => bytes = bytes.get(written..).unwrap_or_default(),
        }
    }
    Ok(true)
}

/// Tries again for as long as something interrupts the call.
#[inline]
pub(crate) fn uninterrupted<T, E: Error>(mut call: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
