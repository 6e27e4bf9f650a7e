//! A server that stores nothing: it answers from a mapped image, or from a map that a client loads.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use farwalk_core::wire::{Server, Service};
use farwalk_firmware::board::{self, ARENA_LEN, Flash};
use farwalk_firmware::cpu::halt;
use farwalk_firmware::serve;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];
    static mut SERVER: MaybeUninit<Server<'static>> = MaybeUninit::uninit();

    let Some((uart, flash)) = board::take() else { halt() };
    serve(SERVER, || make_service(ARENA, flash), uart)
}

fn make_service(arena: &mut [u32], flash: Flash) -> Service<'_> {
    let mut service = Service::new(arena);
    service.begin_image(flash.into_bytes());
    service
}
