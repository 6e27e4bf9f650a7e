//! Erases, writes and reads the board's flash, for the test of its driver.

#![no_std]
#![no_main]

use embedded_io::Write;
use embedded_storage::nor_flash::{NorFlash, NorFlashErrorKind, ReadNorFlash};
use farwalk_firmware::board::{self, Flash};
use farwalk_firmware::cpu::halt;
use panic_halt as _;

const SECTOR: u32 = Flash::ERASE_SIZE as u32;
/// This many bytes cross two borders of an SPI chip's pages.
const LEN: usize = 600;

#[cortex_m_rt::entry]
fn main() -> ! {
    let Some((mut uart, mut flash)) = board::take() else { halt() };
    let _ = writeln!(uart, "{:?}", write_and_erase(&mut flash));

    let end = flash.capacity() as u32;
    let _ = writeln!(uart, "{:?}", flash.read(end - 1, &mut [0; 2]));
    let _ = writeln!(uart, "{:?}", flash.write(end, &[0; 4]));
    let _ = writeln!(uart, "{:?}", flash.erase(end, end + SECTOR));
    let _ = writeln!(uart, "{:?}", flash.erase(4, SECTOR + 4));
    halt()
}

/// Writes across the border of the last two sectors, and erases the last. Says after each step
/// whether the flash holds what it should.
fn write_and_erase(flash: &mut Flash) -> Result<[bool; 3], NorFlashErrorKind> {
    let end = flash.capacity() as u32;
    let start = end - SECTOR - LEN as u32 / 2;
    let holds = |flash: &mut Flash, expected: &[u8; LEN]| {
        let mut found = [0; LEN];
        flash.read(start, &mut found).map(|()| found == *expected)
    };

    let mut bytes = [0xff; LEN];
    flash.erase(end - 2 * SECTOR, end)?;
    let erased = holds(flash, &bytes)?;

    // The pattern's period is a prime, so bytes that land in the wrong page do not match.
    for (byte, value) in bytes.iter_mut().zip((0..251).cycle()) {
        *byte = value;
    }
    flash.write(start, &bytes)?;
    let written = holds(flash, &bytes)?;

    bytes[LEN / 2..].fill(0xff);
    flash.erase(end - SECTOR, end)?;
    Ok([erased, written, holds(flash, &bytes)?])
}
