//! Opens and verifies the image in the board's region, and answers one query. Unlike `minimal`, it
//! knows nothing about its image until it runs.

#![no_std]
#![no_main]

use core::hint::black_box;

use embedded_io::Write;
#[cfg(feature = "compact")]
use farwalk_core::AnyImage as Image;
#[cfg(not(feature = "compact"))]
use farwalk_core::Image;
use farwalk_core::{Index, Trip};
use farwalk_firmware::board;
use farwalk_firmware::cpu::halt;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    let Some((mut uart, flash)) = board::take() else { halt() };
    // Stands for a trip that is known only at run time.
    let trip = black_box(Trip { city: 1, day: 0, moves: u64::MAX });
    let _ = match place_after(flash.into_bytes(), trip) {
        Some(place) => writeln!(uart, "{place}"),
        None => writeln!(uart, "no sound image"),
    };
    halt()
}

fn place_after(region: &[u8], trip: Trip) -> Option<u32> {
    let image = Image::open(region).ok()?;
    image.verify().ok()?;
    match image.index() {
        Index::Portals(portals) => portals.city_after(trip).ok(),
        Index::Maze(maze) => Some(maze.room_after(trip.moves)),
    }
}
