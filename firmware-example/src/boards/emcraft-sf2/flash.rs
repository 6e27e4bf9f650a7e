//! The S25FL128S flash chip, in its version with 64 KiB sectors and 256-byte pages.

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};

use super::spi::Spi;

const CAPACITY: usize = 16 << 20;
/// Bytes that are programmed past the end of a page would wrap round to its start.
const PAGE_LEN: usize = 256;

const PROGRAM_PAGE: u8 = 0x02;
const READ: u8 = 0x03;
const DISABLE_WRITE: u8 = 0x04;
const READ_STATUS: u8 = 0x05;
const ENABLE_WRITE: u8 = 0x06;
const CLEAR_STATUS: u8 = 0x30;
/// Erases 64 KiB. The command for 4 KiB works only in the 128 KiB at one end of the real chip.
const ERASE_SECTOR: u8 = 0xd8;

const STATUS_BUSY: u8 = 1 << 0;
const STATUS_WRITE_ENABLED: u8 = 1 << 1;
/// An erase or a write has failed. The chip then stays busy until the status is cleared.
const STATUS_FAILED: u8 = 0b11 << 5;

/// The whole chip. It is idle between calls.
pub struct Flash(Spi);

impl Flash {
    pub(super) fn new(spi: Spi) -> Self {
        let mut flash = Self(spi);
        // An erase from before a reset of the CPU may still be running. Its outcome is of no use.
        let _ = flash.wait_until_idle();
        flash
    }

    /// Erases or programs, and waits for the outcome.
    fn change(&mut self, command: u8, address: u32, data: &[u8]) -> Result<(), NorFlashErrorKind> {
        self.send(ENABLE_WRITE);
        if self.status() & STATUS_WRITE_ENABLED == 0 {
            return Err(NorFlashErrorKind::Other);
        }
        self.0.transact(&addressed(command, address), data, &mut []);
        self.wait_until_idle()
    }

    fn wait_until_idle(&mut self) -> Result<(), NorFlashErrorKind> {
        loop {
            let status = self.status();
            if status & STATUS_FAILED != 0 {
                self.send(CLEAR_STATUS);
                self.send(DISABLE_WRITE);
                return Err(NorFlashErrorKind::Other);
            }
            if status & STATUS_BUSY == 0 {
                return Ok(());
            }
        }
    }

    fn status(&mut self) -> u8 {
        let mut status = [0];
        self.0.transact(&[READ_STATUS], &[], &mut status);
        status[0]
    }

    fn send(&mut self, command: u8) {
        self.0.transact(&[command], &[], &mut []);
    }
}

/// A command, followed by its address in three bytes.
fn addressed(command: u8, address: u32) -> [u8; 4] {
    let [_, high, middle, low] = address.to_be_bytes();
    [command, high, middle, low]
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, mut offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len())?;
        for piece in bytes.chunks_mut(Spi::MAX_LEN - addressed(READ, offset).len()) {
            self.0.transact(&addressed(READ, offset), &[], piece);
            offset += piece.len() as u32;
        }
        Ok(())
    }

    fn capacity(&self) -> usize {
        CAPACITY
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = 64 << 10;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to)?;
        for sector in (from..to).step_by(Self::ERASE_SIZE) {
            self.change(ERASE_SECTOR, sector, &[])?;
        }
        Ok(())
    }

    fn write(&mut self, mut offset: u32, mut bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len())?;
        while !bytes.is_empty() {
            let left_in_page = PAGE_LEN - offset as usize % PAGE_LEN;
            let (piece, rest) = bytes.split_at(bytes.len().min(left_in_page));
            self.change(PROGRAM_PAGE, offset, piece)?;
            bytes = rest;
            offset += piece.len() as u32;
        }
        Ok(())
    }
}
