//! The one thing that `embedded-io` does not do without a panic.

use embedded_io::{Error, ErrorKind, Write};

/// `Write::write_all`, except that a writer which takes nothing gives `Ok(false)`, and one that is
/// interrupted is asked again.
pub(crate) fn write_all<W: Write>(output: &mut W, mut bytes: &[u8]) -> Result<bool, W::Error> {
    while !bytes.is_empty() {
        match output.write(bytes) {
            Ok(0) => return Ok(false),
            Ok(written) => bytes = bytes.get(written..).unwrap_or_default(),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(true)
}
