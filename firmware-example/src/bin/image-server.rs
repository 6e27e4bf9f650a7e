//! The smallest server: it answers from a mapped image, and has no arena and no builder.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use farwalk_core::wire::{NoLoader, Server, Service};
use farwalk_firmware::board::{self, Flash};
use farwalk_firmware::cpu::halt;
use farwalk_firmware::serve;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut SERVER: MaybeUninit<Server<'static, NoLoader>> = MaybeUninit::uninit();

    let Some((uart, flash)) = board::take() else { halt() };
    serve(SERVER, || make_service(flash), uart)
}

fn make_service(flash: Flash) -> Service<'static, NoLoader> {
    let mut service = Service::image_only();
    service.begin_image(flash.into_bytes());
    service
}
