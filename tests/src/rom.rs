//! A flash chip to read from, which is as strict as a driver may be.

use farwalk_core::embedded_storage::nor_flash::{self, ErrorType, NorFlashErrorKind, ReadNorFlash};

/// Reads whole, aligned units of `UNIT` bytes, and counts them.
pub struct Rom<const UNIT: usize> {
    pub bytes: Vec<u8>,
    pub reads: usize,
    pub bytes_read: usize,
    pub longest_read: usize,
    /// The read with this many before it fails, and leaves rubbish in the buffer.
    pub failing_read: Option<usize>,
}

impl<const UNIT: usize> Rom<UNIT> {
    pub fn new(contents: &[u8]) -> Self {
        let mut bytes = contents.to_vec();
        bytes.resize(contents.len().next_multiple_of(UNIT), 0xff);
        Self { bytes, reads: 0, bytes_read: 0, longest_read: 0, failing_read: None }
    }
}

impl<const UNIT: usize> ErrorType for Rom<UNIT> {
    type Error = NorFlashErrorKind;
}

impl<const UNIT: usize> ReadNorFlash for Rom<UNIT> {
    const READ_SIZE: usize = UNIT;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), NorFlashErrorKind> {
        nor_flash::check_read(self, offset, bytes.len())?;
        self.reads += 1;
        if self.failing_read == Some(self.reads - 1) {
            bytes.fill(1);
            return Err(NorFlashErrorKind::Other);
        }
        self.bytes_read += bytes.len();
        self.longest_read = self.longest_read.max(bytes.len());
        bytes.copy_from_slice(&self.bytes[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}
