//! Answers every question on the UART, from an image in flash or from a map that a client loads.
//! Where the flash is writable, a client can store another image.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use embedded_storage::nor_flash::ReadNorFlash;
use farwalk_core::wire::{Loader, Server, Service};
use farwalk_firmware::board::{self, ARENA_LEN, Flash};
use farwalk_firmware::cpu::halt;
use farwalk_firmware::serve;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The attribute above turns each of these into a safe `&'static mut`.
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];
    static mut SERVER: MaybeUninit<Server<'static, Loader<'static>, Images>> =
        MaybeUninit::uninit();

    let Some((uart, flash)) = board::take() else { halt() };
    let service = |arena| {
        let mut service = with_images(Service::new(arena), flash);
        service.offer_questions(None);
        service
    };
    serve(SERVER, || service(ARENA), uart)
}

#[cfg(feature = "writable")]
type Images = farwalk_core::wire::Storing<Flash>;
#[cfg(not(feature = "writable"))]
type Images = farwalk_core::FlashImage<Flash>;

fn with_images(service: Service<'_>, flash: Flash) -> Service<'_, Loader<'_>, Images> {
    let region = 0..flash.capacity() as u32;
    #[cfg(feature = "writable")]
    return service.with_store(
        farwalk_core::Store::new(flash, region).unwrap_or_else(|_| halt()),
        farwalk_core::wire::AnyMap,
    );
    #[cfg(not(feature = "writable"))]
    return service.with_flash(Images::new(flash, region));
}
