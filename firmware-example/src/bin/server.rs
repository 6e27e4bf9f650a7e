//! Answers framed requests on the UART, from an image in flash or from a map that a client loads.

#![no_std]
#![no_main]

use farwalk_core::wire::{Server, Service};
use farwalk_firmware::{ARENA_LEN, Uart, halt, image_region};

#[cortex_m_rt::entry]
fn main() -> ! {
    // The attribute above turns this into a safe `&'static mut`.
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];

    let Some(mut uart) = Uart::take() else { halt() };
    let mut server = Server::new(Service::new(ARENA));
    server.service_mut().serve_image(image_region());
    loop {
        // A UART error costs one frame, which the client sends again.
        let _ = server.serve(&mut uart);
    }
}
