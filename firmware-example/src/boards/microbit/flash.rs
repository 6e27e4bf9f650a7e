//! The image region of the nRF51's own flash, for which the HAL has no driver.

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_write,
};
use nrf51_pac::NVMC;

use crate::region::Region;

/// The image region, erased and written through the flash controller (NVMC). Offsets count from
/// the region's start.
///
/// The CPU stalls for 22 ms while a page is erased, so the UART must be quiet meanwhile.
pub struct Flash {
    region: Region,
    nvmc: NVMC,
}

impl Flash {
    pub(super) fn new(nvmc: NVMC) -> Self {
        // There is only one `NVMC`, and so only one `Flash`.
        Self { region: Region::new(), nvmc }
    }

    /// Returns the region as plain memory, which can then no longer be written.
    pub fn into_bytes(self) -> &'static [u8] {
        self.region.into_bytes()
    }

    fn wait_until_ready(&self) {
        while self.nvmc.ready.read().ready().is_busy() {}
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = Region::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.region.read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.region.capacity()
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = size_of::<u32>();
    const ERASE_SIZE: usize = 1024;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to)?;
        // The field `wen` is the flash's mode: `een` for erasing, `wen` for writing, `ren` for
        // reading only.
        self.nvmc.config.write(|config| config.wen().een());
        for offset in (from..to).step_by(Self::ERASE_SIZE) {
            let page = self.region.pointer_to(offset).addr() as u32;
            // SAFETY: the page is inside the region, which nothing else refers to.
            self.nvmc.erasepage().write(|address| unsafe { address.bits(page) });
            self.wait_until_ready();
        }
        self.nvmc.config.write(|config| config.wen().ren());
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len())?;
        self.nvmc.config.write(|config| config.wen().wen());
        let first = self.region.pointer_to(offset).cast::<u32>();
        for (number, &word) in bytes.as_chunks().0.iter().enumerate() {
            // SAFETY: the word is aligned and inside the region, which nothing else refers to.
            unsafe { first.add(number).write_volatile(u32::from_ne_bytes(word)) };
            self.wait_until_ready();
        }
        self.nvmc.config.write(|config| config.wen().ren());
        Ok(())
    }
}
