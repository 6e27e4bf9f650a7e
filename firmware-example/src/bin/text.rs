//! Takes a line `portals` or `maze` and then a contest input on the UART, and prints the answers.

#![no_std]
#![no_main]

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use farwalk_core::Kind;
use farwalk_core::text::Reader;
use farwalk_firmware::board::{self, ARENA_LEN, Uart};
use farwalk_firmware::cpu::halt;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];

    let Some((uart, _)) = board::take() else { halt() };
    let mut console = Console { uart, previous_byte: 0 };
    loop {
        let kind = wait_for_kind(&mut console);
        let mut read_buffer = [0];
        if let Err(error) = Reader::new(&mut console, &mut read_buffer).solve_duplex(kind, ARENA) {
            let _ = writeln!(console, "farwalk: {error}");
        }
    }
}

/// Reads up to a line that ends in `portals` or `maze`. That skips whatever is left of an input
/// that was refused.
fn wait_for_kind(console: &mut Console) -> Kind {
    // The latest 8 bytes, with the newest in the lowest bits.
    let mut latest = 0_u64;
    loop {
        let mut byte = [0];
        latest = match console.read(&mut byte) {
            Ok(_) => latest << 8 | u64::from(byte[0]),
            Err(_) => 0,
        };
        match &latest.to_be_bytes() {
            b"portals\n" => return Kind::Portals,
            [.., b'm', b'a', b'z', b'e', b'\n'] => return Kind::Maze,
            _ => {}
        }
    }
}

/// A UART whose lines end in LF, though a terminal sends CR and a file may have CR LF.
struct Console {
    uart: Uart,
    previous_byte: u8,
}

impl ErrorType for Console {
    type Error = ErrorKind;
}

impl Read for Console {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Some(slot) = buffer.first_mut() else { return Ok(0) };
        loop {
            let mut byte = [0];
            self.uart.read(&mut byte)?;
            let [byte] = byte;
            let ends_cr_lf = self.previous_byte == b'\r' && byte == b'\n';
            self.previous_byte = byte;
            if !ends_cr_lf {
                *slot = if byte == b'\r' { b'\n' } else { byte };
                return Ok(1);
            }
        }
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.uart.write(bytes)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.uart.flush()
    }
}
