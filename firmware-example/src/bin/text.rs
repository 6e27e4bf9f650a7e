//! Takes a line `portals` or `maze` and then a contest input on the UART, and prints the answers.

#![no_std]
#![no_main]

use embedded_io::{Read, Write};
use farwalk_core::Kind;
use farwalk_core::text::Reader;
use farwalk_firmware::{ARENA_LEN, Uart, halt};

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];

    let Some(mut uart) = Uart::take() else { halt() };
    loop {
        let kind = wait_for_kind(&mut uart);
        if let Err(error) = Reader::new(&mut uart, &mut [0]).solve_duplex(kind, ARENA) {
            let _ = writeln!(uart, "farwalk: {error}");
        }
    }
}

/// Skips all else, and so whatever is left of an input that was refused.
fn wait_for_kind(uart: &mut Uart) -> Kind {
    let (mut latest, mut byte) = (0_u64, [0]);
    loop {
        if uart.read(&mut byte).is_ok() && byte != *b"\r" {
            latest = latest << 8 | u64::from(u8::from_be_bytes(byte));
        }
        match &latest.to_be_bytes() {
            b"portals\n" => return Kind::Portals,
            [.., b'm', b'a', b'z', b'e', b'\n'] => return Kind::Maze,
            _ => {}
        }
    }
}
