//! The proof that the core cannot panic. It is linked, and never run.
//!
//! It calls every public function with arguments that the optimiser knows nothing about, `self`
//! included. Its panic handler calls a function that does not exist, so it links only if the
//! optimiser has removed every path to a panic. That takes `opt-level = 2` and LTO.
//!
//! A test checks that no public function is missing, so name each as `Type::function`.

#![no_std]
#![no_main]

#[macro_use]
mod unknown;

mod builds;
mod images;
mod queries;
mod text;
mod wire;

#[cortex_m_rt::entry]
fn main() -> ! {
    cover![builds::cover, images::cover, queries::cover, text::cover, wire::cover];
    farwalk_firmware::cpu::halt()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn the_core_can_panic() -> !;
    }
    the_core_can_panic()
}
