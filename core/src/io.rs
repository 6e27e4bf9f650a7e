//! The one thing that `embedded-io` does not do without a panic.

use embedded_io::Write;

/// `Write::write_all`, except that a writer which takes nothing gives `Ok(false)`.
pub(crate) fn write_all<W: Write>(output: &mut W, mut bytes: &[u8]) -> Result<bool, W::Error> {
    while !bytes.is_empty() {
        match output.write(bytes)? {
            0 => return Ok(false),
            written => bytes = bytes.get(written..).unwrap_or_default(),
        }
    }
    Ok(true)
}
