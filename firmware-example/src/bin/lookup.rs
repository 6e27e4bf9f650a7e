//! Opens the image in the board's region, and answers one query. Unlike `minimal`, it
//! knows nothing about its image until it runs.

#![no_std]
#![no_main]

use core::hint::black_box;

use embedded_io::Write;
use farwalk_core::{Index, Storage, Trip};
use farwalk_firmware::board::{self, Flash};
use farwalk_firmware::cpu::halt;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    let Some((mut uart, flash)) = board::take() else { halt() };
    let _ = match look_up(flash) {
        Some(place) => writeln!(uart, "{place}"),
        None => writeln!(uart, "no sound image"),
    };
    halt()
}

#[cfg(feature = "mapped")]
fn look_up(flash: Flash) -> Option<u32> {
    #[cfg(feature = "compact")]
    use farwalk_core::AnyImage as Image;
    #[cfg(not(feature = "compact"))]
    use farwalk_core::Image;

    ask(Image::open(flash.into_bytes()).ok()?.index())
}

#[cfg(not(feature = "mapped"))]
fn look_up(flash: Flash) -> Option<u32> {
    let whole_flash = 0..u32::MAX;
    let mut image = farwalk_core::FlashImage::open(flash, whole_flash).ok()?;
    #[expect(clippy::redundant_closure, reason = "`ask` alone would fix the index's lifetime")]
    image.with_index(|index| ask(index)).ok()?
}

fn ask(index: Index<'_, impl Storage>) -> Option<u32> {
    // This stands for a trip that is known only at run time.
    let trip = black_box(Trip { city: 1, day: 0, moves: u64::MAX });
    match index {
        Index::Portals(portals) => portals.city_after(trip).ok(),
        Index::Maze(maze) => Some(maze.room_after(trip.moves)),
    }
}
