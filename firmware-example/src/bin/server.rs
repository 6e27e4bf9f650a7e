//! Answers framed requests on the UART, from an image in flash or from a map that a client loads.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use farwalk_core::wire::{Server, Service};
use farwalk_firmware::board::{self, ARENA_LEN};
use farwalk_firmware::cpu::halt;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The attribute above turns this into a safe `&'static mut`.
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];
    static mut SERVER: MaybeUninit<Server<'static>> = MaybeUninit::uninit();

    let Some((mut uart, flash)) = board::take() else { halt() };
    let server = SERVER.write(Server::new(Service::new(ARENA)));
    #[cfg(feature = "mapped")]
    server.service_mut().serve_image(flash.into_bytes());
    #[cfg(not(feature = "mapped"))]
    let _ = flash;
    loop {
        // A UART error costs one frame, which the client sends again.
        let _ = server.serve(&mut uart);
    }
}
