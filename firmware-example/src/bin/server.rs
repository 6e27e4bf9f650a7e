//! Answers every question on the UART, from an image in flash or from a map that a client loads.
//! Where the flash is writable, a client can store another image.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use farwalk_core::wire::{Loader, Server, Service};
use farwalk_firmware::board::{self, ARENA_LEN, Flash};
use farwalk_firmware::cpu::halt;
use farwalk_firmware::{image_region, serve};
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The attribute above turns each of these into a safe `&'static mut`.
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];
    static mut SERVER: MaybeUninit<Server<'static, Loader<'static>, Images>> =
        MaybeUninit::uninit();

    let Some((uart, flash)) = board::take() else { halt() };
    serve(SERVER, || make_service(ARENA, flash), uart)
}

fn make_service(arena: &mut [u32], flash: Flash) -> Service<'_, Loader<'_>, Images> {
    let mut service = with_images(Service::new(arena), flash);
    // With `None`, a client's tally goes into the part of the arena that a loaded map leaves free.
    service.offer_questions(None);
    service
}

#[cfg(feature = "writable")]
type Images = farwalk_core::wire::Storing<Flash>;

#[cfg(feature = "writable")]
fn with_images(service: Service<'_>, flash: Flash) -> Service<'_, Loader<'_>, Images> {
    let region = image_region(&flash);
    let Ok(store) = farwalk_core::Store::new(flash, region) else { halt() };
    service.with_store(store, farwalk_core::wire::AnyMap)
}

#[cfg(not(feature = "writable"))]
type Images = farwalk_core::FlashImage<Flash>;

#[cfg(not(feature = "writable"))]
fn with_images(service: Service<'_>, flash: Flash) -> Service<'_, Loader<'_>, Images> {
    let region = image_region(&flash);
    service.with_flash(Images::new(flash, region))
}
